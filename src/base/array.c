#include "base/array.h"

#include <string.h>

void *array_grow(void *items, size_t *room, size_t wanted, size_t item_size)
{
    const size_t grown = *room + *room / 2 + 2;
    *room = wanted > grown ? wanted : grown;
    return memory_resize(items, *room, item_size);
}

void array_open_gap(void *items, size_t *count, size_t at, size_t item_size)
{
    char *const gap = (char *)items + at * item_size;
    memmove(gap + item_size, gap, (*count - at) * item_size);
    (*count)++;
}

void array_remove(void *items, size_t *count, size_t first, size_t how_many, size_t item_size)
{
    if (how_many == 0)
        return;
    char *const hole = (char *)items + first * item_size;
    memmove(hole, hole + how_many * item_size, (*count - first - how_many) * item_size);
    *count -= how_many;
}
