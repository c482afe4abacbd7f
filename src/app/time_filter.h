/*
 * A sink that passes on what --since and --until select. A run that was still going at `since` is
 * passed whole, so earlier events are held until it is known whether their run lasts that long.
 * A run that is still going at `until` is left as it stood then.
 */
#pragma once

#include "capture/held_event.h"
#include "capture/open_runs.h"

struct early_event {
    struct held_event held;
    uint64_t subject; /* a later event with the same one replaces it; 0 if none can */
    bool needs_run;   /* a log entry that matters only to a run that began before it */
};

struct time_filter {
    struct sink sink;
    int64_t since; /* either may be UNKNOWN */
    int64_t until;

    int64_t position; /* the time that the capture being read has reached, or UNKNOWN */
    ARRAY(struct early_event) early;
    struct open_runs passed;
    bool has_warned;
};

struct time_filter time_filter_new(int64_t since, int64_t until, struct sink sink);
struct sink time_filter_sink(struct time_filter *filter);
void time_filter_free(struct time_filter *filter);
