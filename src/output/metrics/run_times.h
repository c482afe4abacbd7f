/* The metrics about how long one device's runs take. */
#pragma once

#include "base/buffer.h"
#include "model/run/snapshot.h"

enum {
    DURATION_BOUNDS = 16
};

struct run_times {
    int64_t up_to[DURATION_BOUNDS]; /* how many took at most each bound */
    int64_t count;
    int64_t sum;
    int64_t slow;

    /* Gauges, which start afresh at each scrape. Any may be UNKNOWN. */
    int64_t age;      /* of the oldest run in progress */
    int64_t usual;    /* for that run's program */
    int64_t overdue;  /* 1 if a run is far past its usual time, and shows no progress */
    int64_t slowdown; /* in thousandths: how many times as long runs take as before it */
};

enum run_times_metric {
    TIMES_DURATION,
    TIMES_SLOW,
    TIMES_AGE,
    TIMES_USUAL,
    TIMES_OVERDUE,
    TIMES_SLOWDOWN
};

void run_times_count(struct run_times *times, const struct timed_run *run);

void run_times_reset_gauges(struct run_times *times);
void run_times_add_running(struct run_times *times, const struct snapshot *snapshot);
void run_times_add_source(struct run_times *times, const struct source *source);

/* `start` is the metric's name and the device's labels, with no closing brace. */
void run_times_write(struct buffer *out, const char *start, const struct run_times *times,
                     enum run_times_metric metric);
