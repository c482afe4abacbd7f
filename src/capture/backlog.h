/*
 * Frames that wait for a full disk or a slow reader. Past a limit the oldest are dropped, those
 * with a failure last, and a small frame that marks the gap takes their place.
 */
#pragma once

#include "capture/parts.h"

enum {
    BACKLOG_LIMIT = 8 << 20 /* bytes */
};

struct waiting_frame {
    struct sealed_frame frame;
    int64_t began; /* the time of the frame before it */
    enum part_value value;
    bool is_gap;
};

/* A zeroed one is empty. */
struct backlog {
    ARRAY(struct waiting_frame) frames;
    size_t bytes;
    enum write_result obstacle; /* WRITE_DONE if there is none */
    struct error cause;         /* of a full disk or a failure */
};

/* Takes the frame's bytes over. */
void backlog_add(struct backlog *backlog, struct sealed_frame frame, int64_t began,
                 bool has_failure);

/* Drops the frame that was added last. */
void backlog_drop_last(struct backlog *backlog, enum gap_cause cause);

/* Writes frames until none is left or there is an obstacle. Never waits. */
void backlog_write(struct backlog *backlog, struct parts *parts);

/* Drops frames to get within BACKLOG_LIMIT, and returns whether it had to. */
bool backlog_trim(struct backlog *backlog);

void backlog_free(struct backlog *backlog);
