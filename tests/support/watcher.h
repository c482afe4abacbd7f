/*
 * Steps a live feed by hand and keeps what it sends. It fails the test at once if a record is
 * repeated, skipped, or not the one that the stand-in wrote at that place in that run.
 */
#pragma once

#include "base/array.h"
#include "base/clock.h"
#include "feed/live/live.h"
#include "model/run/session.h"
#include "standin/workload.h"
#include "support/standin.h"

struct watched_run {
    uint64_t source;
    uint64_t epoch;
    int64_t records;
    struct capacities capacities;
    struct counters counters[COLLECTOR_COUNT];
    struct reading reading;
    bool ended;
    struct run_end end;
};

struct watcher {
    struct feed feed;
    enum feed_state state;
    struct error error;
    struct session *session;
    struct workload workload; /* with no `records`, their values are not checked */
    ARRAY(struct watched_run) runs;
    int64_t runs_ended;
    int64_t deadline;
    struct feed_wait wait;
};

void watcher_open(struct watcher *watcher, struct live_options options, struct workload workload);
void watcher_close(struct watcher *watcher);

/* Both are false once the feed is over. The second also waits for as long as the feed asks. */
bool watcher_catch_up(struct watcher *watcher);
bool watcher_step(struct watcher *watcher);

#define WATCH_UNTIL(watcher, condition)                                                            \
    do {                                                                                           \
        while (!(condition) && watcher_step(watcher))                                              \
            continue;                                                                              \
        if (!(condition))                                                                          \
            fail_msg("never saw %s. %s", #condition, (watcher)->error.text);                       \
    } while (0)

/* In the order that they began. One that has not begun yet is all zeros. */
const struct watched_run *watcher_run(const struct watcher *watcher, size_t index);
const struct source *watcher_source(const struct watcher *watcher, size_t index);

/* The model's view of a source's latest run. Good until the next call. */
const struct snapshot *watcher_snapshot(const struct watcher *watcher, size_t source);
