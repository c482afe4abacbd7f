/* One verdict for a job of many ranks, and a row for each rank. Every output formats this. */
#pragma once

#include "base/format.h"
#include "model/diagnosis/verdict.h"
#include "model/run/session.h"
#include "model/summary/job_findings.h"

enum {
    RANK_RECENT_RUNS = 48,
    RANK_TIMELINE_RUNS = 16
};

struct job_rank {
    const struct source *source;
    int64_t rank; /* either may be UNKNOWN */
    int64_t device;
    enum rank_role role;
    const char *state;     /* "waiting", "idle", "timed out" */
    int64_t state_for;     /* how long it has been so, or its run took; or UNKNOWN */
    int64_t run_number;    /* of the run that the row is about, or UNKNOWN */
    const struct run *run; /* that run, or else the nearest that is kept; NULL if there is none */
    int64_t usual;         /* how long its runs take, or UNKNOWN */
    int64_t recent[RANK_RECENT_RUNS]; /* their durations, the latest last; some may be UNKNOWN */
    size_t recent_count;

    /* The run that the row is about, last, and those that led up to it. */
    struct rank_run timeline[RANK_TIMELINE_RUNS];
    size_t timeline_count;
    uint64_t clock; /* equal for ranks whose times compare */
};

struct job {
    enum job_kind kind;
    enum confidence confidence;
    bool is_bad;      /* ranks failed or are stuck: exit status 1 */
    bool is_stalled;  /* ranks wait, and none has failed yet */
    bool is_past;     /* the late or slow rank has caught up since */
    int64_t launcher; /* its pid, if the job has just one; else UNKNOWN */
    size_t hosts;
    ARRAY(struct job_rank) ranks; /* suspects, then unknown ranks, victims and the rest */
    size_t suspects;              /* how many of them */

    char *name;    /* "job 15280" */
    char *summary; /* one line; all text here is safe */
    char *cause;   /* what is wrong with the first suspect, or NULL */
    char *victims; /* "15 ranks timed out waiting in task 0", or NULL */
    string_list next;
    string_list evidence;
};

/* NULL if the source is not one of its ranks. */
const struct job_rank *job_find_rank(const struct job *job, const struct source *source);

size_t job_count_role(const struct job *job, enum rank_role role);
size_t job_first_with_role(const struct job *job, enum rank_role role); /* or the count of ranks */

const char *job_kind_key(enum job_kind kind);   /* "rank-absent" */
const char *rank_role_key(enum rank_role role); /* "suspect" */
const char *job_banner(const struct job *job);  /* "STALLED" */
enum severity job_severity(const struct job *job);
