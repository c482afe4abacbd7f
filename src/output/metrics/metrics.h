/*
 * Figures for each device, over all the processes and runs that have used it. The counters live
 * here, not in the session, so they never go down when it evicts a run or a process.
 */
#pragma once

#include "model/run/session.h"
#include "output/metrics/peak_window.h"
#include "output/metrics/run_times.h"
#include "output/settled_runs.h"
#include "output/tracker.h"

enum {
    LIVE_COLLECTORS = COLLECTOR_DEP_GEN + 1 /* the others are known only from logs */
};

enum record_fate {
    FATE_COLLECTED,
    FATE_DROPPED,
    FATE_LOST,
    FATE_COUNT
};

struct device_pool {
    int64_t level; /* as of the last metrics_refresh(), like the next two */
    int64_t capacity;
    struct peak peak;
    int64_t last_capacity; /* of the latest run */
    struct peak_window window;
};

struct device {
    char *host; /* NULL for this one */
    int64_t id;
    int64_t runs[VERDICT_KIND_COUNT]; /* that have ended */
    int64_t runs_missed;
    struct run_times times;
    int64_t records[LIVE_COLLECTORS][FATE_COUNT];

    /* As of the last metrics_refresh(). */
    int64_t running;
    int64_t still_for; /* the longest among those runs; UNKNOWN if progress can't be seen */
    struct device_pool pools[POOL_LIMIT];
};

struct missed_runs {
    uint64_t source;
    int64_t counted;
};

struct metrics {
    struct tracker tracker;
    struct settled_runs settled;
    int64_t window;
    int64_t now;
    ARRAY(struct device *) devices;
    ARRAY(struct missed_runs) missed;
};

struct metrics *metrics_new(const struct session *session, int64_t window);
void metrics_free(struct metrics *metrics);

/* Give it each event after the session. `now` is this host's time: other hosts' clocks differ. */
void metrics_take(struct metrics *metrics, const struct feed_event *event, int64_t now);

/* Brings the devices up to date, before a scrape. */
void metrics_refresh(struct metrics *metrics, int64_t now);
