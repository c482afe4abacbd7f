/* Any number of durations in bounded memory: exact count, sum and maximum; quantiles within 3%. */
#pragma once

#include <stdint.h>

#include "base/array.h"

struct duration_bucket {
    int64_t index;
    int64_t count;
    double sum;
};

/* A zeroed one is empty. */
struct durations {
    ARRAY(struct duration_bucket) buckets; /* only those in use, the shortest first */
    int64_t count;
    int64_t max;
    double sum;
};

void durations_add(struct durations *durations, int64_t duration);
void durations_free(struct durations *durations);

/* The shortest that `percent` of them don't exceed. UNKNOWN if there are none. */
int64_t durations_quantile(const struct durations *durations, int percent);
