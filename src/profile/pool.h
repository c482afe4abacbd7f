/* Keeps one copy of each distinct run of bytes, and numbers them from 0. A zeroed pool is empty. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"

#define POOL_NONE UINT32_MAX

struct pool {
    struct buffer bytes;  /* the entries, each with a NUL after it */
    ARRAY(uint32_t) ends; /* of each entry, past its NUL */
    uint32_t *slots;      /* a hash table of entry numbers */
    size_t slot_count;
};

/* The entry's number. POOL_NONE if it is new, and the pool would grow past `budget` bytes. */
uint32_t pool_add(struct pool *pool, const char *bytes, size_t length, uint32_t budget);

/* Good until the next pool_add(). POOL_NONE reads as "". */
const char *pool_text(const struct pool *pool, uint32_t entry);
size_t pool_length(const struct pool *pool, uint32_t entry);

void pool_free(struct pool *pool);
