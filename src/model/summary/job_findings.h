/* What comparing a job's ranks has found, as figures. */
#pragma once

#include "model/summary/rank_series.h"

/* From the least to the most serious. */
enum job_kind {
    JOB_FINE,
    JOB_RANK_LATE,
    JOB_RANK_SLOW,
    JOB_NO_ODD_RANK,
    JOB_RANK_LEFT,
    JOB_RANK_ABSENT,
    JOB_RANK_FAILED_FIRST,
    JOB_KIND_COUNT
};

enum rank_role {
    ROLE_FINE,
    ROLE_UNKNOWN, /* what it did in the dispatch that matters is not known */
    ROLE_VICTIM,  /* it waited for a suspect, or with all the others */
    ROLE_SUSPECT,
};

struct rank_finding {
    enum rank_role role;
    const struct rank_run *run; /* that shows it; of an absent rank, its last one. May be NULL */
    bool gone;                  /* a suspect whose process ended while the others waited */

    /* Of a late or slow suspect. */
    int64_t times; /* in how many of the `compared` dispatches it was so */
    int64_t compared;
    int64_t excess;    /* how much later it began, or longer it took: in `run`, the worst case */
    int64_t peers;     /* what the others took in that dispatch */
    int64_t own_total; /* its runs and the others', summed over those `times` */
    int64_t peers_total;
    bool ongoing; /* it was so in one of its latest runs */
};

struct job_judgement {
    enum job_kind kind;
    bool is_bad;      /* ranks failed or are stuck; a late or slow rank alone is no failure */
    int64_t dispatch; /* that the verdict is about, or UNKNOWN */
    struct rank_finding *ranks; /* one for each series, in their order */
};
