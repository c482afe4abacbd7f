/* A peak that grows from run to run, and when the pool will be full at that rate. */
#pragma once

#include "model/run/usage.h"

struct growth {
    struct pool pool; /* NO_POOL if nothing grows */
    bool pinned;      /* open scopes hold what grows, so a run will fail, and not just wait */
    double per_run;
    int64_t from; /* the peak, over the runs that show the growth */
    int64_t to;
    int64_t runs;
    int64_t usable;
    int64_t runs_left;
    int64_t time_left; /* at the pace of those runs; UNKNOWN if they have no times */
};

#define NO_GROWTH ((struct growth){.pool = NO_POOL})

static inline bool growth_found(const struct growth *growth)
{
    return growth->pool.resource != RESOURCE_NONE;
}

struct growth growth_of(const trend *steps, struct pool pool, const struct capacities *capacities);
