/*
 * What there is to say of a healthy job, over all its runs: how much room its pools have, whether a
 * peak is growing, and whether smaller rings would do.
 */
#pragma once

#include "model/diagnosis/sizing.h"
#include "model/run/source.h"
#include "model/summary/growth.h"
#include "model/summary/run_summary.h"

struct headroom {
    bool known; /* false if a run went wrong, or none has records with capacities: the rest is 0 */
    int64_t runs;            /* that finished with no record missing */
    int64_t runs_unmeasured; /* that ended with no records, or unseen */

    struct pool_peak fullest; /* by its peak; dep pools fill by design, and are left out */
    struct pool_peak pinned;  /* by what open scopes held, which no waiting can free */

    struct growth growth; /* of the pool that will be full first */
    const struct source *growing_source;

    /* If `smaller.resize`: `sizes` and `settings`, and `reasons` that end with their limits. */
    struct sizing smaller;
    int64_t freed_bytes; /* on each device */

    char *line;          /* what matters most, in about 76 columns */
    string_list details; /* the headroom and the growth, in full sentences */
};

/* Puts the figures into words: `line`, `details` and the reasons for smaller sizes. */
void headroom_describe(struct headroom *headroom, const struct settings *settings,
                       bool several_sources);
void headroom_free(struct headroom *headroom);
