/* A sink that remembers its first failure, so that only the feed's step has to check for one. */
#pragma once

#include "model/event/event.h"

struct outlet {
    struct sink sink;
    int64_t now; /* the time of what is being sent */
    bool failed;
    struct error error;
};

static inline void outlet_send(struct outlet *outlet, struct feed_event event)
{
    event.time = outlet->now;
    if (!outlet->failed)
        outlet->failed = !sink_send(outlet->sink, &event, &outlet->error);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): passes its arguments on
#define outlet_warn(outlet, ...)                                                                   \
    ((outlet)->failed =                                                                            \
         (outlet)->failed || !sink_warn((outlet)->sink, &(outlet)->error, __VA_ARGS__))
