/* The plain members of a struct, which one table both packs and unpacks. */
#pragma once

#include <stddef.h>

#include "capture/value.h"

/* A table of these ends with a zeroed one. */
struct member {
    const char *key;
    enum {
        FIGURE,
        FLAG,
        TEXT
    } type;
    size_t offset;
};

void members_put(struct map *map, const struct member *members, const void *object);

/* `zone` holds the texts, and may be NULL if there are none. */
void members_get(const msgpack_object *map, const struct member *members, void *object,
                 msgpack_zone *zone);
