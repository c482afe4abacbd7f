/* Whom a job's ranks wait for, when none has failed for a cause of its own. */
#pragma once

#include "model/summary/job_inquiry.h"

/* Every rank with a bad run comes in as a victim. JOB_FINE if their waits prove nothing. */
enum job_kind job_judge_waits(const struct inquiry *inquiry);
