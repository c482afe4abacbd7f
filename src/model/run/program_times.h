/* What is usual for one program on one source, and what departs from it. */
#pragma once

#include "model/event/timing.h"
#include "model/run/durations.h"

enum {
    USUAL_RUNS = 31,     /* "usual" is the median of this many recent runs */
    USUAL_RUNS_LEAST = 3 /* with fewer, no run is called slow */
};

/* Why a run counts as slow. `usual` is UNKNOWN if it doesn't. */
struct slowness {
    int64_t usual;
    int64_t usual_phase;    /* UNKNOWN unless one phase accounts for most of the excess */
    enum timed_phase phase; /* that one */
};

#define NOT_SLOW ((struct slowness){UNKNOWN, UNKNOWN, TIMED_BIND})

/* Most runs have been much longer than before, for a while. `first_run` is UNKNOWN if never. */
struct slowdown {
    int64_t first_run;
    int64_t began;    /* that run's start */
    int64_t last_run; /* UNKNOWN while it lasts */
    int64_t before;   /* the usual duration before it, and within it */
    int64_t during;
};

struct recent_run {
    int64_t number;
    int64_t duration;
    int64_t phases[TIMED_PHASE_COUNT];
};

struct program_times {
    uint64_t program;
    bool has_program;     /* false for runs of which it is unknown, which are taken together */
    struct durations all; /* every run that was timed */
    int64_t warm_up;      /* the first one's duration */
    int64_t latest_run;
    int64_t slow_runs;
    struct slowdown slowdown; /* the latest */

    /* The latest runs but the first and the failed, as a ring; and their durations in order. */
    struct recent_run recent[USUAL_RUNS];
    int64_t sorted[USUAL_RUNS];
    int64_t recent_count; /* ever added */

    struct slowdown suspected;
    int suspicion;
};

struct program_times *program_times_new(const struct run_timing *timing);
void program_times_free(struct program_times *times);

/* Takes a run that has ended. False if it is no guide to what is usual: the first, or failed. */
bool program_times_add(struct program_times *times, const struct run_timing *timing);

/* The median of the recent runs. UNKNOWN while only the warm-up has ended. */
int64_t program_times_usual(const struct program_times *times);

int64_t program_times_usual_phase(const struct program_times *times, enum timed_phase phase);

struct slowness program_times_judge(const struct program_times *times,
                                    const struct run_timing *timing);

/* The age from which a run that goes on is far past its time. UNKNOWN with no history. */
int64_t program_times_overdue_at(const struct program_times *times);
