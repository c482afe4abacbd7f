/*
 * The times of a source's runs, in bounded memory: the recent ones singly, all of them in
 * stretches that keep their longest, and what is usual for each program.
 */
#pragma once

#include "model/run/program_times.h"

struct timed_run {
    struct run_timing timing;
    struct slowness slow;
    bool watched;  /* it was seen in memory or in a file, not only in a log */
    bool counted;  /* its duration is in the statistics */
    bool is_guide; /* and counts towards what is usual */
};

/* What is kept of a run that is no longer recent, so that ranks can still be compared in it. */
struct earlier_run {
    int64_t number;
    int64_t started;
    int64_t duration;
    int32_t program; /* a hash of it, or UNKNOWN */
    enum run_outcome outcome;
};

/* Consecutive runs. */
struct run_stretch {
    int64_t first; /* run numbers */
    int64_t last;
    int64_t started; /* the first one's start */
    int64_t count;
    int64_t failed;
    int64_t slow;
    int64_t shortest;
    int64_t longest;
    int64_t longest_run;
    double sum;
};

enum {
    STRETCH_LIMIT = 256,
    PROGRAM_LIMIT = 256
};

/* A zeroed one is empty. */
struct run_series {
    /* The recent runs, by number. One that goes on, or whose end was not seen, has no duration. */
    ARRAY(struct timed_run) runs;
    ARRAY(struct earlier_run) earlier;      /* those just before them */
    ARRAY(struct run_stretch) stretches;    /* every run with a duration, the oldest first */
    int64_t stretch_runs;                   /* how many make a stretch: it doubles as they fill */
    ARRAY(struct program_times *) programs; /* in order of first appearance */
    int64_t programs_dropped;               /* the longest unused, at PROGRAM_LIMIT */
    int64_t count;                          /* of all runs ever added */
    int64_t first_number;
    bool has_exact; /* a log times this source's runs */
};

void run_series_free(struct run_series *series);

/* Merges `timing` into the run with its number. NULL if that run is older than the recent ones. */
struct timed_run *run_series_add(struct run_series *series, const struct run_timing *timing);

/*
 * A polled duration is kept out of the statistics while a log may still give the exact one.
 * This counts those of runs that had ended by `time`.
 */
void run_series_settle(struct run_series *series, int64_t time);

/* With well over `keep` recent runs, the oldest become earlier runs. Those have a limit too. */
void run_series_trim(struct run_series *series, size_t keep, size_t keep_earlier);

struct earlier_run earlier_run_of(const struct run_timing *timing);

/* Each gives NULL if there is none. */
struct timed_run *run_series_find(const struct run_series *series, int64_t number);
const struct timed_run *run_series_latest(const struct run_series *series);
struct program_times *run_series_program(const struct run_series *series,
                                         const struct run_timing *timing);

/* All the stretches, cut into `columns` parts for a chart; there must be at least as many. */
struct run_stretch run_series_column(const struct run_series *series, size_t column,
                                     size_t columns);

/* For the program of `timing`, which may be NULL; or UNKNOWN. */
int64_t run_series_usual(const struct run_series *series, const struct run_timing *timing);

static inline bool timed_run_is_slow(const struct timed_run *run)
{
    return figure_known(run->slow.usual);
}
