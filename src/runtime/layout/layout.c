#include "runtime/layout/layout.h"

#include <string.h>

#include "runtime/layout/lookup.h"

enum {
    BLOCK_BYTES = 65536
};

/* Leaves a part whole or all zeros. */
static void settle_parts(struct layout *layout, const struct lookup *lookups)
{
    bool some[PART_COUNT] = {false};
    bool lacks[PART_COUNT] = {false};
    for (size_t i = 0; i < NAME_COUNT; i++) {
        some[NAMES[i].part] |= lookups[i].found || lookups[i].misshapen;
        lacks[NAMES[i].part] |= !lookups[i].found;
    }
    for (enum part part = 0; part < PART_COUNT; part++)
        layout->parts[part] = !some[part]   ? PRESENT_NOT_AT_ALL
                              : lacks[part] ? PRESENT_IN_PART
                                            : PRESENT_WHOLE;
    for (size_t i = 0; i < NAME_COUNT; i++)
        if (lacks[NAMES[i].part])
            lookup_clear(&NAMES[i], layout);
}

static void require(struct lookup *lookups, const char *key, bool condition)
{
    struct lookup *lookup = &lookups[name_find(key, strlen(key)) - NAMES];
    lookup->misshapen |= lookup->found && !condition;
    lookup->found &= condition;
}

static bool region_fits(const struct transport_layout *transport)
{
    const uint32_t queues = transport->header.queue_heads.count;
    return !field_exists(transport->header.whole) ||
           (transport->header.whole.size + transport->state.whole.size <= REGION_SIZE_LIMIT &&
            queues > 0 && transport->header.queued_buffer.count >= queues);
}

/* An element is a record or holds one, and only a store of blocks has a count of its own. */
static bool store_fits(const struct store_layout *store, uint32_t record_size)
{
    const struct field element = store->element.whole;
    const struct field record =
        field_exists(store->element.record) ? store->element.record : element;
    return !field_exists(element) ||
           (element.size <= ELEMENT_SIZE_LIMIT && record.size == record_size &&
            field_exists(store->list.begin) &&
            store->list.stride == (field_exists(store->size) ? sizeof(uint64_t) : element.size));
}

/* Names can be right and still describe something that the readers would get wrong. */
static void check_shapes(const struct layout *layout, struct lookup *lookups)
{
    const uint32_t record_size = layout->record.whole.size;
    const struct field records = layout->scope_stats.buffer.records;
    require(lookups, "scope_stats.header", region_fits(&layout->scope_stats));
    require(lookups, "dep_gen.header", region_fits(&layout->dep_gen));
    require(lookups, "context.rank_owner", layout->context.rank_owner.size <= RANK_OWNER_LIMIT);
    require(lookups, "results.region", layout->results.in_slot.size == layout->results.whole.size);
    if (record_size == 0)
        return;
    require(lookups, "element", store_fits(&layout->store, record_size));
    require(lookups, "scope_stats.buffer.records",
            !field_exists(records) || records.size == record_size);
}

struct lookup *layout_read(struct layout *layout, enum library_kind kind, struct debug_info *info,
                           const extra_names *extra)
{
    struct lookup *lookups = memory_new(NAME_COUNT, sizeof *lookups);
    memset(layout, 0, sizeof *layout);
    for (const struct name *name = NAMES; name < NAMES + NAME_COUNT; name++)
        if (part_library(name->part) == kind)
            lookup_name(lookups, name, info, extra, layout);
    settle_parts(layout, lookups);
    check_shapes(layout, lookups);
    settle_parts(layout, lookups);
    capabilities_decide(layout->can, layout->parts);

    layout->is_before_dep_pool = layout->parts[PART_DEP_POOL] == PRESENT_NOT_AT_ALL &&
                                 layout->parts[PART_DEP_POOL_CAPACITY] == PRESENT_NOT_AT_ALL;

    /* Buffers and elements are stamped with an epoch, which the run's number need not equal. */
    if (!layout_has(layout, PART_EPOCH))
        layout->scope_stats.buffer.epoch = layout->dep_gen.buffer.epoch =
            layout->store.element.epoch = (struct field){0};

    /* The compiler may leave the constant out; it is as many elements as fit in a block. */
    struct store_layout *store = &layout->store;
    if (store->block_elements == 0 && field_exists(store->element.whole))
        store->block_elements = BLOCK_BYTES / store->element.whole.size;
    return lookups;
}
