/* Cuts bytes, however they arrive, into lines. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

enum {
    LINE_LIMIT = 1 << 20
};

struct line {
    const char *text; /* without its end; the byte after it is readable, and is no digit */
    size_t length;
};

struct lines {
    struct buffer partial;
    const char *at;
    const char *end;
    int64_t number; /* of the last line given, from 1 */
    bool partial_given;
    bool too_long; /* the next line is past LINE_LIMIT, and lines_next() has stopped */
};

/* The bytes must stay until lines_next() has returned false. */
void lines_feed(struct lines *lines, const char *bytes, size_t length);
bool lines_next(struct lines *lines, struct line *line);

/* For a reader that finds the ends of lines itself: the whole lines that are next, as one text. */
struct line lines_ahead(struct lines *lines);
void lines_pass(struct lines *lines, struct line rest, size_t count);

/* At the end of the input: a last line that has no newline. */
bool lines_last(struct lines *lines, struct line *line);

void lines_free(struct lines *lines);
