/* Puts the judgement of a job into words. */
#pragma once

#include "model/summary/job.h"
#include "model/summary/job_series.h"

/* Fills in the text and the confidence. The job's ranks must still be in the members' order. */
void job_text_write(struct job *job, const struct job_series *series,
                    const struct job_judgement *judgement);
