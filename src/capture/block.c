#include "capture/block.h"

#include <string.h>

#include "base/varint.h"

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {
    "site",      "flags",     "depth",    "ring",     "task_tail", "task_head",
    "heap_tail", "heap_head", "dep_tail", "dep_head", "tensormap",
};

enum {
    KNOWN_FLAGS = RECORD_END | RECORD_NO_DEP_POOL | RECORD_AFTER_GAP,
    SITE_CACHE_SLOTS = 64,
};

_Static_assert(RECORD_END == 1 && RECORD_NO_DEP_POOL == 2 && RECORD_AFTER_GAP == 4,
               "captures store the flags as these bits");

/* Spares a look-up by name for nearly every record of a batch. */
struct site_slot {
    bool filled;
    uint16_t in_batch;
    uint16_t in_block;
};

static bool number_site(struct block_writer *block, const struct batch *batch, uint16_t site,
                        struct site_slot *slot, size_t *bytes, struct error *error)
{
    if (slot->filled && slot->in_batch == site)
        return true;
    const char *const name = sites_name(batch->sites, site);
    const size_t length = strlen(name);
    const size_t known = block->sites.names.count;
    *slot = (struct site_slot){.filled = true, .in_batch = site};
    if (!sites_intern(&block->sites, name, length, &slot->in_block, error))
        return false;
    if (block->sites.names.count > known)
        *bytes += length + 1;
    return true;
}

static void put(uint8_t **column, uint64_t value)
{
    *column = varint_put(*column, value);
}

static void put_record(uint8_t *out[COLUMN_COUNT], struct block_base *base,
                       const struct record *record, uint16_t site)
{
    put(&out[COLUMN_SITE], site);
    put(&out[COLUMN_FLAGS], record->flags & KNOWN_FLAGS);
    put(&out[COLUMN_DEPTH], record->depth);
    put(&out[COLUMN_RING], record->ring);
    for (int resource = 0; resource < RING_RESOURCES; resource++) {
        struct span *const before = &base->spans[record->ring][resource];
        const struct span now = record->spans[resource];
        put(&out[COLUMN_SPANS + 2 * resource], zigzag_encode(now.tail - before->tail));
        put(&out[COLUMN_SPANS + 2 * resource + 1], zigzag_encode(now.head - before->head));
        *before = now;
    }
    put(&out[COLUMN_TENSORMAP], zigzag_encode((uint64_t)record->tensormap - base->tensormap));
    base->tensormap = record->tensormap;
}

bool block_add(struct block_writer *block, const struct batch *batch, size_t *bytes,
               struct error *error)
{
    uint8_t *out[COLUMN_COUNT];
    for (int c = 0; c < COLUMN_COUNT; c++) {
        ARRAY_RESERVE(&block->columns[c],
                      block->columns[c].count + batch->count * VARINT_MAX_BYTES);
        out[c] = block->columns[c].items + block->columns[c].count;
    }
    struct site_slot cache[SITE_CACHE_SLOTS] = {0};
    for (size_t i = 0; i < batch->count; i++) {
        const struct record *const record = &batch->records[i];
        struct site_slot *const slot = &cache[record->site % SITE_CACHE_SLOTS];
        if (!number_site(block, batch, record->site, slot, bytes, error))
            return false;
        put_record(out, &block->base, record, slot->in_block);
    }
    for (int c = 0; c < COLUMN_COUNT; c++) {
        const size_t length = (size_t)(out[c] - block->columns[c].items);
        *bytes += length - block->columns[c].count;
        block->columns[c].count = length;
    }
    return true;
}

void block_pack(const struct block_writer *block, struct buffer *out)
{
    const size_t site_count = block->sites.names.count;
    msgpack_object *const names = memory_new(site_count, sizeof *names);
    for (size_t i = 0; i < site_count; i++)
        names[i] = value_of_text(block->sites.names.items[i]);

    struct map map = {0};
    map_put(&map, "event", value_of_text("block"));
    map_put(&map, "sites", value_of_list(names, site_count));
    for (int c = 0; c < COLUMN_COUNT; c++)
        map_put(&map, COLUMN_NAMES[c],
                value_of_bytes(block->columns[c].items, block->columns[c].count));
    value_pack(out, value_of_map(&map));
    free(names);
}

