/* Which scope submitted each live task of one ring. Pruned as the ring's tail moves. */
#pragma once

#include "base/array.h"
#include "model/run/run_totals.h"

/* The scope instance to look at. */
struct holder {
    int64_t record; /* its begin record; UNKNOWN when there is no holder */
    uint16_t site;
    uint8_t depth;
};

#define NO_HOLDER ((struct holder){.record = UNKNOWN})

struct holder holder_of(const struct scope *scope);

struct task_range {
    struct span tasks;
    struct holder holder;
    int64_t seen; /* the record that showed these tasks */
};

struct owners {
    ARRAY(struct task_range) ranges;
    size_t first_live;
};

void owners_add(struct owners *owners, const struct task_range *range);
void owners_prune(struct owners *owners, uint64_t tail);
void owners_trim(struct owners *owners); /* gives back spare memory */
const struct task_range *owners_find(const struct owners *owners, uint64_t task);
void owners_free(struct owners *owners);

/* The tasks that a record is the first to show, given the totals before it. False if none. */
bool task_range_of(const struct run_totals *before, const struct record *record,
                   struct task_range *range);
