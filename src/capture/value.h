/* MessagePack values as captures use them: maps with text keys, in which nil and absent agree. */
#pragma once

#include <msgpack.h>

#include "base/buffer.h"

enum {
    MAP_ROOM = 64,
    VALUE_PART_LIMIT = 1 << 18 /* on the values within one; a block may name 65,536 sites */
};

/* A map being built. It points to its keys and values, and copies neither. */
struct map {
    msgpack_object_kv entries[MAP_ROOM];
    uint32_t count;
};

/* Leaves out a nil value. */
void map_put(struct map *map, const char *key, msgpack_object value);

msgpack_object value_of_number(uint64_t number);
msgpack_object value_of_figure(int64_t figure); /* nil if unknown */
msgpack_object value_of_flag(bool flag);        /* nil if false */
msgpack_object value_of_text(const char *text); /* nil if NULL */
msgpack_object value_of_bytes(const void *bytes, size_t length);
msgpack_object value_of_list(msgpack_object *items, size_t count);
msgpack_object value_of_map(struct map *map);

msgpack_packer value_packer(struct buffer *out);
void value_pack(struct buffer *out, msgpack_object value);

/* Unpacks the value at `*offset` into `zone`, and moves past it. */
bool value_unpack(const char *bytes, size_t length, size_t *offset, msgpack_zone *zone,
                  msgpack_object *value, struct error *error);

/* What is missing, or of another type, reads as nil, 0, UNKNOWN, false, NULL or empty. */
const msgpack_object *value_member(const msgpack_object *map, const char *key);
const msgpack_object *value_item(const msgpack_object *list, size_t index);
size_t value_count(const msgpack_object *list);
uint64_t value_number(const msgpack_object *value);
int64_t value_figure(const msgpack_object *value);
bool value_flag(const msgpack_object *value);
msgpack_object_str value_bytes(const msgpack_object *value); /* of a string or a binary */
const char *value_text(const msgpack_object *value, msgpack_zone *zone);
bool value_is(const msgpack_object *value, const char *text);
