#include "base/clock.h"

int64_t clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

int64_t clock_from_monotonic(int64_t monotonic)
{
    static int64_t offset;
    if (offset == 0)
        offset = clock_read(CLOCK_REALTIME) - clock_read(CLOCK_MONOTONIC);
    return monotonic + offset;
}

int64_t clock_now(void)
{
    return clock_from_monotonic(clock_read(CLOCK_MONOTONIC));
}
