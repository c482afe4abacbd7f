/* Late and slow ranks, in a job whose runs finish. It is the second half of job_judge(). */
#pragma once

#include "model/summary/job_findings.h"

/* `result` starts as JOB_FINE, and stays so if no rank stands out. */
void job_find_stragglers(const struct rank_series *series, size_t count,
                         struct job_judgement *result);
