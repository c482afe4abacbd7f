/*
 * What a source's runs used of each pool, and how that changed from run to run. It takes a fixed
 * amount of memory, and still covers the runs that were evicted.
 */
#pragma once

#include "base/array.h"
#include "model/event/record.h"

enum usage_measure {
    USAGE_PINNED, /* the most that open scopes held at once */
    USAGE_PEAK,   /* the highest level, which also counts tasks that wait to run */
    USAGE_MEASURES
};

enum {
    TREND_POOLS = 1 + RUNTIME_RINGS * RING_RESOURCES,
    TREND_STEP_LIMIT = 32
};

/* The maxima of some consecutive runs. */
struct trend_step {
    int64_t runs;
    int64_t last_run; /* the last one's number, counting runs that went unseen */
    int64_t time;     /* when it began, or UNKNOWN */
    int64_t most[USAGE_MEASURES][TREND_POOLS];
};

/* Oldest first. When it is full, the steps merge in pairs. */
typedef ARRAY(struct trend_step) trend;

struct pool_usage {
    int64_t most[USAGE_MEASURES];   /* UNKNOWN if no run showed it */
    double percent[USAGE_MEASURES]; /* the highest share of a run's own capacity, or negative */
};

struct usage {
    int64_t whole_runs;           /* those that finished with no record missing */
    int64_t latest_whole;         /* the number of the latest of those */
    struct capacities capacities; /* of the latest run */
    struct pool_usage pools[POOL_LIMIT];
    trend trend; /* of the whole runs */
};

struct usage *usage_new(void);
void usage_free(struct usage *usage);

void pool_usage_raise(struct pool_usage *kept, struct pool_usage other);

/* Adds another source's maxima and count of runs, but not its trend. */
void usage_merge(struct usage *usage, const struct usage *other);

void trend_add(trend *steps, const struct trend_step *step);
