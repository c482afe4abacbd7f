#include "capture/value.h"

#include <assert.h>
#include <string.h>

#include "base/figure.h"
#include "base/format.h"

static const msgpack_object NIL = {.type = MSGPACK_OBJECT_NIL};

void map_put(struct map *map, const char *key, msgpack_object value)
{
    assert(map->count < MAP_ROOM);
    if (value.type != MSGPACK_OBJECT_NIL)
        map->entries[map->count++] = (msgpack_object_kv){value_of_text(key), value};
}

msgpack_object value_of_number(uint64_t number)
{
    return (msgpack_object){.type = MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = number};
}

msgpack_object value_of_figure(int64_t figure)
{
    return figure_known(figure) ? value_of_number((uint64_t)figure) : NIL;
}

msgpack_object value_of_flag(bool flag)
{
    return flag ? (msgpack_object){.type = MSGPACK_OBJECT_BOOLEAN, .via.boolean = true} : NIL;
}

msgpack_object value_of_text(const char *text)
{
    if (!text)
        return NIL;
    return (msgpack_object){.type = MSGPACK_OBJECT_STR, .via.str = {(uint32_t)strlen(text), text}};
}

msgpack_object value_of_bytes(const void *bytes, size_t length)
{
    return (msgpack_object){.type = MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)length, bytes}};
}

msgpack_object value_of_list(msgpack_object *items, size_t count)
{
    return (msgpack_object){.type = MSGPACK_OBJECT_ARRAY, .via.array = {(uint32_t)count, items}};
}

msgpack_object value_of_map(struct map *map)
{
    return (msgpack_object){.type = MSGPACK_OBJECT_MAP, .via.map = {map->count, map->entries}};
}

static int append(void *out, const char *bytes, size_t length)
{
    buffer_add(out, bytes, length);
    return 0;
}

msgpack_packer value_packer(struct buffer *out)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, append);
    return packer;
}

void value_pack(struct buffer *out, msgpack_object value)
{
    msgpack_packer packer = value_packer(out);
    msgpack_pack_object(&packer, value);
}

/* What follows a type byte: a big-endian size, some fixed bytes, then `size` bytes or parts. */
struct shape {
    uint8_t size_bytes;
    uint8_t fixed_bytes;
    uint8_t parts_each; /* 1 for an array, 2 for a map, 0 if the size counts bytes */
    uint8_t size;       /* when the type byte holds it */
};

static struct shape shape_of(uint8_t type)
{
    static const uint8_t FROM_C0[32][3] = {
        [0x04] = {1}, {2},       {4},                           /* bin */
        {1, 1},       {2, 1},    {4, 1},                        /* ext */
        {0, 4},       {0, 8},                                   /* float */
        {0, 1},       {0, 2},    {0, 4},    {0, 8},             /* uint */
        {0, 1},       {0, 2},    {0, 4},    {0, 8},             /* int */
        {0, 2},       {0, 3},    {0, 5},    {0, 9},    {0, 17}, /* fixext */
        {1},          {2},       {4},                           /* str */
        {2, 0, 1},    {4, 0, 1}, {2, 0, 2}, {4, 0, 2},          /* array, map */
    };
    if (type < 0x80 || type >= 0xe0)
        return (struct shape){0};
    if (type < 0xa0)
        return (struct shape){.parts_each = type < 0x90 ? 2 : 1, .size = type & 0x0f};
    if (type < 0xc0)
        return (struct shape){.size = type & 0x1f};
    const uint8_t *const row = FROM_C0[type - 0xc0];
    return (struct shape){row[0], row[1], row[2], 0};
}

/* msgpack-c allocates for whatever count an array claims, so count the parts before it does. */
static bool has_too_many_parts(const uint8_t *bytes, size_t length)
{
    uint64_t parts = 1;
    for (uint64_t seen = 0, at = 0; seen < parts && at < length; seen++) {
        const struct shape shape = shape_of(bytes[at++]);
        uint64_t size = shape.size;
        for (unsigned i = 0; i < shape.size_bytes && at < length; i++)
            size = size << 8 | bytes[at++];
        at += shape.fixed_bytes + (shape.parts_each ? 0 : size);
        parts += shape.parts_each * size;
        if (parts > VALUE_PART_LIMIT)
            return true;
    }
    return false;
}

bool value_unpack(const char *bytes, size_t length, size_t *offset, msgpack_zone *zone,
                  msgpack_object *value, struct error *error)
{
    if (has_too_many_parts((const uint8_t *)bytes + *offset, length - *offset))
        return error_set(error, "an event is past the limit of %s values",
                         format_exact(VALUE_PART_LIMIT).text);
    return msgpack_unpack(bytes, length, offset, zone, value) > MSGPACK_UNPACK_CONTINUE ||
           error_set(error, "an event is not valid MessagePack, or nests too deeply");
}

const msgpack_object *value_member(const msgpack_object *map, const char *key)
{
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++)
        if (value_is(&map->via.map.ptr[i].key, key))
            return &map->via.map.ptr[i].val;
    return &NIL;
}

size_t value_count(const msgpack_object *list)
{
    return list->type == MSGPACK_OBJECT_ARRAY ? list->via.array.size : 0;
}

const msgpack_object *value_item(const msgpack_object *list, size_t index)
{
    return index < value_count(list) ? &list->via.array.ptr[index] : &NIL;
}

uint64_t value_number(const msgpack_object *value)
{
    return value->type == MSGPACK_OBJECT_POSITIVE_INTEGER ? value->via.u64 : 0;
}

int64_t value_figure(const msgpack_object *value)
{
    const bool fits = value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= INT64_MAX;
    return fits ? (int64_t)value->via.u64 : UNKNOWN;
}

bool value_flag(const msgpack_object *value)
{
    return value->type == MSGPACK_OBJECT_BOOLEAN && value->via.boolean;
}

msgpack_object_str value_bytes(const msgpack_object *value)
{
    if (value->type == MSGPACK_OBJECT_BIN && value->via.bin.size)
        return (msgpack_object_str){value->via.bin.size, value->via.bin.ptr};
    if (value->type == MSGPACK_OBJECT_STR && value->via.str.size)
        return value->via.str;
    return (msgpack_object_str){0, ""};
}

const char *value_text(const msgpack_object *value, msgpack_zone *zone)
{
    if (value->type != MSGPACK_OBJECT_STR)
        return NULL;
    const msgpack_object_str bytes = value_bytes(value);
    char *const text = msgpack_zone_malloc(zone, (size_t)bytes.size + 1);
    if (text) {
        memcpy(text, bytes.ptr, bytes.size);
        text[bytes.size] = '\0';
    }
    return text;
}

bool value_is(const msgpack_object *value, const char *text)
{
    return value->type == MSGPACK_OBJECT_STR && value->via.str.size == strlen(text) &&
           memcmp(value->via.str.ptr, text, value->via.str.size) == 0;
}
