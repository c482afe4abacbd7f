/* Counts the runs of a process that came and went unseen. Its runners share one series of numbers.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct run_count {
    int64_t first; /* the number before those that we could have seen, or UNKNOWN */
    int64_t highest;
    int64_t seen;
    int64_t missed;

    int64_t counter; /* the library's own count of runs begun, and since when it has stood there */
    int64_t counter_since;
};

struct run_count run_count_new(bool seen_from_its_start);

/* Takes the library's count when a runner is met: earlier runs were before our time. */
void run_count_meet(struct run_count *count, int64_t counter);

/* Each of these is true if more runs are now known to have been missed. */
bool run_count_see(struct run_count *count, int64_t number);

/* Takes the library's count while no run is in sight. It may be UNKNOWN. */
bool run_count_idle(struct run_count *count, int64_t counter, int64_t now);

/* No more runs will be seen. */
bool run_count_close(struct run_count *count);
