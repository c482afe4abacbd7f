/*
 * The copy of a job's output that a relay sends to the recorder, over a socket of messages.
 * Sending never waits: what the recorder has no time for is queued, and past a limit skipped.
 */
#pragma once

#include "base/buffer.h"

enum {
    COPY_MESSAGE_BYTES = 64 << 10,
    COPY_QUEUE_LIMIT = 32 << 20,
};

/* A message is one of these bytes, then up to COPY_MESSAGE_BYTES of output. */
enum copy_mark {
    COPY_IN_ORDER,
    COPY_AFTER_SKIP
};

struct output_copy {
    int socket; /* -1 once the recorder has gone */
    struct buffer queue;
    size_t sent; /* of the queue */
    char mark;   /* for the next message */
};

void output_copy_add(struct output_copy *copy, const char *bytes, size_t length);

/* Sends as much of the queue as the socket has room for. */
void output_copy_send(struct output_copy *copy);

static inline size_t output_copy_queued(const struct output_copy *copy)
{
    return copy->queue.length - copy->sent;
}
