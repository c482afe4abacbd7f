#include "model/summary/job_inquiry.h"

size_t inquiry_count(const struct inquiry *inquiry, enum rank_role role)
{
    size_t count = 0;
    for (size_t i = 0; i < inquiry->count; i++)
        count += inquiry->ranks[i].role == role;
    return count;
}

size_t inquiry_earliest(const struct inquiry *inquiry, enum rank_role role)
{
    size_t first = inquiry->count;
    for (size_t i = 0; i < inquiry->count; i++)
        if (inquiry->ranks[i].role == role &&
            (first == inquiry->count || (uint64_t)inquiry->ranks[i].run->dispatch <
                                            (uint64_t)inquiry->ranks[first].run->dispatch))
            first = i;
    return first;
}

size_t inquiry_find_odd_symptom(const struct inquiry *inquiry, enum rank_role role)
{
    const struct rank_run *const sample = inquiry->ranks[inquiry_earliest(inquiry, role)].run;
    size_t alike = 0;
    size_t unlike = 0;
    size_t last_alike = 0;
    size_t last_unlike = 0;
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct rank_run *const run = inquiry->ranks[i].run;
        if (inquiry->ranks[i].role != role)
            continue;
        if (run->symptom == 0 || rank_runs_differ_in_program(run, sample) ||
            (unlike > 0 && run->symptom != sample->symptom &&
             run->symptom != inquiry->ranks[last_unlike].run->symptom))
            return inquiry->count;
        if (run->symptom == sample->symptom)
            alike++, last_alike = i;
        else
            unlike++, last_unlike = i;
    }
    if (alike + unlike < 3 || (alike != 1 && unlike != 1))
        return inquiry->count;
    return alike == 1 ? last_alike : last_unlike;
}
