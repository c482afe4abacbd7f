#include "profile/read/sorter.h"

#include <string.h>

#include "base/hash.h"

enum {
    SMALL_ENOUGH = 16384
};

void sorter_add(struct sorter *sorter, struct sorter_range range)
{
    if (range.count > 1)
        ARRAY_PUSH(&sorter->unsorted, range);
}

static char *item_at(const struct sorter_range *range, size_t index)
{
    return range->items + index * range->item_size;
}

static void swap(const struct sorter_range *range, size_t a, size_t b)
{
    char held[SORTER_MAX_ITEM_SIZE];
    memcpy(held, item_at(range, a), range->item_size);
    memmove(item_at(range, a), item_at(range, b), range->item_size);
    memcpy(item_at(range, b), held, range->item_size);
}

static bool is_sorted(const struct sorter_range *range)
{
    for (size_t i = 1; i < range->count; i++) {
        if (range->compare(item_at(range, i - 1), item_at(range, i)) > 0)
            return false;
    }
    return true;
}

/* Hoare's partition, which splits equal items evenly. Returns the size of the lower part. */
static size_t partition(const struct sorter_range *range, size_t pivot_index)
{
    _Alignas(max_align_t) char pivot[SORTER_MAX_ITEM_SIZE];
    swap(range, 0, pivot_index);
    memcpy(pivot, range->items, range->item_size);
    for (size_t low = 0, high = range->count - 1;; low++, high--) {
        while (range->compare(item_at(range, low), pivot) < 0)
            low++;
        while (range->compare(item_at(range, high), pivot) > 0)
            high--;
        if (low >= high)
            return high + 1;
        swap(range, low, high);
    }
}

bool sorter_step(struct sorter *sorter)
{
    if (sorter->unsorted.count == 0)
        return false;
    struct sorter_range lower = sorter->unsorted.items[--sorter->unsorted.count];
    if (is_sorted(&lower))
        return true;
    if (lower.count <= SMALL_ENOUGH) {
        qsort(lower.items, lower.count, lower.item_size, lower.compare);
        return true;
    }
    struct sorter_range upper = lower;
    lower.count = partition(&lower, hash_number(HASH_START, sorter->pivots_chosen++) % lower.count);
    upper.items = item_at(&lower, lower.count);
    upper.count -= lower.count;
    sorter_add(sorter, lower);
    sorter_add(sorter, upper);
    return true;
}

void sorter_free(struct sorter *sorter)
{
    ARRAY_FREE(&sorter->unsorted);
}
