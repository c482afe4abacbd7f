/* Finds the jobs in a session, and judges each. */
#pragma once

#include "model/summary/job.h"

typedef ARRAY(struct job) job_list;

/* The worst first. Good until the session takes its next event. */
job_list job_list_of(const struct session *session);

/*
 * The same as it stood at `time`, or now if that is UNKNOWN. Cheap enough to repeat: a job that
 * still runs is searched for late and slow ranks in its latest runs only.
 */
job_list job_list_at(const struct session *session, int64_t time);
void job_list_free(job_list *jobs);

/* NULL if the source is no rank. */
const struct job *job_list_find(const job_list *jobs, const struct source *source);

/* Does the verdict on a job stand for this run's, as a suspect's or a victim's? */
bool job_list_explains(const job_list *jobs, const struct run *run);

/* False for exit status 1. Ranks may wait for an absent one before any run counts as stalled. */
bool jobs_pass(const struct session *session);
