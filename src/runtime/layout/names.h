/* The one table of the runtime's names: each thing that we read, and what builds have called it. */
#pragma once

#include <stddef.h>

#include "runtime/layout/parts.h"

/* What a name must lead to, and what of struct layout it fills in. */
enum name_kind {
    NAME_PREFIX,   /* anything; it fills in nothing, and other names start from it */
    NAME_OBJECT,   /* anything: struct field */
    NAME_NUMBER,   /* an integer or a pointer: struct field */
    NAME_TEXT,     /* a std::string or an array of char: struct text_field */
    NAME_LIST,     /* a std::vector or an array: struct list_field */
    NAME_MAP,      /* a std::unordered_map with small keys: struct map_field */
    NAME_VALUE,    /* an enumerator or a constant: uint64_t */
    NAME_VARIABLE, /* a global variable: its address, a uint64_t */
    NAME_SYMBOL,   /* a mangled symbol: struct symbol */
};

struct name {
    const char *key; /* ours, for --layout and for other rows. It stays as it is */
    enum part part;
    enum name_kind kind;
    size_t offset; /* in struct layout */
    /*
     * Paths (debug_info.h) with " | " between them, of which the first that the build has wins.
     * A path may start with "{key}": the path that won in that earlier row.
     */
    const char *paths;
};

extern const struct name NAMES[];
extern const size_t NAME_COUNT;

/* By the first `length` bytes of `key`; NULL if there is none. */
const struct name *name_find(const char *key, size_t length);
