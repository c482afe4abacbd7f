/* The feed that reads running processes, without ever stopping, signalling or writing to them. */
#pragma once

#include <sys/types.h>

#include "feed/feed.h"
#include "runtime/layout/extra_names.h"

struct live_options {
    pid_t pid; /* this process and its descendants; 0 for every process */
    bool once; /* send the state as it is now and be done; fail if there is nothing to read */

    /* With `once`, a run that stands still is watched this long, to tell a stall from a pause. */
    int64_t timeout;

    /* `pid` is a job of ours: no refusal is an error, and the feed outlasts a quiet start. */
    bool own_job;
    const bool *job_is_over; /* once it is true, the feed reads what is left and is done; or NULL */

    const char *const *logs; /* from --log: another feed reads these */
    size_t log_count;

    const extra_names *names; /* from --layout; may be NULL */

    /* Tried for memory that can't be read from outside. May be NULL. */
    bool (*read_hidden)(void *context, pid_t pid, uint64_t address, void *out, size_t length);
    void *hidden_context;
};

/* With a `pid`, the feed is done once that process and its descendants are gone. */
bool live_feed_open(const struct live_options *options, struct sink sink, struct feed *feed,
                    struct error *error);
