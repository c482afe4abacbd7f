/* How history packs records and checkpoints. For memory only: captures have their own format. */
#pragma once

#include "base/buffer.h"
#include "base/varint.h"
#include "model/run/run_totals.h"

struct unpacker {
    const uint8_t *at;
    const uint8_t *end;
};

static inline struct unpacker unpacker_of(const struct buffer *packed)
{
    const uint8_t *const bytes =
        (const uint8_t *)buffer_text(packed); /* never NULL, even if empty */
    return (struct unpacker){bytes, bytes + packed->length};
}

/* A record is kept as what differs from the totals just before it. */
void pack_record(struct buffer *out, const struct run_totals *before, const struct record *record);
void unpack_record(struct unpacker *in, const struct run_totals *before, struct record *record);

/* Totals are kept as the words that differ from earlier totals, which unpacking updates. */
void pack_totals(struct buffer *out, const struct run_totals *earlier,
                 const struct run_totals *totals);
void unpack_totals(struct unpacker *in, struct run_totals *totals);
