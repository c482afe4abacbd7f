/* What feeds say about time: how long a run took, what a parent sent out, how a command ended. */
#pragma once

#include "base/clock.h"
#include "base/figure.h"
#include "base/format.h"

/* The parts of a run on the host, in order. */
enum timed_phase {
    TIMED_BIND,     /* arguments and ring memory */
    TIMED_DEVICE,   /* from launch until drained, with any wait for other ranks */
    TIMED_VALIDATE, /* reading the status and copying results back */
    TIMED_PHASE_COUNT
};

enum run_outcome {
    OUTCOME_UNKNOWN,
    OUTCOME_SUCCEEDED,
    OUTCOME_FAILED
};

/* Any figure may be UNKNOWN. Several of these about one run are merged. */
struct run_timing {
    int64_t number;   /* the runtime's `inv`: from 1 in each process */
    int64_t started;  /* see time_is_unix() */
    int64_t launched; /* when TIMED_DEVICE began */
    int64_t duration; /* UNKNOWN until it has ended */
    int64_t phases[TIMED_PHASE_COUNT];
    int64_t on_device; /* by the device's own clock */
    int64_t dispatch;  /* the parent's `dispatch_id`, which only hardware logs give */
    int64_t line;      /* the last of its timing lines in the log */
    uint64_t program;  /* the runtime's `hid`, of which 0 is a real one */
    bool has_program;
    bool exact; /* the runtime measured it; otherwise it was polled */
    enum run_outcome outcome;
};

/* A run, as a log's timing lines describe it. */
struct logged_run {
    int64_t pid;
    int64_t age; /* with no end: how long after its start the log was still being written */
    struct run_timing timing;
};

/* A forked child that drives one device. */
struct logged_process {
    int64_t pid;
    int64_t device;
    int64_t rank; /* a launcher's, or else guessed from the order of the children's pids */
    int64_t parent;
};

/* One run that a parent handed to one child. It is sent when it goes out, and when it is back. */
struct dispatch {
    int64_t parent; /* its pid */
    int64_t worker; /* the child's rank */
    int64_t id;     /* from 1 for each child */
    int64_t run_id; /* with `task_slot`, the same for all children that were sent it together */
    int64_t task_slot;
    int64_t group_size; /* how many those are */
    int64_t sent;       /* on the axis of run_timing.started */
    int64_t completed;
    int64_t outcome; /* 0 success, 1 the task failed, 2 the child failed, 3 skipped */
};

/* One of the two is UNKNOWN. */
struct command_end {
    int64_t status;
    int64_t signal;
};

struct run_timing run_timing_new(int64_t number);

/* Adds what `news` knows. Where both know a figure, an exact one outranks a polled one. */
void run_timing_merge(struct run_timing *timing, const struct run_timing *news);

/*
 * A log with no wall clock in it gives times since its host booted. They can be compared with
 * each other, and are no dates.
 */
static inline bool time_is_unix(int64_t time)
{
    return time > 1000000000 * SECOND;
}

const char *timed_phase_name(enum timed_phase phase); /* "bind" */
struct label program_label(uint64_t program);         /* as the runtime prints it */

enum run_stage {
    STAGE_UNKNOWN,
    STAGE_PREPARING,
    STAGE_ON_DEVICE,
    STAGE_FINISHING, /* it has left the device */
    STAGE_WRITING,   /* and the runtime is writing its scope stats file */
};

/* What a live feed sees around a run that goes on. Each event replaces the last. */
struct run_status {
    enum run_stage stage;
    int64_t written; /* the size of that file so far */

    /* The runtime gives up after this long with no task completing, or this long after launch. */
    int64_t stall_timeout;
    int64_t run_timeout;

    /* The process began this many runs before, within this long: history, where none was timed. */
    int64_t earlier_runs;
    int64_t earlier_span;

    int64_t driver_code;     /* what hardware gave as its result, such as 507018 */
    struct command_end exit; /* of its process, if that ended during the run and it can be told */
};

struct run_status run_status_new(void);

/* "was ended by SIGSEGV", "exited with status 3" */
struct label command_end_label(struct command_end end);
struct label signal_label(int64_t signal); /* "SIGSEGV" */

static inline bool command_end_is_bad(struct command_end end)
{
    return end.status > 0 || end.signal > 0;
}
