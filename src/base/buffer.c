#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"

static char *extend(struct buffer *buffer, size_t length)
{
    buffer->bytes = array_reserve(buffer->bytes, &buffer->room, buffer->length + length + 1, 1);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes + buffer->length - length;
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length)
        memcpy(extend(buffer, length), bytes, length);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_format_list(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list measuring;
    va_copy(measuring, arguments);
    const int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (length > 0)
        vsnprintf(extend(buffer, (size_t)length), (size_t)length + 1, format, arguments);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

void buffer_drop_front(struct buffer *buffer, size_t length)
{
    array_remove(buffer->bytes, &buffer->length, 0, length, 1);
    if (buffer->bytes)
        buffer->bytes[buffer->length] = '\0';
}

void buffer_clear(struct buffer *buffer)
{
    buffer_drop_front(buffer, buffer->length);
}

char *buffer_release(struct buffer *buffer)
{
    char *const text = buffer->bytes ? buffer->bytes : memory_copy_text("");
    *buffer = (struct buffer){0};
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
