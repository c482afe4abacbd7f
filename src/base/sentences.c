#include "base/sentences.h"

#include "base/buffer.h"

void sentences_add(sentences *list, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(list, buffer_release(&text));
}

void sentences_free(sentences *list)
{
    ARRAY_EACH (sentence, list)
        free(*sentence);
    ARRAY_FREE(list);
}
