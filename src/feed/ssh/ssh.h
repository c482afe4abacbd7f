/* Other hosts: each runs `scopetop record -o -` under the user's own ssh, and is one feed here. */
#pragma once

#include "feed/feed_scheduler.h"

struct ssh_options {
    const char *hosts;       /* separated by commas */
    const char *ssh;         /* a shell command to use in place of "ssh", or NULL */
    const char *remote_path; /* of scopetop on the hosts, or NULL */
    bool once;               /* the state as it stands; otherwise a host that drops is retried */
    int64_t timeout;         /* with `once`: how long a run must stand still to be a stall */
};

/* Adds no feed unless every name is sound. */
bool ssh_add_feeds(const struct ssh_options *options, struct sink sink,
                   struct feed_scheduler *scheduler, struct error *error);
