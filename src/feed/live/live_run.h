/* One run as it is being read: takes what is new from its runner, and sends what has changed. */
#pragma once

#include "feed/live/contradictions.h"
#include "feed/live/event_sender.h"
#include "feed/live/task_watch.h"
#include "runtime/read/device.h"
#include "runtime/read/record_order.h"
#include "runtime/read/region.h"
#include "runtime/read/run_mark.h"

/* A collector's counts as last sent. */
struct watched_counters {
    struct counters sent;
    int64_t steady_since; /* since orchestration ended, or UNKNOWN */
    bool settled;         /* steady for so long that what is pending will stay so */
};

struct live_run {
    struct event_sender *sender;
    uint64_t source;
    struct run_mark mark;
    int64_t number;      /* the one that its log, and every output, calls it by */
    bool began_in_sight; /* it was not there at the look before */
    struct run_info info;
    struct record_order order;
    struct contradictions contradictions;
    bool has_dep_pool; /* its records in memory do */

    enum visibility visibility;
    bool sampled;      /* at least once, which is when `visibility` is known */
    bool has_moved;    /* since it was first read to its end */
    bool failure_seen; /* and whatever led up to it was read afterwards */
    int64_t caught_up; /* when nothing was last left to read, or UNKNOWN */

    int64_t orchestrated_at; /* when that was first seen to have ended, or UNKNOWN */

    struct capacities capacities;
    struct watched_counters scope_stats;
    struct watched_counters dep_gen;
    struct device_state device;
    struct reading reading_sent;
    int64_t levels_due;
    struct task_watch tasks;
    char *prefix; /* as we can open it, or NULL */
};

struct live_run *live_run_begin(struct event_sender *sender, uint64_t source,
                                const struct run_mark *mark, int64_t number);
void live_run_free(struct live_run *run);

/* Reads for a few milliseconds at most. True if more is waiting. */
bool live_run_sample(struct live_run *run, const struct runner *runner, struct device device);

/* Takes back all that was sent of the run, and says why. Only its file can give records now. */
void live_run_distrust_memory(struct live_run *run, const char *what_the_records_do);

/* Do we have every record that the run will ever have, now that it is over? */
bool live_run_is_whole(const struct live_run *run);

int64_t live_run_code(const struct live_run *run);
void live_run_send(struct live_run *run, struct feed_event event);
void live_run_end(struct live_run *run, enum ending ending);
