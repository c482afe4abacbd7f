#include "model/run/usage.h"

struct usage *usage_new(void)
{
    struct usage *const usage = memory_new(1, sizeof *usage);
    for (int index = 0; index < POOL_LIMIT; index++)
        usage->pools[index] = (struct pool_usage){{UNKNOWN, UNKNOWN}, {-1, -1}};
    return usage;
}

void usage_free(struct usage *usage)
{
    if (usage)
        ARRAY_FREE(&usage->trend);
    free(usage);
}

void pool_usage_raise(struct pool_usage *kept, struct pool_usage other)
{
    for (int measure = 0; measure < USAGE_MEASURES; measure++) {
        kept->most[measure] = figure_max(kept->most[measure], other.most[measure]);
        if (other.percent[measure] > kept->percent[measure])
            kept->percent[measure] = other.percent[measure];
    }
}

void usage_merge(struct usage *usage, const struct usage *other)
{
    usage->whole_runs += other->whole_runs;
    usage->capacities = other->capacities;
    for (int index = 0; index < POOL_LIMIT; index++)
        pool_usage_raise(&usage->pools[index], other->pools[index]);
}

static void extend_step(struct trend_step *step, const struct trend_step *later)
{
    step->runs += later->runs;
    step->last_run = later->last_run;
    step->time = later->time;
    for (int measure = 0; measure < USAGE_MEASURES; measure++)
        for (int index = 0; index < TREND_POOLS; index++)
            step->most[measure][index] =
                figure_max(step->most[measure][index], later->most[measure][index]);
}

void trend_add(trend *steps, const struct trend_step *step)
{
    if (steps->count > 0 && ARRAY_LAST(steps).runs < steps->items[0].runs) {
        extend_step(&ARRAY_LAST(steps), step);
        return;
    }
    if (steps->count == TREND_STEP_LIMIT) {
        steps->count /= 2;
        for (size_t i = 0; i < steps->count; i++) {
            steps->items[i] = steps->items[2 * i];
            extend_step(&steps->items[i], &steps->items[2 * i + 1]);
        }
    }
    ARRAY_PUSH(steps, *step);
}
