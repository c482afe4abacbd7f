/* Keeps one copy of each distinct run of bytes, numbered from 0. A zeroed one is empty. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"

#define CATALOG_NONE UINT32_MAX

struct catalog {
    struct buffer bytes;  /* the entries, each with a NUL after it */
    ARRAY(uint32_t) ends; /* of each entry, past its NUL */
    uint32_t *slots;      /* a hash table of entry numbers */
    size_t slot_count;
};

/* The entry's number. CATALOG_NONE if it is new, and the catalog would grow past `budget` bytes. */
uint32_t catalog_add(struct catalog *catalog, const char *bytes, size_t length, uint32_t budget);

/* Valid until the next catalog_add(). CATALOG_NONE reads as "". */
const char *catalog_text(const struct catalog *catalog, uint32_t entry);
size_t catalog_length(const struct catalog *catalog, uint32_t entry);

void catalog_free(struct catalog *catalog);
