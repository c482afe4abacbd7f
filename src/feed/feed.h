/* A feed produces events, one short step at a time, and never blocks. The scheduler drives it. */
#pragma once

#include "model/event/event.h"

enum feed_state {
    FEED_BUSY,    /* has more to do at once */
    FEED_WAITING, /* has caught up */
    FEED_DONE,
    FEED_FAILED,
};

/* What a waiting feed waits for: whichever comes first. It starts as neither. */
struct feed_wait {
    int fd;        /* to become readable, or -1 */
    int64_t delay; /* nanoseconds, or UNKNOWN */
};

struct feed_progress {
    const char *activity; /* "loading x.jsonl", "waiting for a runtime process"; or NULL */
    double percent;       /* negative if unknown */
};

struct feed_ops {
    /* Works for a few milliseconds at most, so that keys always answer. */
    enum feed_state (*step)(void *self, struct feed_wait *wait, struct error *error);
    /* Says what it is doing, if the user should know. May be NULL. */
    void (*describe)(const void *self, struct feed_progress *progress);
    /* Frees it, and sends nothing more. */
    void (*close)(void *self);
};

struct feed {
    const struct feed_ops *ops;
    void *self;
};
