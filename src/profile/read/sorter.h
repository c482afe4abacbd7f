/* Sorts a large array in place, a few milliseconds at a time. qsort() would block, and copy it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

enum {
    SORTER_MAX_ITEM_SIZE = 32
};

struct sorter_range {
    char *items;
    size_t count;
    size_t item_size;
    int (*compare)(const void *, const void *);
};

/* A zeroed one has nothing to do. */
struct sorter {
    ARRAY(struct sorter_range) unsorted;
    uint64_t pivots_chosen;
};

/* The array must stay where it is until it is sorted. */
void sorter_add(struct sorter *sorter, struct sorter_range range);

/* False once there is nothing left to do. */
bool sorter_step(struct sorter *sorter);
void sorter_free(struct sorter *sorter);
