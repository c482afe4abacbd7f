/* A run's levels, reduced to as many columns as a chart can show. Each keeps its maximum. */
#pragma once

#include "model/run/snapshot.h"

struct plot_column {
    struct mark top;    /* the highest level; its record is UNKNOWN if history has folded it */
    int64_t allocation; /* the largest scope_alloc of the scopes that closed here, or UNKNOWN */
};

struct plot {
    struct window window;
    int pools;
    struct plot_column *columns; /* each pool's in turn, by pool_index() */
};

/* Has no columns if the run has no records or no history. */
void plot_of(struct plot *plot, const struct snapshot *snapshot, size_t column_limit);
void plot_free(struct plot *plot);

static inline struct plot_column *plot_row(const struct plot *plot, struct pool pool)
{
    return plot->columns + (size_t)pool_index(pool) * plot->window.columns;
}
