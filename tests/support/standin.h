/*
 * Starts and steers the stand-in, a process that imitates the runtime. Its options are listed in
 * tests/standin/options.cpp, and its records in tests/standin/workload.h.
 *
 *     struct standin job;
 *     standin_start(&job, "--devices 2 --stall-at 700");
 *     standin_await(&job, "stalled", 2);     ... attach to job.pid ...
 *     standin_resume(&job);
 *     standin_await(&job, "ended", 2);
 *     standin_stop(&job);
 *
 * Each device announces: ready, began, stalled, held-back, collected, ended or failed, idle, done.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "base/buffer.h"

struct standin {
    pid_t pid;          /* 0 once it has been reaped */
    pid_t last_sender;  /* the process that announced the event found last */
    char directory[64]; /* device N writes DIRECTORY/rankN/scope_stats/scope_stats.jsonl */
    int input;
    int output;
    struct buffer unread;
};

/* A file built in tests/standin/: "standin" is the program, which needs --directory. */
void standin_built_file(char path[PATH_MAX], const char *name);

/* Whether this kernel has memfd_secret, which `--platform a2a3` needs. */
bool standin_can_hide(void);

/* Options are split at spaces. It works in its own directory; its log is DIRECTORY/run.log. */
void standin_start(struct standin *standin, const char *options, ...) PRINTF_LIKE(2);

/* Both pass over the events before the one wanted. The first never waits. */
bool standin_announced(struct standin *standin, const char *event);
void standin_await(struct standin *standin, const char *event, int times);

/* True if `event` comes before `other`. */
bool standin_await_either(struct standin *standin, const char *event, const char *other);

/* Ends one pause on every device. */
void standin_resume(struct standin *standin);

/* Sends SIGKILL and reaps it, but leaves its files. */
void standin_kill(struct standin *standin);

/* Kills it if it still runs, and removes its directory. */
void standin_stop(struct standin *standin);
