/*
 * Carries one output of a job to a pipe or a terminal, and leaves a copy for the recorder.
 * It is a process of its own, so the output keeps arriving whatever happens to the recorder.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "feed/job/output_copy.h"

enum relay_kind {
    RELAY_PIPE,
    RELAY_DISCARD,  /* a pipe that stands for /dev/null */
    RELAY_SCREEN,   /* a pseudo-terminal for output only */
    RELAY_TERMINAL, /* a pseudo-terminal that also gets the keys of standard input */
};

struct relay {
    pid_t pid;
    int job_end;

    struct output_copy *copy;

    /* A socket. Shut down its sending side when the job has ended. It ends once the copy is whole.
     */
    int link;

    int stops; /* with RELAY_TERMINAL, for job_session_enter(); else -1 */
};

/* The caller closes the three descriptors and frees the copy, even on failure. */
bool relay_start(struct relay *relay, enum relay_kind kind, int destination, struct error *error);
