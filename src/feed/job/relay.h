/*
 * Carries a job's output to where it was meant to go, and copies its lines to the recorder.
 * It is a process of its own, so the output keeps arriving whatever happens to the recorder.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

enum {
    RELAY_LINE_LIMIT = 32 << 10, /* the copy of a longer line is broken up */
    RELAY_MESSAGE_LIMIT = 2 * RELAY_LINE_LIMIT + 2,
};

/* A message is one of these bytes, then whole lines. */
enum relay_mark {
    RELAY_IN_ORDER,
    RELAY_AFTER_LOSS /* the recorder fell behind, and the job was not made to wait for it */
};

struct relay {
    pid_t pid;
    int job_output; /* for the job to write to; close both once it has them */
    int job_errors;

    /* A socket of messages. Shut down its sending side to get what is left, and then its end. */
    int copy;
};

/* The job's output goes to `output`, and its errors to standard error. */
bool relay_start(struct relay *relay, int output, struct error *error);
