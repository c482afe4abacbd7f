/*
 * How a job's text refers to its ranks: by rank if each has a number of its own, else by device.
 * The job's ranks must still be in the members' order.
 */
#pragma once

#include "model/summary/job.h"

/* "rank 2 (device 5) on node7". */
void job_add_rank_name(struct buffer *out, const struct job *job, const struct job_rank *rank);

/* The same if one rank has that role; else "ranks 0, 1 and 3", or "15 ranks". */
void job_add_rank_names(struct buffer *out, const struct job *job, enum rank_role role);

/* "process 15293 on node7", or the file that shows the rank. The caller frees it. */
char *job_rank_whereabouts(const struct job_rank *rank);
