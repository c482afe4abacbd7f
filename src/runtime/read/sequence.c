#include "runtime/read/sequence.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    PHASE_BEGINS = 0,
    PHASE_ENDS = 1,
    /* Ours, beside enum record_flag: it takes a position and is never sent. */
    RECORD_LEFT_OUT = 0x80,
};

uint64_t sequence_fingerprint(uint64_t fingerprint, const struct record *record)
{
    uint64_t sum = (uint64_t)record->tensormap << 24 | (uint64_t)record->depth << 16 |
                   (uint64_t)record->ring << 8 | (record->flags & RECORD_END);
    for (size_t i = 0; i < RING_RESOURCES; i++)
        sum = (sum * 31 + record->spans[i].tail) * 31 + record->spans[i].head;
    return (fingerprint + sum + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

static bool find_site(struct sequence *sequence, const struct record_layout *layout,
                      const uint8_t *bytes, uint16_t *site)
{
    const char *file = (const char *)bytes + layout->file.offset;
    const size_t length = strnlen(file, layout->file.size < SITE_FILE_LIMIT ? layout->file.size
                                                                            : SITE_FILE_LIMIT - 1);
    const uint64_t line = field_get(bytes, layout->whole.size, layout->line);
    struct cached_site *cached = &sequence->site_cache[(line + length) % SITE_CACHE_SLOTS];
    if (!cached->filled || cached->line != line || cached->file[length] != '\0' ||
        memcmp(cached->file, file, length) != 0) {
        char name[SITE_FILE_LIMIT + 24];
        struct error unimportant;
        *cached = (struct cached_site){.line = line};
        memcpy(cached->file, file, length);
        snprintf(name, sizeof name, "%s:%" PRId64, cached->file, field_signed(layout->line, line));
        cached->filled = length > 0 && sites_intern(&sequence->sites, name, strlen(name),
                                                    &cached->site, &unimportant);
    }
    *site = cached->site;
    return cached->filled;
}

/* False for nonsense. A phase that a later runtime adds is no nonsense, but it is left out. */
static bool decode(struct sequence *sequence, const struct record_layout *layout,
                   const uint8_t *bytes, struct record *record)
{
    const size_t size = layout->whole.size;
    const uint64_t phase = field_get(bytes, size, layout->phase);
    const uint64_t depth = field_get(bytes, size, layout->depth);
    const uint64_t ring = field_get(bytes, size, layout->ring);
    *record = (struct record){.flags = RECORD_LEFT_OUT};
    if (depth > DEPTH_LIMIT || ring >= RING_LIMIT)
        return false;
    if (phase != PHASE_BEGINS && phase != PHASE_ENDS)
        return true;
    if (!find_site(sequence, layout, bytes, &record->site))
        return false;

    for (size_t i = 0; i < RING_RESOURCES; i++)
        record->spans[i] = (struct span){field_get(bytes, size, layout->tails[i]),
                                         field_get(bytes, size, layout->heads[i])};
    record->tensormap = (uint32_t)field_get(bytes, size, layout->tensormap);
    record->depth = (uint8_t)depth;
    record->ring = (uint8_t)ring;
    record->flags = phase == PHASE_ENDS ? RECORD_END : 0;
    if (!field_exists(layout->heads[RESOURCE_DEP_POOL]))
        record->flags |= RECORD_NO_DEP_POOL;
    return true;
}

static void append(struct sequence *sequence, struct record record)
{
    ARRAY_PUSH(&sequence->ahead, record);
    if (record.flags & RECORD_LEFT_OUT)
        return;
    sequence->fingerprint = sequence_fingerprint(sequence->fingerprint, &record);
    sequence->root_closed = record.depth == 0 && (record.flags & RECORD_END);
    if (sequence->after_gap)
        record.flags |= RECORD_AFTER_GAP;
    sequence->after_gap = false;
    ARRAY_PUSH(&sequence->fresh, record);
}

/* False if another record is known at that position. */
static bool place(struct sequence *sequence, uint64_t position, const struct record *record)
{
    const size_t at = position - sequence->stored;
    while (at < sequence->ahead.count) {
        if (record_equal(&sequence->ahead.items[at], record))
            return true;
        if (position % BUFFER_RECORDS != 0)
            return false;
        /* A buffer that we had read from was dropped, and the next one took its place. */
        const size_t known = sequence->ahead.count - at;
        ARRAY_REMOVE(&sequence->ahead, at, known < BUFFER_RECORDS ? known : BUFFER_RECORDS);
        sequence->after_gap |= known <= BUFFER_RECORDS;
    }
    append(sequence, *record);
    return true;
}

void sequence_take_stored(struct sequence *sequence, const struct layout *layout,
                          const uint8_t *elements, size_t count)
{
    const uint8_t *bytes = elements + layout->store.element.record.offset;
    size_t taken = 0;
    for (; taken < count; taken++, bytes += layout->store.element.whole.size) {
        const uint64_t position = sequence->stored + taken;
        struct record record;
        if (!decode(sequence, &layout->record, bytes, &record)) {
            if (sequence->doubted != sequence->stored + 1) {
                sequence->doubted = position + 1;
                break;
            }
            sequence->unreadable++;
        }
        if (!place(sequence, position, &record))
            sequence->misread++;
    }
    ARRAY_REMOVE(&sequence->ahead, 0, taken);
    sequence->stored += taken;
}

void sequence_take_buffered(struct sequence *sequence, const struct layout *layout,
                            uint64_t position, const uint8_t *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct record record;
        if (!decode(sequence, &layout->record, records + i * layout->record.whole.size, &record) ||
            !place(sequence, position + i, &record))
            return;
    }
}

struct batch sequence_release(struct sequence *sequence)
{
    const struct batch batch = {sequence->sent, sequence->fresh.items, sequence->fresh.count,
                                &sequence->sites};
    sequence->sent += (int64_t)batch.count;
    sequence->fresh.count = 0;
    return batch;
}

void sequence_free(struct sequence *sequence)
{
    ARRAY_FREE(&sequence->ahead);
    ARRAY_FREE(&sequence->fresh);
    sites_free(&sequence->sites);
}
