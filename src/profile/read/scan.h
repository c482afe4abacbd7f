/*
 * Finds where JSON values begin and end, without building them. A trace has millions of events,
 * which json-c alone would take too long over, and far too much memory.
 */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "profile/catalog.h"

enum {
    SCAN_DEPTH_LIMIT = 64
};

struct json_slice {
    const char *start;
    size_t length;
};

enum scan_result {
    SCAN_WHOLE,
    SCAN_UNFINISHED,
    SCAN_BROKEN,
    SCAN_TOO_DEEP,
};

struct scanned {
    struct json_slice value;
    size_t containers; /* the objects and arrays in it */
};

const char *scan_space(const char *at, const char *end);

/* Of the value that starts at `at`, inside `depth` containers. */
enum scan_result scan_value(const char *at, const char *end, unsigned depth, struct scanned *found);

/* Walks the members of an object that scan_value() found whole. */
struct member_scan {
    const char *at;
    const char *end;
    bool broken;
    struct json_slice key; /* these two without their quotes, if they are strings */
    struct json_slice value;
    bool is_string;
};

/* Anything but an object has no members, and is broken. */
struct member_scan scan_members(struct json_slice object);
bool scan_next_member(struct member_scan *scan);

static inline bool scan_equals(struct json_slice slice, const char *text)
{
    return slice.length == strlen(text) && memcmp(slice.start, text, slice.length) == 0;
}

struct json_slice scan_entry(const struct catalog *catalog, uint32_t entry);

/* MISSING unless the whole slice is a number. */
double scan_number(struct json_slice slice);

/* The inside of a string as one line of safe text, which the caller frees. */
char *scan_decode(struct json_slice slice);
