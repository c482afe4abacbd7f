#include "base/string_list.h"

#include <string.h>

#include "base/buffer.h"

void string_list_add(string_list *list, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(list, buffer_release(&text));
}

bool string_list_has(const string_list *list, const char *text)
{
    ARRAY_EACH (string, list) {
        if (strcmp(*string, text) == 0)
            return true;
    }
    return false;
}

void string_list_free(string_list *list)
{
    ARRAY_EACH (string, list)
        free(*string);
    ARRAY_FREE(list);
}
