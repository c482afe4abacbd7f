/* Keeps track of the processes to watch, as they come and go, at a small cost in processor time. */
#pragma once

#include <dirent.h>

#include "feed/live/target.h"

struct candidate {
    pid_t pid;
    uint64_t entry;   /* its inode in /proc, which changes when the id is reused */
    uint64_t started; /* 0 until it has been looked at */
    pid_t parent;
    bool wanted; /* it is in the watched family, and alive */
    bool listed;
    uint64_t size_seen; /* its mappings are read again only when this changes */
    int64_t mappings_due;
    struct target *target; /* once it has mapped the runtime */
};

struct discovery {
    struct target_commons *commons;
    pid_t root; /* or 0 for every process */
    uint64_t root_started;
    DIR *proc;
    ARRAY(struct candidate) candidates; /* by id */
    ARRAY(struct target *) targets;     /* these outlast their candidates until all is sent */
    size_t next;                        /* the candidate that the current round is at */
    bool in_round;
    int64_t rounds;
    int64_t round_cost;
    int64_t round_due;
    int64_t grew_at;    /* when the family last gained a process */
    int64_t unreadable; /* processes that were passed over for lack of permission */
};

/* Fails if the root process is not there, unless it is our own job. */
bool discovery_open(struct discovery *discovery, struct target_commons *commons,
                    struct error *error);
void discovery_close(struct discovery *discovery);

/* Looks at processes until `deadline`, if a round is due. True if one is under way. */
bool discovery_step(struct discovery *discovery, int64_t deadline);

/* Is any process left to watch? */
bool discovery_has_processes(const struct discovery *discovery);
