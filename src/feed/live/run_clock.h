/* Times one run by polling, and sends what surrounds it: its stage and the runtime's timeouts. */
#pragma once

#include "feed/live/live_run.h"
#include "runtime/process/process.h"

/* What is the same for all the runs of a process. */
struct run_clock_host {
    const struct process *process;
    int exit_handle;       /* see exit_status.h */
    int64_t started;       /* the process, on the axis of clock_now() */
    int64_t stall_timeout; /* from its environment, or UNKNOWN */
};

struct run_clock {
    struct run_timing timing; /* these two are as last sent */
    struct run_status status;
    int64_t seen_going; /* its end lies between these two; either may be UNKNOWN */
    int64_t seen_over;
    int64_t file_due;
    int64_t file_size;
};

struct run_clock_host run_clock_host_open(const struct process *process,
                                          const struct process_status *status);
void run_clock_host_close(const struct run_clock_host *host);

/* How the process ended; both figures are UNKNOWN if that can't be told. */
struct command_end run_clock_host_exit(const struct run_clock_host *host);

void run_clock_begin(struct run_clock *clock, const struct run_clock_host *host,
                     const struct live_run *run, const struct runner *runner);

/* Takes each look at the run, once `run->mark` has it. `prefix` is its output prefix. */
void run_clock_look(struct run_clock *clock, const struct run_clock_host *host,
                    struct live_run *run, const char *prefix);

/* The runner has gone on to `next`, or has gone if that is NULL. */
void run_clock_overtaken(struct run_clock *clock, const struct live_run *run,
                         const struct run_mark *next);

/* Sends its duration and outcome. Call it just before the run's end is sent. */
void run_clock_end(struct run_clock *clock, struct live_run *run, enum ending ending,
                   struct command_end exit);
