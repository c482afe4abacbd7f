/* Intervals on one lane of a timeline. They may overlap, and may have no length. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

/* Times are microseconds. A trace has millions of these, so keep it small. */
struct interval {
    double start;
    double end;
    uint32_t label;  /* in the timeline's labels */
    uint32_t detail; /* in the timeline's details */
};

/* What the intervals before some point add up to. */
struct coverage {
    double reach; /* their latest end */
    double total; /* the length of their union */
};

struct track {
    ARRAY(struct interval) intervals; /* by rising start, from track_index() on */
    ARRAY(struct coverage) checkpoints;
    struct coverage whole;
};

/* Call once the intervals are sorted, and before any query. */
void track_index(struct track *track);
void track_free(struct track *track);

/* How many intervals start before `time`. */
size_t track_count_before(const struct track *track, double time);

/* The length of the union of the intervals, between two times. */
double track_covered(const struct track *track, double from, double to);

/* The first interval that starts in [from, to); else the last to start that spans `from`. */
const struct interval *track_find(const struct track *track, double from, double to);

/* Whether track_find() would find one. */
bool track_touches(const struct track *track, double from, double to);
