/* A sink that remembers its first failure, so that only the feed's step has to check for one. */
#pragma once

#include "model/event/event.h"

struct event_sender {
    struct sink sink;
    int64_t now;         /* the time of what is being sent */
    int64_t stall_after; /* when the sink calls a run stalled; 0 if that is not known */
    bool failed;
    struct error error;
};

static inline void event_sender_send(struct event_sender *sender, struct feed_event event)
{
    event.time = sender->now;
    if (!sender->failed)
        sender->failed = !sink_send(sender->sink, &event, &sender->error);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): passes its arguments on
#define event_sender_warn(sender, ...)                                                             \
    ((sender)->failed =                                                                            \
         (sender)->failed || !sink_warn((sender)->sink, &(sender)->error, __VA_ARGS__))
