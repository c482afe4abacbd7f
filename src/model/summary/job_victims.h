/* The ranks that only waited, taken together, so that one line can stand for them all. */
#pragma once

#include "model/summary/job.h"

struct victims {
    size_t count;
    size_t by_outcome[RANK_RUN_FAILED + 1];
    int64_t longest;
    const struct run *sample; /* one whose task is known, if all the known ones are the same */
    bool alike;
};

/* The job's ranks must still be in the members' order. */
struct victims victims_of(const struct job *job, const struct job_judgement *judgement);

/* " timed out waiting in task 0, kernel allreduce". */
void victims_add_fate(struct buffer *out, const struct victims *victims);
