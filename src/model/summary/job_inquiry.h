/* A judgement under way, for a job in which a run has failed or is stuck. */
#pragma once

#include "base/clock.h"
#include "model/summary/job_findings.h"

/* Ranks that end within this of each other ended together, as when a launcher kills them all. */
#define TOGETHER SECOND

struct inquiry {
    const struct rank_series *series;
    size_t count;
    struct job_judgement *result;
    struct rank_finding *ranks; /* the result's. At first, `run` is the rank's first bad run */
};

size_t inquiry_count(const struct inquiry *inquiry, enum rank_role role);

/* The rank with that role whose run has the lowest dispatch number. There must be one. */
size_t inquiry_earliest(const struct inquiry *inquiry, enum rank_role role);

/* Among three or more with that role, the only one with another symptom; else `count`. */
size_t inquiry_find_odd_symptom(const struct inquiry *inquiry, enum rank_role role);
