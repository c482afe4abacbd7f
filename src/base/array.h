/* Growable arrays of any type. A zeroed one is empty. The macros evaluate `array` repeatedly. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "base/memory.h"

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): types, maybe pointers
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t room;                                                                               \
    }

#define ARRAY_ITEM_SIZE(array) sizeof(__typeof__(*(array)->items))

#define ARRAY_RESERVE(array, wanted)                                                               \
    ((array)->items = array_reserve((array)->items, &(array)->room, wanted, ARRAY_ITEM_SIZE(array)))

/* Variadic, so that a compound literal needs no brackets around it. */
#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        ARRAY_RESERVE(array, (array)->count + 1);                                                  \
        (array)->items[(array)->count] = (__VA_ARGS__);                                            \
        (array)->count++;                                                                          \
    } while (0)

#define ARRAY_INSERT(array, at, ...)                                                               \
    do {                                                                                           \
        ARRAY_RESERVE(array, (array)->count + 1);                                                  \
        array_open_gap((array)->items, &(array)->count, at, ARRAY_ITEM_SIZE(array));               \
        (array)->items[at] = (__VA_ARGS__);                                                        \
    } while (0)

#define ARRAY_REMOVE(array, first, how_many)                                                       \
    array_remove((array)->items, &(array)->count, first, how_many, ARRAY_ITEM_SIZE(array))

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

#define ARRAY_BYTES(array) ((array)->room * ARRAY_ITEM_SIZE(array))

/* Declares `item`, a pointer to each element in turn. */
#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)

#define ARRAY_FREE(array)                                                                          \
    (free((void *)(array)->items), (array)->items = NULL, (array)->count = (array)->room = 0)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

void *array_grow(void *items, size_t *room, size_t wanted, size_t item_size) NEVER_NULL;
void array_open_gap(void *items, size_t *count, size_t at, size_t item_size);
void array_remove(void *items, size_t *count, size_t first, size_t how_many, size_t item_size);

static inline void *array_reserve(void *items, size_t *room, size_t wanted, size_t item_size)
{
    return items && wanted <= *room ? items : array_grow(items, room, wanted, item_size);
}
