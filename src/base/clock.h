/* Time, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

/* Time since 1970. The wall clock is read only once, so a later jump of it has no effect. */
int64_t clock_now(void);

/* Converts a reading of CLOCK_MONOTONIC to the time that clock_now() would have given. */
int64_t clock_from_monotonic(int64_t monotonic);

/* One of the system's own clocks, as it reads now. */
int64_t clock_read(clockid_t clock);

/* A file's time, or -1 if it is before 1970 or too late to hold. */
static inline int64_t clock_from_timespec(struct timespec time)
{
    return time.tv_sec < INT64_MAX / SECOND && time.tv_sec > 0 ? time.tv_sec * SECOND + time.tv_nsec
                                                               : -1;
}

/* A delay in libevent's form. A negative delay becomes 0. */
static inline struct timeval clock_timeval(int64_t delay)
{
    return delay > 0 ? (struct timeval){delay / SECOND, delay % SECOND / MICROSECOND}
                     : (struct timeval){0};
}
