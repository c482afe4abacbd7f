/* A growable run of bytes with a NUL after it. A zeroed one is empty. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

struct buffer {
    char *bytes;
    size_t length;
    size_t room;
};

void buffer_add(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_format_list(struct buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Never NULL. */
const char *buffer_text(const struct buffer *buffer);
void buffer_drop_front(struct buffer *buffer, size_t length);
void buffer_clear(struct buffer *buffer);

/* Returns the text, which the caller frees, and leaves the buffer empty. */
char *buffer_release(struct buffer *buffer);
void buffer_free(struct buffer *buffer);
