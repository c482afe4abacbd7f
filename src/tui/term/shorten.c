#include "tui/term/shorten.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define CSI "\033["

struct cursor {
    long row;    /* from 1, or 0 if not known */
    long column; /* at most; past the screen's width, the text may have wrapped */
};

/* terminfo's ways back to plain text also reset what we never set, in thrice the bytes. */
static size_t reset_length(const char *frame)
{
    static const char *const RESETS[] = {
        CSI "39m\033(B" CSI "m", CSI "39;49m\033(B" CSI "m", "\033(B" CSI "m",
        CSI "39m" CSI "m\017",   CSI "39;49m" CSI "m\017",   CSI "m\017",
    };
    for (size_t i = 0; i < COUNT_OF(RESETS); i++)
        if (text_starts_with(frame, RESETS[i]))
            return strlen(RESETS[i]);
    return 0;
}

static size_t control_length(const char *frame)
{
    if (!text_starts_with(frame, CSI))
        return 1;
    const size_t length = strlen(CSI) + strspn(frame + strlen(CSI), "0123456789;");
    return length + (frame[length] != '\0');
}

/* "ESC [ row ; column H" */
static struct cursor destination(const char *control)
{
    char *end = NULL;
    const long row = strtol(control + strlen(CSI), &end, 10);
    return *end == ';' ? (struct cursor){row, strtol(end + 1, NULL, 10)} : (struct cursor){0};
}

/* ncurses names both row and column for any move of over seven cells, even along one row. */
static size_t add_control(struct buffer *out, const char *frame, struct cursor *cursor, int width)
{
    const size_t length = control_length(frame);
    const char final = frame[length - 1];
    const struct cursor to = final == 'H' ? destination(frame) : (struct cursor){0};
    if (to.row != 0 && to.row == cursor->row && cursor->column <= width)
        buffer_format(out, CSI "%ldG", to.column);
    else
        buffer_add(out, frame, length);
    if (final != 'm')
        *cursor = to;
    return length;
}

static size_t add_text(struct buffer *out, const char *frame, struct cursor *cursor)
{
    size_t length = 0;
    while ((unsigned char)frame[length] >= ' ')
        length++;
    buffer_add(out, frame, length);
    cursor->column += (long)length; /* no character has more cells than bytes */
    return length;
}

void shorten_frame(struct buffer *out, const char *frame, size_t length, int width)
{
    struct cursor cursor = {0};
    for (const char *const end = frame + length; frame < end;) {
        const size_t reset = reset_length(frame);
        if (reset > 0) {
            buffer_add_text(out, CSI "m");
            frame += reset;
        } else if ((unsigned char)*frame < ' ') {
            frame += add_control(out, frame, &cursor, width);
        } else {
            frame += add_text(out, frame, &cursor);
        }
    }
}
