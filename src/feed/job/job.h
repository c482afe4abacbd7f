/* A command that scopetop starts and records, and that behaves as if scopetop were not there. */
#pragma once

#include <sys/wait.h>

#include "feed/feed.h"
#include "feed/job/taps.h"

struct job_options {
    char *const *command;
    int output;              /* where its standard output goes */
    const struct taps *taps; /* or NULL */
};

struct job {
    pid_t pid;  /* 0 once it has ended */
    int status; /* then, as waitpid gives it; 126 or 127 as an exit status if it never started */
    int copy;   /* of its output, until that has all been read; then -1 */
};

#define JOB_NOT_STARTED ((struct job){.status = W_EXITCODE(126, 0), .copy = -1})

/* From here on, this process adopts the job's orphans and passes signals on. */
bool job_start(struct job *job, const struct job_options *options, struct error *error);

/* Sends the failure lines in the job's output as facts. The job must outlive the feed. */
struct feed job_output_feed(struct job *job, const char *name, struct sink sink);

/* Call it on SIGCHLD. */
void job_reap(struct job *job);

/* It has ended, and all that it wrote has been delivered and read. */
bool job_is_over(const struct job *job);

/* The job's exit status. If a signal ended the job, it ends this process too. */
int job_exit_status(const struct job *job);
