#include "profile/pool.h"

#include <string.h>

#include "base/hash.h"

enum {
    FIRST_SLOT_COUNT = 64,
    ENTRY_OVERHEAD = 16, /* its end and its share of the slots */
};

static size_t start_of(const struct pool *pool, uint32_t entry)
{
    return entry == 0 ? 0 : pool->ends.items[entry - 1];
}

const char *pool_text(const struct pool *pool, uint32_t entry)
{
    return entry == POOL_NONE ? "" : pool->bytes.bytes + start_of(pool, entry);
}

size_t pool_length(const struct pool *pool, uint32_t entry)
{
    return entry == POOL_NONE ? 0 : pool->ends.items[entry] - start_of(pool, entry) - 1;
}

/* The slot that holds these bytes, or the free one where they belong. */
static uint32_t *find_slot(const struct pool *pool, const char *bytes, size_t length)
{
    for (uint64_t probe = hash_bytes(HASH_START, bytes, length);; probe++) {
        uint32_t *const slot = &pool->slots[probe & (pool->slot_count - 1)];
        if (*slot == POOL_NONE || (pool_length(pool, *slot) == length &&
                                   memcmp(pool_text(pool, *slot), bytes, length) == 0))
            return slot;
    }
}

static void grow_slots(struct pool *pool)
{
    pool->slot_count = pool->slot_count ? 2 * pool->slot_count : FIRST_SLOT_COUNT;
    pool->slots = memory_resize(pool->slots, pool->slot_count, sizeof *pool->slots);
    memset(pool->slots, 0xff, pool->slot_count * sizeof *pool->slots);
    for (uint32_t entry = 0; entry < pool->ends.count; entry++)
        *find_slot(pool, pool_text(pool, entry), pool_length(pool, entry)) = entry;
}

uint32_t pool_add(struct pool *pool, const char *bytes, size_t length, uint32_t budget)
{
    if (2 * pool->ends.count >= pool->slot_count)
        grow_slots(pool);
    uint32_t *const slot = find_slot(pool, bytes, length);
    const size_t cost = pool->bytes.length + length + ENTRY_OVERHEAD * (pool->ends.count + 1);
    if (*slot == POOL_NONE && cost <= budget) {
        *slot = (uint32_t)pool->ends.count;
        buffer_add(&pool->bytes, bytes, length);
        buffer_add(&pool->bytes, "", 1);
        ARRAY_PUSH(&pool->ends, (uint32_t)pool->bytes.length);
    }
    return *slot;
}

void pool_free(struct pool *pool)
{
    buffer_free(&pool->bytes);
    ARRAY_FREE(&pool->ends);
    free(pool->slots);
    *pool = (struct pool){0};
}
