/*
 * A run's levels, reduced to as many steps as a page has room for. Each figure of a step comes with
 * the record that gave it, so that no figure can be shown under another record's site.
 */
#pragma once

#include "model/run/snapshot.h"

/* One or more consecutive records of a pool. After the last, the level stays at `exit`. */
struct plot_step {
    int64_t first;
    int64_t last;
    struct mark top;     /* the highest level; its record is UNKNOWN if history has folded it */
    int64_t allocation;  /* by the scope that `top`'s record closes, or UNKNOWN */
    struct mark largest; /* the largest allocation by any scope that closes in the step */
    int64_t low;
    int64_t exit;
};

struct plot_row {
    ARRAY(struct plot_step) steps;
    int64_t drains; /* how often the level fell by half or more */
};

struct plot {
    int64_t records;
    struct plot_row rows[POOL_LIMIT]; /* by pool_index() */
    ARRAY(int64_t) gaps; /* records may be missing just before each of these; one a step at most */
};

/*
 * A short run has a step for each record. A long one has about `step_limit` for each pool, and
 * keeps single records at its end, near each peak, and near record `focus` if that is known.
 */
void plot_of(struct plot *plot, const struct snapshot *snapshot, int64_t focus, size_t step_limit);
void plot_free(struct plot *plot);
