/* Sorts a session's sources into jobs. Where the evidence is ambiguous, they stay apart. */
#pragma once

#include "model/run/session.h"

/* One device of a job. */
struct job_member {
    const struct source *source; /* a SOURCE_LOG if only errors in a log show it */
    int64_t rank;                /* either may be UNKNOWN */
    int64_t device;
    uint64_t host;  /* equal for members that may be on one host */
    uint64_t clock; /* equal for those that surely are, so that their times compare */
    ARRAY(const struct run *) logged; /* its failed runs that another source holds */
};

struct job_members {
    ARRAY(struct job_member) members; /* two or more; by rank, host and device */
};

typedef ARRAY(struct job_members) job_members_list;

/* In order of first appearance. */
job_members_list job_members_of(const struct session *session);
void job_members_list_free(job_members_list *jobs);
