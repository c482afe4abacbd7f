/* Which run a runner is on, and how far that has got. */
#pragma once

#include "runtime/read/runner.h"

enum run_phase {
    PHASE_PREPARING, /* the collectors may still hold the run before */
    PHASE_RUNNING,
    PHASE_COMPLETE,
};

/* All is unknown, and `failed` false, until the run is complete. */
struct run_result {
    bool failed;         /* true even if neither code is known */
    int64_t code;        /* the magnitude of the runtime's own; 0 for success */
    int64_t driver_code; /* hardware's, such as 507018 */
};

/* What tells one run from the next in a build that does not number them. */
struct run_signs {
    uint64_t collected;
    uint64_t device_time;
    bool has_left_device; /* `device_time` has changed during this run */
};

/* The run in progress or, between runs, what the last one left in its context. */
struct run_mark {
    uint64_t context; /* 0 if the build has none, or it is out of sight */
    uint64_t epoch;   /* rises from run to run; 0 if no run is known */
    bool active;
    bool on_callers_stream; /* so the runtime does not know when the device has finished it */
    enum run_phase phase;
    struct run_result result;

    /* Each of these may be UNKNOWN. */
    int64_t number;   /* the log's `inv` */
    int64_t started;  /* CLOCK_MONOTONIC, when its preparation began */
    int64_t launched; /* likewise; unknown again once it has left the device */
    int64_t dispatch; /* the parent process's number for it */
    int64_t rank;

    bool has_program;
    uint64_t program; /* the log's `hid` */
    struct run_signs signs;
};

struct run_mark run_mark_new(void); /* of no run */

enum runner_state {
    RUNNER_PRESENT,
    RUNNER_UNCLEAR, /* caught between two steps: look again later */
    RUNNER_GONE,
};

/*
 * `last` is the latest mark of the run that was followed last. Where several runs are under way,
 * this gives the oldest that is not known to be complete: the others wait behind it.
 */
enum runner_state runner_look(const struct runner *runner, const struct run_mark *last,
                              struct run_mark *mark);

/* Ask after each copy: the next run reuses every address. */
bool runner_is_still_at(const struct runner *runner, const struct run_mark *mark);
