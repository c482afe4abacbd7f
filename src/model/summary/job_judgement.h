/*
 * Which rank of a job is to blame: a pure function over each rank's series of runs.
 *
 * Runs are lined up by dispatch number. Start times are compared only between ranks on one clock,
 * since hosts' clocks may be skewed; across hosts only durations count.
 */
#pragma once

#include "model/summary/job_findings.h"

/* The findings point into the series. The caller frees `ranks`. */
struct job_judgement job_judge(const struct rank_series *series, size_t count);
