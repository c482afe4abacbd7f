/* The events that a frame repeats about a source or a run, so that it can be read by itself. */
#pragma once

#include "capture/payload.h"

/* A zeroed one is empty. */
struct context {
    ARRAY(struct buffer) events; /* packed, in the order in which they are repeated */
    ARRAY(int64_t) pids;         /* of a log's processes, whose events come last */
};

/* Keeps the event in place of the last of its kind, if it describes how things stand. */
void context_remember(struct context *context, const struct feed_event *event);

void context_repeat(const struct context *context, struct payload *payload);
void context_free(struct context *context);
