/* The highest level of one pool over the recent past. Reading it changes nothing. */
#pragma once

#include <stdint.h>

enum {
    PEAK_SLOTS = 12 /* a peak is kept for the window, and at most one slot longer */
};

/* Capacities change from run to run, so the highest level need not be the fullest. */
struct peak {
    int64_t level;  /* or UNKNOWN */
    double percent; /* of the usable capacity; negative if unknown */
};

#define NO_PEAK ((struct peak){-1, -1})

/* A zeroed one is empty. */
struct peak_window {
    struct peak_slot {
        int64_t number; /* counted from 1, the slot at time 0 */
        struct peak peak;
    } slots[PEAK_SLOTS + 1];
};

struct peak peak_max(struct peak a, struct peak b);

/* `span` is the window's length, the same in every call. */
void peak_window_add(struct peak_window *window, int64_t span, int64_t now, struct peak peak);
struct peak peak_window_read(const struct peak_window *window, int64_t span, int64_t now);
