#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *memory_check(void *block)
{
    if (!block) {
        fputs("scopetop: out of memory\n", stderr);
        exit(2);
    }
    return block;
}

void *memory_new(size_t count, size_t size)
{
    return memory_check(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return memory_check(reallocarray(block, count ? count : 1, size));
}

void *memory_copy(const void *bytes, size_t length)
{
    void *copy = memory_resize(NULL, length, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *memory_copy_text(const char *text)
{
    return text ? memory_copy(text, strlen(text) + 1) : NULL;
}

char *memory_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_check(length < 0 ? NULL : text);
}
