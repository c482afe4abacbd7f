#include "runtime/process/remote.h"

#include <string.h>

enum {
    SPAN_LIMIT = 2048,
    MAP_ENTRY_LIMIT = 512,
    SMALLEST_PAGE = 4096,
};

uint64_t field_get(const uint8_t *object, size_t length, struct field field)
{
    if (field.offset > length || field.size > length - field.offset)
        return 0;
    const uint8_t *bytes = object + field.offset;
    uint16_t two = 0;
    uint32_t four = 0;
    uint64_t eight = 0;
    switch (field.size) {
    case sizeof(uint8_t):
        return *bytes;
    case sizeof two:
        memcpy(&two, bytes, sizeof two);
        return two;
    case sizeof four:
        memcpy(&four, bytes, sizeof four);
        return four;
    case sizeof eight:
        memcpy(&eight, bytes, sizeof eight);
        return eight;
    default:
        return 0;
    }
}

int64_t field_signed(struct field field, uint64_t value)
{
    if (field.size == 0 || field.size >= sizeof value)
        return (int64_t)value;
    const uint64_t sign = UINT64_C(1) << (field.size * 8 - 1);
    return (int64_t)((value ^ sign) - sign);
}

bool remote_field(const struct remote *remote, uint64_t object, struct field field, uint64_t *value)
{
    uint8_t bytes[sizeof *value];
    *value = 0;
    if (!field_exists(field))
        return true;
    if (object == 0 || field.size > sizeof bytes ||
        !remote_read(remote, object + field.offset, bytes, field.size))
        return false;
    *value = field_get(bytes, field.size, (struct field){.size = field.size});
    return true;
}

static bool read_one_by_one(const struct remote *remote, uint64_t object,
                            const struct field_request *requests, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!remote_field(remote, object, requests[i].field, requests[i].value))
            return false;
    return true;
}

bool remote_fields(const struct remote *remote, uint64_t object,
                   const struct field_request *requests, size_t count)
{
    uint64_t first = UINT64_MAX;
    uint64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        const struct field field = requests[i].field;
        if (field_exists(field) && field.offset < first)
            first = field.offset;
        if (field_exists(field) && (uint64_t)field.offset + field.size > end)
            end = (uint64_t)field.offset + field.size;
    }
    if (end <= first || end - first > SPAN_LIMIT)
        return read_one_by_one(remote, object, requests, count);

    uint8_t span[SPAN_LIMIT];
    if (object == 0 || !remote_read(remote, object + first, span, end - first))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct field field = requests[i].field;
        field.offset -= (uint32_t)first;
        *requests[i].value = field_get(span, end - first, field);
    }
    return true;
}

bool remote_text(const struct remote *remote, uint64_t object, struct text_field text, char *out,
                 size_t room)
{
    uint64_t address = object + text.field.offset;
    if (!field_exists(text.field) || object == 0 ||
        (!text.is_array && !remote_field(remote, object, text.field, &address)))
        return false;
    if (text.is_array && text.field.size < room)
        room = text.field.size;
    /* A page at a time, since the page after the text's end may not be mapped. */
    for (size_t done = 0, length = 0; done < room; done += length) {
        length = SMALLEST_PAGE - (address + done) % SMALLEST_PAGE;
        length = length < room - done ? length : room - done;
        if (!remote_read(remote, address + done, out + done, length))
            return false;
        if (memchr(out + done, '\0', length))
            return true;
    }
    return false;
}

bool remote_list(const struct remote *remote, uint64_t object, const struct list_field *field,
                 struct remote_list *list)
{
    uint64_t begin = object + field->whole.offset;
    uint64_t end = begin + field->whole.size;
    const struct field_request requests[] = {{field->begin, &begin}, {field->end, &end}};
    *list = (struct remote_list){0};
    if (!field_exists(field->whole))
        return true;
    if ((field_exists(field->begin) && !remote_fields(remote, object, requests, 2)) ||
        end < begin || (end - begin) % field->stride != 0)
        return false;
    *list = (struct remote_list){begin, (end - begin) / field->stride};
    return true;
}

/* libstdc++ gives a node no named members: it is a link, the key and the value, each aligned. */
bool remote_map_next(const struct remote *remote, uint64_t object, struct map_field map,
                     struct map_entry *entry)
{
    uint64_t node = entry->next_node;
    const struct field_request requests[] = {
        {{.size = sizeof node}, &entry->next_node},
        {{.offset = map.alignment, .size = sizeof entry->key}, &entry->key}};
    if (entry->visited == MAP_ENTRY_LIMIT ||
        (entry->visited == 0 && !remote_field(remote, object, map.first_node, &node)))
        return false;
    entry->visited++;
    entry->value = node + 2 * (uint64_t)map.alignment;
    return remote_fields(remote, node, requests, 2);
}

static bool read_either_way(void *context, uint64_t address, void *out, size_t length)
{
    const struct remote *remote = context;
    return remote->read(remote->context, address, out, length) ||
           (remote->read_hidden && remote->read_hidden(remote->context, address, out, length));
}

struct remote remote_with_hidden(const struct remote *remote)
{
    return (struct remote){.read = read_either_way, .context = (void *)remote};
}
