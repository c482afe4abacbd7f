/*
 * Carries one output of a job to a pipe or a terminal, and sends a copy to the recorder.
 * It is a process of its own, so the output keeps arriving whatever happens to the recorder.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

enum relay_kind {
    RELAY_PIPE,
    RELAY_DISCARD,  /* a pipe that stands for /dev/null */
    RELAY_SCREEN,   /* a pseudo-terminal for output only */
    RELAY_TERMINAL, /* a pseudo-terminal that also gets the keys of standard input */
};

struct relay {
    pid_t pid;
    int job_end;

    /* See output_copy.h. Shut down its sending side to get what is left, and then its end. */
    int copy;

    int stops; /* with RELAY_TERMINAL, for job_session_enter(); else -1 */
};

/* The caller closes the three descriptors. */
bool relay_start(struct relay *relay, enum relay_kind kind, int destination, struct error *error);
