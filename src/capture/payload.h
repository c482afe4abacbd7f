/* The payload of the frame that is being written: its blocks, then its events in order. */
#pragma once

#include "capture/block.h"

/* An event in the payload, by which a later one can replace it. 0 is none. */
typedef size_t payload_ticket;

struct payload_piece {
    size_t end; /* in `events` */
    bool withdrawn;
};

struct payload_block {
    uint64_t source;
    uint64_t run;
    struct block_writer writer;
};

/* A zeroed one is empty. */
struct payload {
    struct buffer events;
    ARRAY(struct payload_piece) pieces;
    ARRAY(struct payload_block) blocks;
    size_t bytes; /* roughly, leaving context out */

    /* Batches that follow on from each other, at one time, become one event. */
    struct {
        struct feed_event event;
        size_t block;
        int64_t first;
        int64_t count;
    } records;
};

/* Anything but records. */
payload_ticket payload_add(struct payload *payload, const struct feed_event *event);
void payload_withdraw(struct payload *payload, payload_ticket ticket);

/* At most BLOCK_STRIDE records. */
bool payload_add_records(struct payload *payload, const struct feed_event *event,
                         struct error *error);

/* Repeats earlier events, already packed, for a reader that missed them. Some may be empty. */
void payload_add_context(struct payload *payload, const struct buffer *events, size_t count);
void payload_add_stop(struct payload *payload, bool continues);

/* Appends the whole payload to `out`, and empties it. */
void payload_finish(struct payload *payload, struct buffer *out);
void payload_free(struct payload *payload);
