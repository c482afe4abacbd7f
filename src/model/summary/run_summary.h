/* A run in one row: its verdict and its fullest pool, and the order in which runs need a look. */
#pragma once

#include "model/diagnosis/verdict.h"

struct pool_peak {
    struct pool pool; /* NO_POOL if none has both a level and a capacity */
    double percent;   /* of its usable capacity; negative if unknown */
};

#define NO_POOL_PEAK ((struct pool_peak){NO_POOL, -1})

/* The pool that came closest to full. A dep pool fills in healthy runs too, so it is left out. */
struct pool_peak snapshot_fullest_pool(const struct snapshot *snapshot);
struct pool_peak run_fullest_pool(const struct run *run); /* over the whole run */

struct run_summary {
    const struct run *run; /* NULL where a source has none */
    enum verdict_kind kind;
    struct pool_peak peak; /* of the pool that the verdict blames, or else of the fullest */
    bool peak_is_blamed;
    int64_t records;
    uint64_t signature; /* equal for runs whose verdicts name the same kind, pool and site */
};

struct run_summary run_summary_from(const struct snapshot *snapshot, const struct verdict *verdict);

/* As the run stood at `time`, or at its latest if that is UNKNOWN. */
struct run_summary run_summary_of(const struct run *run, int64_t time);

/* Negative if `a` needs a look first: the gravest, then the earliest failure, or the fullest. */
int run_summary_compare(const struct run_summary *a, const struct run_summary *b);

/* Negative if a log dates a's first error earlier than b's, or else if `a` began first. */
int run_compare_failure_times(const struct run *a, const struct run *b);

/* What the log's entries about the run's failure agree on, or UNKNOWN. */
int64_t run_logged_field(const struct run *run, enum log_field field);
int64_t run_rank(const struct run *run);

/* The file, or the process, and who logged it if only a log shows it. The caller frees it. */
char *run_origin(const struct run *run);

/* The same, with the run's number where that is needed to tell it from others. */
char *run_name(const struct run *run);
