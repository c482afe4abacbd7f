#include "model/run/packing.h"

#include <string.h>

enum {
    COUNTERS = 2 * RING_RESOURCES + 1,
    UNUSUAL = 1 << COUNTERS, /* in the mask of changed counters: the ring and flags follow */
    TOTALS_WORDS = sizeof(struct run_totals) / sizeof(uint64_t),
};

static uint64_t next_number(struct unpacker *in)
{
    uint64_t number = 0;
    varint_get(&in->at, in->end, &number);
    return number;
}

static uint8_t usual_ring(uint8_t depth)
{
    return depth < RUNTIME_RINGS ? depth : RUNTIME_RINGS - 1;
}

static void previous_counters(const struct run_totals *totals, int ring,
                              uint64_t counters[COUNTERS])
{
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        const struct span span = totals_pool(totals, (struct pool){resource, ring})->span;
        *counters++ = span.tail;
        *counters++ = span.head;
    }
    *counters = totals->last.tensormap;
}

void pack_record(struct buffer *out, const struct run_totals *before, const struct record *record)
{
    uint8_t bytes[(COUNTERS + 2) * VARINT_MAX_BYTES];
    uint8_t *at = bytes + 1;
    bytes[0] = 0;
    *at++ = (uint8_t)(record->depth << 1 | (record->flags & RECORD_END));
    at = varint_put(at, record->site);
    if (record->ring != usual_ring(record->depth) || (record->flags & ~RECORD_END)) {
        bytes[0] = UNUSUAL;
        *at++ = (uint8_t)(record->flags << 4 | record->ring);
    }

    uint64_t previous[COUNTERS];
    uint64_t counters[COUNTERS];
    previous_counters(before, record->ring, previous);
    memcpy(counters, record->spans, sizeof record->spans);
    counters[COUNTERS - 1] = record->tensormap;
    for (unsigned i = 0; i < COUNTERS; i++) {
        if (counters[i] != previous[i]) {
            bytes[0] |= (uint8_t)(1U << i);
            at = varint_put(at, zigzag_encode(counters[i] - previous[i]));
        }
    }
    buffer_add(out, bytes, (size_t)(at - bytes));
}

void unpack_record(struct unpacker *in, const struct run_totals *before, struct record *record)
{
    const uint8_t mask = *in->at++;
    record->flags = *in->at & RECORD_END;
    record->depth = *in->at++ >> 1;
    record->site = (uint16_t)next_number(in);
    record->ring = usual_ring(record->depth);
    if (mask & UNUSUAL) {
        record->ring = *in->at & 0x0f;
        record->flags = *in->at++ >> 4;
    }

    uint64_t counters[COUNTERS];
    previous_counters(before, record->ring, counters);
    for (unsigned i = 0; i < COUNTERS; i++)
        if (mask & 1U << i)
            counters[i] += zigzag_decode(next_number(in));
    memcpy(record->spans, counters, sizeof record->spans);
    record->tensormap = (uint32_t)counters[COUNTERS - 1];
}

static uint64_t word_at(const struct run_totals *totals, size_t index)
{
    uint64_t word = 0;
    memcpy(&word, (const char *)totals + index * sizeof word, sizeof word);
    return word;
}

/* Pairs of (distance to the next changed word, its difference), then a distance of 0. */
void pack_totals(struct buffer *out, const struct run_totals *earlier,
                 const struct run_totals *totals)
{
    size_t done = 0;
    for (size_t i = 0; i < TOTALS_WORDS; i++) {
        const uint64_t difference = word_at(totals, i) - word_at(earlier, i);
        if (difference == 0)
            continue;
        uint8_t bytes[2 * VARINT_MAX_BYTES];
        const uint8_t *end = varint_put(varint_put(bytes, i + 1 - done), zigzag_encode(difference));
        buffer_add(out, bytes, (size_t)(end - bytes));
        done = i + 1;
    }
    buffer_add(out, "", 1);
}

void unpack_totals(struct unpacker *in, struct run_totals *totals)
{
    size_t done = 0;
    for (uint64_t distance = next_number(in); distance; distance = next_number(in)) {
        done += distance;
        const uint64_t word = word_at(totals, done - 1) + zigzag_decode(next_number(in));
        memcpy((char *)totals + (done - 1) * sizeof word, &word, sizeof word);
    }
}
