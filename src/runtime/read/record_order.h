/*
 * Puts a run's records in order, each once. A record is met first in a device buffer, or first in
 * the store; either way its position is its index in the store, which is right if the two differ.
 */
#pragma once

#include "model/event/event.h"
#include "runtime/layout/layout.h"

enum {
    SITE_CACHE_SLOTS = 64,
    SITE_FILE_LIMIT = 64,
};

struct cached_site {
    char file[SITE_FILE_LIMIT];
    uint64_t line;
    uint16_t site;
    bool filled;
};

/* A zeroed one is at the start of a run. */
struct record_order {
    uint64_t stored;            /* records taken from the store */
    ARRAY(struct record) ahead; /* those after them, taken from buffers and yet to be confirmed */
    ARRAY(struct record) fresh; /* not yet sent */
    int64_t sent;
    uint64_t fingerprint; /* of all that was sent or is fresh */
    bool root_closed;
    bool after_gap;
    bool heap_wrapped; /* a heap position has gone back, as it does in builds before mid-June */
    uint64_t heap_heads[RING_LIMIT];

    uint64_t doubted;   /* the store's position, plus one, that last held nonsense */
    int64_t unreadable; /* records left out as nonsense */
    int64_t misread;    /* records that the store later contradicted */

    struct sites sites;
    struct cached_site site_cache[SITE_CACHE_SLOTS];
};

/* The position after the last record that is known. */
static inline uint64_t record_order_end(const struct record_order *order)
{
    return order->stored + order->ahead.count;
}

/* The store's next elements. Nonsense stops it the first time, since the copy may have raced. */
void record_order_take_stored(struct record_order *order, const struct layout *layout,
                              const uint8_t *elements, size_t count);

/* Records of a buffer, from a position between `stored` and record_order_end(). */
void record_order_take_buffered(struct record_order *order, const struct layout *layout,
                                uint64_t position, const uint8_t *records, size_t count);

/* What is fresh, as a batch that is good until the next call of any function here. */
struct batch record_order_release(struct record_order *order);

void record_order_free(struct record_order *order);

/* Adds a record to a fingerprint. Sites are left out, since each reader numbers its own. */
uint64_t record_order_fingerprint(uint64_t fingerprint, const struct record *record);
