#include "model/run/durations.h"

#include "base/figure.h"

enum {
    STEP_BITS = 5 /* 32 buckets from one power of two to the next */
};

static int64_t bucket_index(int64_t duration)
{
    const int shift = 63 - __builtin_clzll((uint64_t)duration | 1) - STEP_BITS;
    return shift <= 0 ? duration : ((int64_t)shift << STEP_BITS) + (duration >> shift);
}

void durations_add(struct durations *durations, int64_t duration)
{
    const int64_t index = bucket_index(duration);
    size_t at = 0;
    while (at < durations->buckets.count && durations->buckets.items[at].index < index)
        at++;
    if (at == durations->buckets.count || durations->buckets.items[at].index != index)
        ARRAY_INSERT(&durations->buckets, at, (struct duration_bucket){.index = index});
    durations->buckets.items[at].count++;
    durations->buckets.items[at].sum += (double)duration;
    durations->count++;
    durations->sum += (double)duration;
    durations->max = figure_max(durations->max, duration);
}

void durations_free(struct durations *durations)
{
    ARRAY_FREE(&durations->buckets);
}

int64_t durations_quantile(const struct durations *durations, int percent)
{
    const int64_t rank = (durations->count * percent + 99) / 100;
    if (rank == durations->count)
        return rank > 0 ? durations->max : UNKNOWN;
    int64_t seen = 0;
    ARRAY_EACH (bucket, &durations->buckets) {
        seen += bucket->count;
        const double mean = bucket->sum / (double)bucket->count;
        if (seen >= rank)
            return mean < (double)durations->max ? (int64_t)mean : durations->max;
    }
    return durations->max;
}
