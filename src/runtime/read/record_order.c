#include "runtime/read/record_order.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    PHASE_BEGINS = 0,
    PHASE_ENDS = 1,
    /* Ours, beside enum record_flag: it takes a position and is never sent. */
    RECORD_LEFT_OUT = 0x80,
};

uint64_t record_order_fingerprint(uint64_t fingerprint, const struct record *record)
{
    uint64_t sum = (uint64_t)record->tensormap << 24 | (uint64_t)record->depth << 16 |
                   (uint64_t)record->ring << 8 | (record->flags & RECORD_END);
    for (size_t i = 0; i < RING_RESOURCES; i++)
        sum = (sum * 31 + record->spans[i].tail) * 31 + record->spans[i].head;
    return (fingerprint + sum + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

static bool find_site(struct record_order *order, const struct record_layout *layout,
                      const uint8_t *bytes, uint16_t *site)
{
    const char *file = (const char *)bytes + layout->file.offset;
    const size_t length = strnlen(file, layout->file.size < SITE_FILE_LIMIT ? layout->file.size
                                                                            : SITE_FILE_LIMIT - 1);
    const uint64_t line = field_get(bytes, layout->whole.size, layout->line);
    struct cached_site *cached = &order->site_cache[(line + length) % SITE_CACHE_SLOTS];
    if (!cached->filled || cached->line != line || cached->file[length] != '\0' ||
        memcmp(cached->file, file, length) != 0) {
        char name[SITE_FILE_LIMIT + 24];
        struct error unimportant;
        *cached = (struct cached_site){.line = line};
        memcpy(cached->file, file, length);
        snprintf(name, sizeof name, "%s:%" PRId64, cached->file, field_signed(layout->line, line));
        cached->filled = length > 0 && sites_intern(&order->sites, name, strlen(name),
                                                    &cached->site, &unimportant);
    }
    *site = cached->site;
    return cached->filled;
}

/* False for nonsense. A phase that a later runtime adds is no nonsense, but it is left out. */
static bool decode(struct record_order *order, const struct record_layout *layout,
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
    if (!find_site(order, layout, bytes, &record->site))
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

static void append(struct record_order *order, struct record record)
{
    ARRAY_PUSH(&order->ahead, record);
    if (record.flags & RECORD_LEFT_OUT)
        return;
    order->fingerprint = record_order_fingerprint(order->fingerprint, &record);
    order->root_closed = record.depth == 0 && (record.flags & RECORD_END);
    const struct span heap = record.spans[RESOURCE_HEAP];
    order->heap_wrapped |= heap.head < heap.tail || heap.head < order->heap_heads[record.ring];
    order->heap_heads[record.ring] = heap.head;
    if (order->after_gap)
        record.flags |= RECORD_AFTER_GAP;
    order->after_gap = false;
    ARRAY_PUSH(&order->fresh, record);
}

/* False if another record is known at that position. */
static bool place(struct record_order *order, uint64_t position, const struct record *record)
{
    const size_t at = position - order->stored;
    while (at < order->ahead.count) {
        if (record_equal(&order->ahead.items[at], record))
            return true;
        if (position % BUFFER_RECORDS != 0)
            return false;
        /* A buffer that we had read from was dropped, and the next one took its place. */
        const size_t known = order->ahead.count - at;
        ARRAY_REMOVE(&order->ahead, at, known < BUFFER_RECORDS ? known : BUFFER_RECORDS);
        order->after_gap |= known <= BUFFER_RECORDS;
    }
    append(order, *record);
    return true;
}

void record_order_take_stored(struct record_order *order, const struct layout *layout,
                              const uint8_t *elements, size_t count)
{
    const uint8_t *bytes = elements + layout->store.element.record.offset;
    size_t taken = 0;
    for (; taken < count; taken++, bytes += layout->store.element.whole.size) {
        const uint64_t position = order->stored + taken;
        struct record record;
        if (!decode(order, &layout->record, bytes, &record)) {
            if (order->doubted != order->stored + 1) {
                order->doubted = position + 1;
                break;
            }
            order->unreadable++;
        }
        if (!place(order, position, &record))
            order->misread++;
    }
    ARRAY_REMOVE(&order->ahead, 0, taken);
    order->stored += taken;
}

void record_order_take_buffered(struct record_order *order, const struct layout *layout,
                                uint64_t position, const uint8_t *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct record record;
        if (!decode(order, &layout->record, records + i * layout->record.whole.size, &record) ||
            !place(order, position + i, &record))
            return;
    }
}

struct batch record_order_release(struct record_order *order)
{
    const struct batch batch = {order->sent, order->fresh.items, order->fresh.count, &order->sites};
    order->sent += (int64_t)batch.count;
    order->fresh.count = 0;
    return batch;
}

void record_order_free(struct record_order *order)
{
    ARRAY_FREE(&order->ahead);
    ARRAY_FREE(&order->fresh);
    sites_free(&order->sites);
}
