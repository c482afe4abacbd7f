/*
 * What a frame says about itself, in its first event. From the stamps alone a reader finds a time
 * in a long capture, and a recorder knows its own parts and which of them hold a failure.
 */
#pragma once

#include "capture/value.h"
#include "model/event/gap.h"

struct stamp {
    uint64_t recording; /* the same in all its parts; 0 in version 1.0 */
    int64_t time;       /* when the frame was ended; UNKNOWN unless it was recorded live */
    int64_t start;      /* the frame to read from, to have every open run whole */
    int64_t failure;    /* when the earliest failed run in this part began, or UNKNOWN for none */
    struct gap gap;     /* just before this frame */
};

#define NO_STAMP                                                                                   \
    ((struct stamp){.time = UNKNOWN,                                                               \
                    .start = UNKNOWN,                                                              \
                    .failure = UNKNOWN,                                                            \
                    .gap = {GAP_NONE, UNKNOWN, UNKNOWN}})

void stamp_pack(struct buffer *out, const struct stamp *stamp);

/* NO_STAMP if the payload has none. */
struct stamp stamp_of_payload(const char *payload, size_t length);

/* A stamp and a warning spell a gap alike. Its cause is GAP_NONE if the map has none. */
void stamp_put_gap(struct map *map, const struct gap *gap);
struct gap stamp_get_gap(const msgpack_object *map);
