#include "profile/catalog.h"

#include <string.h>

#include "base/hash.h"

enum {
    FIRST_SLOT_COUNT = 64,
    ENTRY_OVERHEAD = 16, /* its end and its share of the slots */
};

static size_t start_of(const struct catalog *catalog, uint32_t entry)
{
    return entry == 0 ? 0 : catalog->ends.items[entry - 1];
}

const char *catalog_text(const struct catalog *catalog, uint32_t entry)
{
    return entry == CATALOG_NONE ? "" : catalog->bytes.bytes + start_of(catalog, entry);
}

size_t catalog_length(const struct catalog *catalog, uint32_t entry)
{
    return entry == CATALOG_NONE ? 0 : catalog->ends.items[entry] - start_of(catalog, entry) - 1;
}

/* The slot that holds these bytes, or the free one where they belong. */
static uint32_t *find_slot(const struct catalog *catalog, const char *bytes, size_t length)
{
    for (uint64_t probe = hash_bytes(HASH_START, bytes, length);; probe++) {
        uint32_t *const slot = &catalog->slots[probe & (catalog->slot_count - 1)];
        if (*slot == CATALOG_NONE || (catalog_length(catalog, *slot) == length &&
                                      memcmp(catalog_text(catalog, *slot), bytes, length) == 0))
            return slot;
    }
}

static void grow_slots(struct catalog *catalog)
{
    catalog->slot_count = catalog->slot_count ? 2 * catalog->slot_count : FIRST_SLOT_COUNT;
    catalog->slots = memory_resize(catalog->slots, catalog->slot_count, sizeof *catalog->slots);
    memset(catalog->slots, 0xff, catalog->slot_count * sizeof *catalog->slots);
    /* The entries all differ, so skip comparing them: with millions, the screen would freeze. */
    const size_t mask = catalog->slot_count - 1;
    for (uint32_t entry = 0; entry < catalog->ends.count; entry++) {
        uint64_t probe =
            hash_bytes(HASH_START, catalog_text(catalog, entry), catalog_length(catalog, entry));
        while (catalog->slots[probe & mask] != CATALOG_NONE)
            probe++;
        catalog->slots[probe & mask] = entry;
    }
}

uint32_t catalog_add(struct catalog *catalog, const char *bytes, size_t length, uint32_t budget)
{
    if (2 * catalog->ends.count >= catalog->slot_count)
        grow_slots(catalog);
    uint32_t *const slot = find_slot(catalog, bytes, length);
    const size_t cost = catalog->bytes.length + length + ENTRY_OVERHEAD * (catalog->ends.count + 1);
    if (*slot == CATALOG_NONE && cost <= budget) {
        *slot = (uint32_t)catalog->ends.count;
        buffer_add(&catalog->bytes, bytes, length);
        buffer_add(&catalog->bytes, "", 1);
        ARRAY_PUSH(&catalog->ends, (uint32_t)catalog->bytes.length);
    }
    return *slot;
}

void catalog_free(struct catalog *catalog)
{
    buffer_free(&catalog->bytes);
    ARRAY_FREE(&catalog->ends);
    free(catalog->slots);
    *catalog = (struct catalog){0};
}
