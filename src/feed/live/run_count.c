#include "feed/live/run_count.h"

#include "base/clock.h"
#include "base/figure.h"

/* The count rises a little before a run can be seen. */
#define COUNTER_LEAD SECOND

enum {
    GAP_LIMIT = 1 << 30 /* more than this is a misreading, or a new copy of the library */
};

struct run_count run_count_new(bool seen_from_its_start)
{
    return (struct run_count){.first = seen_from_its_start ? 0 : UNKNOWN, .counter = UNKNOWN};
}

void run_count_meet(struct run_count *count, int64_t counter)
{
    if (!figure_known(count->first) && figure_known(counter))
        count->first = count->highest = counter;
}

static bool reach(struct run_count *count, int64_t number)
{
    if (!figure_known(count->first) || number - count->highest > GAP_LIMIT)
        return false;
    count->highest = figure_max(count->highest, number);
    const int64_t missed = figure_max(count->highest - count->first - count->seen, count->missed);
    const bool has_grown = missed > count->missed;
    count->missed = missed;
    return has_grown;
}

bool run_count_see(struct run_count *count, int64_t number)
{
    if (!figure_known(count->first) || number - count->highest > GAP_LIMIT)
        *count = (struct run_count){.first = figure_max(number - 1 - count->missed, 0),
                                    .highest = number,
                                    .missed = count->missed,
                                    .counter = UNKNOWN};
    count->seen += number > count->first;
    return reach(count, number);
}

bool run_count_idle(struct run_count *count, int64_t counter, int64_t now)
{
    if (!figure_known(counter))
        return false;
    const int64_t before = count->counter;
    if (counter != before) {
        count->counter = counter;
        count->counter_since = now;
    }
    return reach(count, now - count->counter_since >= COUNTER_LEAD ? counter : counter - 1);
}

bool run_count_close(struct run_count *count)
{
    return reach(count, count->counter);
}
