/* A copy of an event that lasts beyond the call that brought it. */
#pragma once

#include "base/buffer.h"
#include "model/event/event.h"

struct held_event {
    struct feed_event event; /* of which only the plain members may be read */
    struct buffer packed;    /* the event as a capture has it, or a batch's records */
    int64_t first;           /* this and the next are a batch's */
    struct sites sites;
};

struct held_event held_event_of(const struct feed_event *event);
bool held_event_send(const struct held_event *held, struct sink sink, struct error *error);
void held_event_free(struct held_event *held);
