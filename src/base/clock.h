/* Time, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

/* Since 1970, but steady: the wall clock is read once, so a later jump of it changes nothing. */
int64_t clock_now(void);

/* Puts a reading of CLOCK_MONOTONIC on the axis of clock_now(). */
int64_t clock_from_monotonic(int64_t monotonic);

/* One of the system's own clocks, as it reads now. */
int64_t clock_read(clockid_t clock);

/* A delay as libevent takes it. One that is already over is 0. */
static inline struct timeval clock_timeval(int64_t delay)
{
    return delay > 0 ? (struct timeval){delay / SECOND, delay % SECOND / MICROSECOND}
                     : (struct timeval){0};
}
