/*
 * A run's records within one frame, as columns of varints. Each counter is stored as its change
 * since the ring's previous record, so a loop in the job becomes a repeat that deflate removes.
 */
#pragma once

#include "capture/value.h"
#include "model/event/event.h"

enum column {
    COLUMN_SITE,
    COLUMN_FLAGS,
    COLUMN_DEPTH,
    COLUMN_RING,
    COLUMN_SPANS, /* a tail and a head for each resource of a ring */
    COLUMN_TENSORMAP = COLUMN_SPANS + 2 * RING_RESOURCES,
    COLUMN_COUNT
};

enum {
    BLOCK_LIMIT = 1024, /* in a frame */
    BLOCK_STRIDE = 512, /* the most records that one call adds or reads */
};

/* What the next record is coded against. */
struct block_base {
    struct span spans[RING_LIMIT][RING_RESOURCES];
    uint32_t tensormap;
};

/* A zeroed one is empty. */
struct block_writer {
    ARRAY(uint8_t) columns[COLUMN_COUNT];
    struct block_base base;
    struct sites sites;
};

/* Adds to `*bytes` what the batch took. */
bool block_add(struct block_writer *block, const struct batch *batch, size_t *bytes,
               struct error *error);
void block_pack(const struct block_writer *block, struct buffer *out);
void block_writer_free(struct block_writer *block);

/* It points into the frame's payload. */
struct block_reader {
    struct {
        const uint8_t *next;
        const uint8_t *end;
    } columns[COLUMN_COUNT];
    struct block_base base;
    struct sites sites;
    ARRAY(uint16_t) site_numbers; /* in `sites`, by the block's own number */
};

/* Free the reader even if this fails. */
bool block_open(struct block_reader *block, const msgpack_object *map, struct error *error);
bool block_read(struct block_reader *block, struct record *records, size_t count,
                struct error *error);
void block_reader_free(struct block_reader *block);
