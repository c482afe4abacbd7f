/* A command that scopetop starts and records, and that behaves as if scopetop were not there. */
#pragma once

#include <sys/wait.h>

#include "feed/feed_scheduler.h"
#include "feed/job/job_output.h"
#include "feed/job/taps.h"

struct job_options {
    char *const *command;
    int output;              /* where its standard output goes */
    const struct taps *taps; /* or NULL */
};

struct job {
    pid_t pid;  /* 0 once it has ended */
    int status; /* then, as waitpid gives it; 126 or 127 as an exit status if it never started */
    struct job_output outputs[2]; /* one serves for both if they have the same destination */
    size_t output_count;
};

#define JOB_NOT_STARTED ((struct job){.status = W_EXITCODE(126, 0)})

/* From here on, this process adopts the job's orphans and passes signals on. */
bool job_start(struct job *job, const struct job_options *options, struct error *error);

/* Adds feeds for the log messages in the job's output. The job must outlive them. */
void job_add_feeds(struct job *job, const char *name, struct sink sink,
                   struct feed_scheduler *scheduler);

/* On SIGCHLD, call it until it gives 0. It reaps one child, the job or not, and gives its id. */
pid_t job_reap(struct job *job, int *status);

/* It has ended, and all that it wrote has been delivered and read. */
bool job_is_over(const struct job *job);

/* Frees it. The exit status stays. */
void job_close(struct job *job);

/* The job's exit status. If a signal ended the job, it ends this process too. */
int job_exit_status(const struct job *job);
