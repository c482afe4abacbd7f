/* Peak alerts: one entry for each pool and level, however often it was raised. */
#pragma once

#include "model/diagnosis/verdict.h"

enum draining {
    DRAINING_UNKNOWN,
    DRAINING_YES,
    DRAINING_NO
};

struct alert {
    const struct run *run;
    struct pool pool;
    enum alert_level level;
    int64_t record; /* where it was last raised; if not draining, since when */
    int64_t first_record;
    int64_t count;
    double percent; /* now if it is active, else when it was raised */
    bool active;    /* the level is still up */
    enum draining draining;
};

enum {
    ALERT_LIMIT = 2 * POOL_LIMIT
};

/* The most pressing first: not draining, then active, then the latest. Returns how many. */
size_t alerts_of(const struct snapshot *snapshot, const struct verdict *verdict,
                 struct alert alerts[ALERT_LIMIT]);

const char *alert_level_key(enum alert_level level); /* "critical" */

/* "ring 3 tasks 99%, not draining since record 476 (3 times)". The caller frees it. */
char *alert_describe(const struct alert *alert);
