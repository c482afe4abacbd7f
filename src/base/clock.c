#include "base/clock.h"

#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

int64_t clock_from_monotonic(int64_t monotonic)
{
    static int64_t offset;
    if (offset == 0)
        offset = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_MONOTONIC);
    return monotonic + offset;
}

int64_t clock_now(void)
{
    return clock_from_monotonic(read_clock(CLOCK_MONOTONIC));
}
