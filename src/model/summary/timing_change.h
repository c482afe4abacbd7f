/* How the run times of one source compare with another's. */
#pragma once

#include "model/summary/timing.h"

/* One program. A side on which it did not run has a count of 0, and UNKNOWN figures. */
struct timing_change {
    struct program_summary before;
    struct program_summary after;
};

typedef ARRAY(struct timing_change) timing_changes;

timing_changes timing_changes_of(const struct source *before, const struct source *after);

/* A sentence on the program whose median changed most. NULL if none ran on both sides. */
char *timing_changes_describe(const timing_changes *changes);
