#include "feed/lines.h"

#include <string.h>

void lines_feed(struct lines *lines, const char *bytes, size_t length)
{
    lines->at = bytes;
    lines->end = length ? bytes + length : bytes;
}

static bool give(struct lines *lines, struct line *line, const char *text, size_t length)
{
    while (length > 0 && text[length - 1] == '\r')
        length--;
    *line = (struct line){text, length};
    lines->number++;
    return true;
}

static void forget_given(struct lines *lines)
{
    if (lines->partial_given)
        buffer_clear(&lines->partial);
    lines->partial_given = false;
}

bool lines_last(struct lines *lines, struct line *line)
{
    forget_given(lines);
    lines->partial_given = lines->partial.length > 0;
    return lines->partial_given && give(lines, line, lines->partial.bytes, lines->partial.length);
}

bool lines_next(struct lines *lines, struct line *line)
{
    forget_given(lines);
    if (lines->at == lines->end || lines->too_long)
        return false;

    const char *const start = lines->at;
    const char *const newline = memchr(start, '\n', (size_t)(lines->end - start));
    const size_t length = (size_t)((newline ? newline : lines->end) - start);
    lines->at = newline ? newline + 1 : lines->end;
    lines->too_long = lines->partial.length + length > LINE_LIMIT;
    if (lines->too_long)
        return false;
    if (newline && lines->partial.length == 0)
        return give(lines, line, start, length);
    buffer_add(&lines->partial, start, length);
    return newline && lines_last(lines, line);
}

struct line lines_ahead(struct lines *lines)
{
    forget_given(lines);
    const size_t length = (size_t)(lines->end - lines->at);
    const char *const last =
        length && lines->partial.length == 0 ? memrchr(lines->at, '\n', length) : NULL;
    return (struct line){last ? lines->at : "", last ? (size_t)(last - lines->at) + 1 : 0};
}

void lines_pass(struct lines *lines, struct line rest, size_t count)
{
    if (count > 0)
        lines->at = rest.text;
    lines->number += (int64_t)count;
}

void lines_free(struct lines *lines)
{
    buffer_free(&lines->partial);
}
