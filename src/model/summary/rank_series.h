/* One rank's runs, reduced to what is compared between ranks. */
#pragma once

#include <stddef.h>

#include "base/figure.h"

enum rank_outcome {
    RANK_RUN_FINISHED,
    RANK_RUN_UNSEEN,    /* it is over, and how it ended is not known */
    RANK_RUN_RUNNING,   /* and there is no reason to worry yet */
    RANK_RUN_PAUSED,    /* the same, but it is not seen to move, so it may be waiting */
    RANK_RUN_OVERDUE,   /* running for far longer than usual, which alone proves nothing */
    RANK_RUN_STALLED,   /* running, and nothing moves */
    RANK_RUN_TIMED_OUT, /* it gave up waiting, as it would for another rank */
    RANK_RUN_CUT_SHORT, /* killed, or a driver's error: the fault may be its own or another's */
    RANK_RUN_FAILED,    /* for a cause of its own */
};

struct rank_run {
    int64_t dispatch; /* this and the next three may be UNKNOWN */
    int64_t started;  /* on its rank's clock */
    int64_t duration; /* so far, if it has not ended */
    int64_t program;
    int64_t number; /* its rank's own count, which falls behind if a dispatch leaves it out */
    enum rank_outcome outcome;
    uint32_t symptom; /* equal for runs that failed or wait in the same way; 0 if not known */
};

struct rank_series {
    const struct rank_run *runs; /* by rising dispatch; those without a number come last */
    size_t count;
    uint64_t clock;     /* equal for ranks whose times compare */
    int64_t seen_until; /* when its process was last seen alive, or UNKNOWN */
    bool counted;       /* a run that is missing from the end of `runs` never began */
    bool cut_off;       /* nothing is known of it after `seen_until` */
    bool live;          /* more runs may come */
    bool exited;        /* its process was seen to end */
};

/* How many of the rank's runs have a number below `dispatch`. */
size_t rank_series_count_before(const struct rank_series *series, int64_t dispatch);

/* The last of those, or NULL. */
const struct rank_run *rank_series_before(const struct rank_series *series, int64_t dispatch);

/* The rank's run in that dispatch, or NULL. */
const struct rank_run *rank_series_find(const struct rank_series *series, int64_t dispatch);

/* How long the rank was idle before that run, or UNKNOWN. A duration compares across hosts. */
int64_t rank_series_idle_before(const struct rank_series *series, const struct rank_run *run);

static inline int64_t rank_run_end(const struct rank_run *run)
{
    return figure_known(run->started) && figure_known(run->duration)
               ? figure_sum(run->started, run->duration)
               : UNKNOWN;
}

static inline bool rank_runs_differ_in_program(const struct rank_run *a, const struct rank_run *b)
{
    return figure_known(a->program) && figure_known(b->program) && a->program != b->program;
}

static inline bool rank_run_is_open(const struct rank_run *run)
{
    return run->outcome >= RANK_RUN_RUNNING && run->outcome <= RANK_RUN_STALLED;
}
