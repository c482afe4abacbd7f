/* Turns what a session knows of a job's members into the plain series that job_judge() takes. */
#pragma once

#include "model/summary/job_findings.h"
#include "model/summary/job_members.h"

struct job_series {
    const struct session *session;
    const struct job_members *job;
    int64_t time;              /* that they are as of, or UNKNOWN for now */
    struct rank_series *ranks; /* one for each member */
};

/* With `recent_only`, a member that is still alive gives its latest runs, and its failed ones. */
struct job_series job_series_of(const struct session *session, const struct job_members *job,
                                int64_t time, bool recent_only);
void job_series_free(struct job_series *series);

/* The member's run that `entry` stands for; NULL if only its times were kept. */
const struct run *job_member_run(const struct job_member *member, const struct rank_run *entry);

/* What the member's parent logged about sending it that run, or NULL. */
const struct dispatch *job_member_dispatch(const struct session *session,
                                           const struct job_member *member, int64_t number);

/* K + 1 for a path under rankN/dK/, where a rank's dispatches count from 0; else UNKNOWN. */
int64_t dispatch_in_path(const char *path);
