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

/* The address of this run's receipt's store, or 0 if the run has no receipt. */
static uint64_t find_receipt(const struct runner *runner, uint64_t epoch)
{
    const struct store_layout *layout = &runner->layout->store;
    struct remote_list receipts;
    remote_list(&runner->remote, runner->address, &layout->receipts.list, &receipts);
    for (uint64_t i = 0; i < receipts.count && i < RECEIPT_LIMIT; i++) {
        const uint64_t receipt = receipts.first + i * layout->receipts.list.stride;
        uint64_t owner = 0;
        uint64_t open = 0;
        const struct field_request requests[] = {{layout->receipts.epoch, &owner},
                                                 {layout->receipts.open, &open}};
        if (remote_fields(&runner->remote, receipt, requests, 2) && open && owner == epoch)
            return receipt + layout->receipts.store.offset;
    }
    return 0;
}

static bool read_extent(struct store *store, const struct runner *runner)
{
    const struct store_layout *layout = &runner->layout->store;
    /* The fields count from the runner, and a receipt's store has the same type as the runner's. */
    const uint64_t origin = store->address - layout->whole.offset;
    const struct field_request requests[] = {{layout->list.begin, &store->storage.tail},
                                             {layout->list.end, &store->storage.head},
                                             {layout->size, &store->count}};
    if (!remote_fields(&runner->remote, origin, requests, COUNT_OF(requests)))
        return false;
    const int64_t length = counter_distance(store->storage.tail, store->storage.head);
    if (!figure_known(length) || (uint64_t)length % layout->list.stride != 0)
        return false;
    const uint64_t slots = (uint64_t)length / layout->list.stride;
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
    if (!layout->can[CAN_RECORD_STORE])
        return false;
    const uint64_t receipt = find_receipt(runner, epoch);
    *store =
        (struct store){.address = receipt ? receipt : runner->address + layout->store.whole.offset};
    uint64_t collected = 0;
    if (!remote_field(&runner->remote, runner->address, layout->scope_stats.collector.collected,
                      &collected) ||
        !read_extent(store, runner))
        return false;
    /* Records that were collected and are not here have gone to receipts that we can't find. */
    if (has_blocks(&layout->store))
        return receipt || store->count > 0 || collected == 0;

    /* The collector's count confirms the vector's, and is raised once the vector is settled. */
    if (store->count - collected > GROWTH_LIMIT)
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
