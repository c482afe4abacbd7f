/* Two runs side by side: what changed, and whether the change helped. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/summary/timing_change.h"

enum {
    BEFORE,
    AFTER,
    SIDES
};

struct pool_change {
    struct pool pool;
    struct gauge sides[SIDES];
};

/* What one scope of a site allocated at most, and the highest level at its boundaries. */
struct site_change {
    const char *site;
    struct pool pool;
    int64_t largest[SIDES];
    int64_t peak[SIDES];
};

struct comparison {
    struct snapshot snapshots[SIDES];
    struct verdict verdicts[SIDES];
    ARRAY(struct pool_change) pools; /* all that either run has */
    ARRAY(struct site_change) sites; /* those that differ, the largest change first */
    timing_changes times;            /* over all the runs of the two sources */
    bool same_task;                  /* both failed at the very same task */
    bool larger_ring;                /* the pool that failed before is larger now */
    char *conclusion;
};

struct comparison *comparison_new(const struct run *before, const struct run *after);
void comparison_free(struct comparison *comparison);
