/* Allocation that never returns NULL: out of memory, the program says so and exits with 2. */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))

/* Checks a block that a library has allocated, and exits if it is NULL. */
void *memory_check(void *block) __attribute__((returns_nonnull));

/* The block is zeroed. */
void *memory_new(size_t count, size_t size) NEVER_NULL;
void *memory_resize(void *block, size_t count, size_t size) NEVER_NULL;
void *memory_copy(const void *bytes, size_t length) NEVER_NULL;

/* NULL stays NULL. */
char *memory_copy_text(const char *text);
char *memory_format(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;
