/*
 * Finds and follows the logs of watched processes, unasked: their output if that is a file, the
 * host log that they hold open, and their device and driver logs. Each file is held open, since
 * later runtimes delete theirs at exit.
 */
#pragma once

#include <sys/stat.h>

#include "feed/decoder.h"
#include "feed/feed.h"
#include "runtime/process/process.h"

struct file_identity {
    dev_t device;
    ino_t inode;
};

struct job_logs {
    struct sink sink;
    ARRAY(struct job_log *) logs;
    ARRAY(struct file_identity) others; /* files that another feed reads */
    int64_t read_due;
    int64_t tick_due;
};

/* One process's part in this. */
struct log_search {
    const struct process *process;
    int root;          /* its root directory, or -1 */
    int64_t inner_pid; /* as it knows it, and its logs do */
    int64_t since;     /* when it started, or the process that it was forked from */
    bool is_new;       /* it started while we watched, so all that it logs is news */
    char *driver_logs; /* the folder */
    bool has_host_log; /* a file that gets the runtime's lines is being read */
    int64_t due;
    bool is_over;
};

void job_logs_leave_alone(struct job_logs *logs, const struct stat *file);

struct log_search log_search_new(const struct process *process, const struct process_status *status,
                                 int root, int64_t watched_since);

/* Looks for the process's logs, if that is due. Call it once more when the process has gone. */
void job_logs_search(struct job_logs *logs, struct log_search *search, bool gone);
void job_logs_forget(struct job_logs *logs, struct log_search *search);

/* FEED_BUSY, FEED_WAITING or FEED_FAILED; FEED_DONE if no log is open. */
enum feed_state job_logs_step(struct job_logs *logs, struct error *error);
void job_logs_free(struct job_logs *logs);
