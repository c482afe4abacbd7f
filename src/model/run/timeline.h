/* When things were observed in a run. It stays empty for input with no times, such as JSONL. */
#pragma once

#include "base/array.h"
#include "model/event/event.h"

struct arrival {
    int64_t time;
    int64_t records; /* how many there were by then */
};

/* The counters and the direct reading as they stood at one time. */
struct observation {
    int64_t time;
    struct counters scope_stats;
    struct counters dep_gen;
    struct reading reading;
    int64_t reading_records; /* how many records preceded the reading; UNKNOWN if there is none */
    int64_t reading_peaks[1 + RUNTIME_RINGS * RING_RESOURCES]; /* so far, by pool_index() */
};

/* Nothing moved from `began` to `ended`, which is at least `stall_after`. */
struct stall {
    int64_t began;
    int64_t ended;
    int64_t records;
};

struct timeline {
    ARRAY(struct arrival) arrivals;         /* thinned when they grow many */
    ARRAY(struct observation) observations; /* likewise */
    ARRAY(struct stall) stalls;             /* those that are over */
    int64_t progressed;                     /* when something last moved, or UNKNOWN */
};

void timeline_add_arrival(struct timeline *timeline, struct arrival arrival);
void timeline_add_observation(struct timeline *timeline, const struct observation *observation);
void timeline_add_progress(struct timeline *timeline, struct arrival now, int64_t stall_after);

int64_t timeline_records_at(const struct timeline *timeline, int64_t time);
int64_t timeline_time_of(const struct timeline *timeline, int64_t record); /* or UNKNOWN */

/* The latest at or before `time`, or NULL. */
const struct observation *timeline_observation_at(const struct timeline *timeline, int64_t time);

/* For how long nothing had moved. A pause that ended before `stall_after` counts as 0. */
int64_t timeline_still_for(const struct timeline *timeline, int64_t time);

size_t timeline_bytes(const struct timeline *timeline);
void timeline_free(struct timeline *timeline);

/* Nothing observed yet. */
struct observation observation_new(void);