void block_writer_free(struct block_writer *block)
{
    for (int c = 0; c < COLUMN_COUNT; c++)
        ARRAY_FREE(&block->columns[c]);
    sites_free(&block->sites);
}

bool block_open(struct block_reader *block, const msgpack_object *map, struct error *error)
{
    *block = (struct block_reader){0};
    for (int c = 0; c < COLUMN_COUNT; c++) {
        const msgpack_object_str bytes = value_bytes(value_member(map, COLUMN_NAMES[c]));
        block->columns[c].next = (const uint8_t *)bytes.ptr;
        block->columns[c].end = block->columns[c].next + bytes.size;
    }
    const msgpack_object *const names = value_member(map, "sites");
    for (size_t i = 0; i < value_count(names); i++) {
        const msgpack_object_str name = value_bytes(value_item(names, i));
        uint16_t site = 0;
        if (!sites_intern(&block->sites, name.ptr, name.size, &site, error))
            return false;
        ARRAY_PUSH(&block->site_numbers, site);
    }
    return true;
}

static bool read_column(struct block_reader *block, int column, uint64_t *values, size_t count)
{
    const uint8_t *next = block->columns[column].next;
    const uint8_t *const end = block->columns[column].end;
    for (size_t i = 0; i < count; i++) {
        if (next < end && *next < 0x80)
            values[i] = *next++;
        else if (!varint_get(&next, end, &values[i]))
            return false;
    }
    block->columns[column].next = next;
    return true;
}

static bool check_record(const struct block_reader *block, uint64_t site, uint64_t depth,
                         uint64_t ring, struct error *error)
{
    if (site >= block->site_numbers.count)
        return error_set(error, "a record's site is not in its block");
    if (depth > DEPTH_LIMIT)
        return error_set(error, "a record's depth is past the limit of %d", DEPTH_LIMIT);
    if (ring >= RING_LIMIT)
        return error_set(error, "a record's ring is past the limit of %d rings", RING_LIMIT);
    return true;
}

bool block_read(struct block_reader *block, struct record *records, size_t count,
                struct error *error)
{
    uint64_t values[COLUMN_COUNT][BLOCK_STRIDE];
    for (int c = 0; c < COLUMN_COUNT; c++)
        if (!read_column(block, c, values[c], count))
            return error_set(error, "a block's column \"%s\" is too short", COLUMN_NAMES[c]);

    for (size_t i = 0; i < count; i++) {
        const uint64_t ring = values[COLUMN_RING][i];
        if (!check_record(block, values[COLUMN_SITE][i], values[COLUMN_DEPTH][i], ring, error))
            return false;
        struct record *const record = &records[i];
        for (int resource = 0; resource < RING_RESOURCES; resource++) {
            struct span *const span = &block->base.spans[ring][resource];
            span->tail += zigzag_decode(values[COLUMN_SPANS + 2 * resource][i]);
            span->head += zigzag_decode(values[COLUMN_SPANS + 2 * resource + 1][i]);
            record->spans[resource] = *span;
        }
        block->base.tensormap += (uint32_t)zigzag_decode(values[COLUMN_TENSORMAP][i]);
        record->tensormap = block->base.tensormap;
        record->site = block->site_numbers.items[values[COLUMN_SITE][i]];
        record->depth = (uint8_t)values[COLUMN_DEPTH][i];
        record->ring = (uint8_t)ring;
        record->flags = values[COLUMN_FLAGS][i] & KNOWN_FLAGS;
    }
    return true;
}

void block_reader_free(struct block_reader *block)
{
    sites_free(&block->sites);
    ARRAY_FREE(&block->site_numbers);
}
