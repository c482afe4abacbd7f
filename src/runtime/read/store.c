#include "runtime/read/store.h"

#include "base/array.h"

enum {
    RECEIPT_LIMIT = 16,
    /* How far the vector can get ahead of a count that was read just before. */
    GROWTH_LIMIT = 64 * BUFFER_RECORDS,
};

static bool has_blocks(const struct store_layout *layout)
{
    return field_exists(layout->size);
}

static uint64_t store_address(const struct runner *runner, uint64_t epoch)
{
    const struct store_layout *layout = &runner->layout->store;
    for (uint32_t i = 0; i < layout->receipts.store.count && i < RECEIPT_LIMIT; i++) {
        uint64_t owner = 0;
        uint64_t open = 0;
        const struct field_request requests[] = {{field_at(layout->receipts.epoch, i), &owner},
                                                 {field_at(layout->receipts.open, i), &open}};
        if (remote_fields(&runner->remote, runner->address, requests, 2) && open && owner == epoch)
            return runner->address + field_at(layout->receipts.store, i).offset;
    }
    return runner->address + layout->place.offset;
}

static bool read_extent(struct store *store, const struct runner *runner)
{
    const struct store_layout *layout = &runner->layout->store;
    const struct field_request requests[] = {{layout->begin, &store->storage.tail},
                                             {layout->end, &store->storage.head},
                                             {layout->size, &store->count}};
    if (!remote_fields(&runner->remote, store->address, requests, COUNT_OF(requests)))
        return false;
    const int64_t length = counter_distance(store->storage.tail, store->storage.head);
    const uint64_t stride = has_blocks(layout) ? sizeof(uint64_t) : layout->element.whole.size;
    if (!figure_known(length) || (uint64_t)length % stride != 0)
        return false;
    const uint64_t slots = (uint64_t)length / stride;
    if (!has_blocks(layout)) {
        store->count = slots;
        return true;
    }
    /* Blocks are made one at a time, as they are needed. */
    const uint64_t full_blocks = store->count / layout->block_elements;
    return slots == full_blocks + 1 ||
           (slots == full_blocks && store->count % layout->block_elements == 0);
}

bool store_find(struct store *store, const struct runner *runner, uint64_t epoch)
{
    const struct layout *layout = runner->layout;
    *store = (struct store){.address = store_address(runner, epoch)};
    if (has_blocks(&layout->store))
        return read_extent(store, runner);

    /* The collector's count is a second witness, and is raised once the vector is settled. */
    uint64_t collected = 0;
    if (!remote_field(&runner->remote, runner->address, layout->scope_stats.collector.collected,
                      &collected) ||
        !read_extent(store, runner) || store->count - collected > GROWTH_LIMIT)
        return false;
    store->count = collected;
    return true;
}

/* Finds element `first`, and lowers `*count` to those that lie next to it. */
static uint64_t locate(const struct store *store, const struct runner *runner, uint64_t first,
                       size_t *count)
{
    const struct store_layout *layout = &runner->layout->store;
    if (!has_blocks(layout))
        return store->storage.tail + first * layout->element.whole.size;

    uint64_t block = 0;
    const uint64_t slot = store->storage.tail + first / layout->block_elements * sizeof block;
    const uint64_t within = first % layout->block_elements;
    if (*count > layout->block_elements - within)
        *count = layout->block_elements - within;
    return remote_read(&runner->remote, slot, &block, sizeof block) && block != 0
               ? block + within * layout->element.whole.size
               : 0;
}

static size_t copy_unmoved(const struct store *store, const struct runner *runner, uint64_t first,
                           uint8_t *out, size_t room)
{
    if (first >= store->count)
        return 0;
    size_t count = store->count - first < room ? store->count - first : room;
    const uint64_t address = locate(store, runner, first, &count);
    struct store after = *store;
    return remote_read(&runner->remote, address, out,
                       count * runner->layout->store.element.whole.size) &&
                   read_extent(&after, runner) && after.storage.tail == store->storage.tail &&
                   after.count >= store->count
               ? count
               : 0;
}

static uint64_t stamp_of(const struct store_layout *layout, const uint8_t *elements, size_t index)
{
    const size_t size = layout->element.whole.size;
    return field_get(elements + index * size, size, layout->element.epoch);
}

size_t store_copy(const struct store *store, const struct runner *runner, uint64_t epoch,
                  uint64_t first, uint8_t *out, size_t room)
{
    const struct store_layout *layout = &runner->layout->store;
    const size_t count = copy_unmoved(store, runner, first, out, room);
    if (field_exists(layout->element.epoch))
        for (size_t i = 0; i < count; i++)
            if (stamp_of(layout, out, i) != epoch)
                return i;
    return count;
}

uint64_t store_leftover_epoch(const struct runner *runner)
{
    struct store store;
    uint8_t element[ELEMENT_SIZE_LIMIT];
    if (!store_find(&store, runner, 0) || copy_unmoved(&store, runner, 0, element, 1) == 0)
        return 0;
    const uint64_t epoch = stamp_of(&runner->layout->store, element, 0);
    return epoch <= INT64_MAX ? epoch : 0;
}
