/*
 * Checks on what DWARF can't tell: a member can keep its name and change its meaning. Then the
 * records contradict themselves or their counters, and must not be shown.
 */
#pragma once

#include "model/event/event.h"
#include "runtime/read/record_order.h"

/* A zeroed one is at the start of a run. */
struct contradictions {
    int64_t impossible;    /* records whose levels can't be true */
    int64_t unequal_since; /* since when the store and the counts have disagreed, or 0 */
};

/* One look at a run's collector. */
struct collector_look {
    int64_t time;
    int64_t stored; /* UNKNOWN if the store made no sense */
    int64_t made;   /* by the device's count, read after the store; or UNKNOWN */
    const struct capacities *capacities;
};

/*
 * Says what is wrong, or returns NULL. It checks the records that are not sent yet, so call it once
 * for each batch.
 */
const char *contradictions_find(struct contradictions *state, const struct record_order *order,
                                const struct collector_look *look);
