/* Runs the command of --on-failure. Nothing here waits for it, except failure_hook_close(). */
#pragma once

#include <sys/types.h>

#include "app/app.h"

enum {
    HOOK_BURST = 16 /* calls at once, as when every rank of a host fails; then one in 10 s */
};

struct hook_call {
    pid_t pid; /* it leads a session of its own */
    int64_t deadline;
    bool was_killed;
};

struct failure_hook {
    struct app *app;
    ARRAY(struct hook_call) running;
    int64_t rested_at; /* when the whole burst will be allowed again */
    int64_t calls;
    int64_t skipped; /* since the last call */
};

/* `run` is NULL when it is the wrapped command that has failed. */
void failure_hook_call(struct failure_hook *hook, const struct run *run, const char *kind);

/* Reaps the calls that have ended, and kills those that are past their time. */
void failure_hook_tend(struct failure_hook *hook);

/* For a caller that reaps every child itself. */
void failure_hook_reaped(struct failure_hook *hook, pid_t pid, int status);

/* Waits for the calls that still run. */
void failure_hook_close(struct failure_hook *hook);
