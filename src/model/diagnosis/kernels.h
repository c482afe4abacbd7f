/* Follows the waits from the task that holds a run up, down to the one that is really stuck. */
#pragma once

#include "model/diagnosis/verdict.h"

/* `start` is the task that holds a ring or a tensor, or that the runtime named; or UNKNOWN. */
struct stuck_task stuck_task_find(const struct snapshot *snapshot, int64_t start);

/* Sets `verdict->stuck` if its kind is one that a stuck task can cause, and else clears it. */
void verdict_blame_stuck_task(struct verdict *verdict, const struct stuck_task *stuck);
