/* Another process's memory, read by fields. Every read may fail, and any value may be wrong. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct remote {
    /* All of it or nothing. */
    bool (*read)(void *context, uint64_t address, void *out, size_t length);
    /* A second way, for the device's pages. May be NULL. */
    bool (*read_hidden)(void *context, uint64_t address, void *out, size_t length);
    void *context;
};

/*
 * Where a member lies in its object. One that this build lacks is all zeros, and reads as 0: check
 * that it exists before taking that for a figure.
 */
struct field {
    uint32_t offset;
    uint32_t size;
    uint32_t count; /* of the last array on the way to the member, over all its dimensions */
    uint32_t stride;
};

static inline bool field_exists(struct field field)
{
    return field.size != 0;
}

/* The same member of a later element of the array. */
static inline struct field field_at(struct field field, uint32_t index)
{
    field.offset += index * field.stride;
    return field;
}

/* From a local copy of the object. Unsigned, and 0 unless it lies within `length`. */
uint64_t field_get(const uint8_t *object, size_t length, struct field field);

/* The same value, as the signed member that it was. */
int64_t field_signed(struct field field, uint64_t value);

static inline bool remote_read(const struct remote *remote, uint64_t address, void *out,
                               size_t length)
{
    return address != 0 && remote->read(remote->context, address, out, length);
}

bool remote_field(const struct remote *remote, uint64_t object, struct field field,
                  uint64_t *value);

struct field_request {
    struct field field;
    uint64_t *value;
};

/* Members of one object, in a single read when they lie close together. */
bool remote_fields(const struct remote *remote, uint64_t object,
                   const struct field_request *requests, size_t count);

/* A global variable, by its address as linked. */
struct symbol {
    uint64_t address;
    uint32_t size;
};

/* An array of char, or a std::string, whose first word points to its text in both of gcc's ABIs. */
struct text_field {
    struct field field;
    bool is_array;
};

/* Fails if the member is absent, or the text does not end within `room`. */
bool remote_text(const struct remote *remote, uint64_t object, struct text_field text, char *out,
                 size_t room);

/* A std::vector or, if it has no `begin`, an array. */
struct list_field {
    struct field whole;
    struct field begin;
    struct field end;
    uint32_t stride;
};

struct remote_list {
    uint64_t first; /* the address of the first element */
    uint64_t count;
};

/* An absent member is an empty list. The count may be nonsense, so bound any loop over it. */
bool remote_list(const struct remote *remote, uint64_t object, const struct list_field *field,
                 struct remote_list *list);

/* A std::unordered_map with keys of 8 bytes at most. */
struct map_field {
    struct field first_node;
    uint32_t alignment; /* of its values, and at least 8 */
};

/* A zeroed one is before the first. */
struct map_entry {
    uint64_t key;   /* of a shorter key, only the low bytes mean anything */
    uint64_t value; /* its address */
    uint64_t next_node;
    uint32_t visited;
};

/* False after the last entry, at one that can't be read, and after a few hundred. */
bool remote_map_next(const struct remote *remote, uint64_t object, struct map_field map,
                     struct map_entry *entry);

/* The same memory, for reading the device's pages: tries `read`, and then `read_hidden`. */
struct remote remote_with_hidden(const struct remote *remote);
