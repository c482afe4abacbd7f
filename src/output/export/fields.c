#include "output/export/fields.h"

#include <string.h>
#include <time.h>

#include "base/clock.h"

void field_add_number(struct buffer *line, const char *before, uint64_t number)
{
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    buffer_add_text(line, before);
    buffer_add(line, digits + first, sizeof digits - first);
}

void field_add_figure(struct buffer *line, const char *before, int64_t figure, const char *unknown)
{
    if (figure_known(figure)) {
        field_add_number(line, before, (uint64_t)figure);
    } else {
        buffer_add_text(line, before);
        buffer_add_text(line, unknown);
    }
}

/* Puts `escape` before each character that is in `special`. */
static void add_escaped(struct buffer *line, const char *text, const char *special, char escape)
{
    while (*text) {
        const size_t plain = strcspn(text, special);
        buffer_add(line, text, plain);
        text += plain;
        if (*text)
            buffer_add(line, (char[]){escape, *text++}, 2);
    }
}

void field_add_json_text(struct buffer *line, const char *text)
{
    buffer_add_text(line, "\"");
    add_escaped(line, text, "\"\\", '\\');
    buffer_add_text(line, "\"");
}

/* Quotes don't stop a spreadsheet from running a formula; a leading apostrophe does. */
void field_add_csv_text(struct buffer *line, const char *text)
{
    const char first = text[strspn(text, " ")];
    buffer_add_text(line, first && strchr("=+-@", first) ? "\"'" : "\"");
    add_escaped(line, text, "\"", '"');
    buffer_add_text(line, "\"");
}

struct label field_format_time(int64_t time)
{
    struct label label = {{0}};
    const time_t seconds = (time_t)(time / SECOND);
    struct tm utc;
    if (figure_known(time) && gmtime_r(&seconds, &utc)) {
        const size_t length = strftime(label.text, sizeof label.text, "%Y-%m-%dT%H:%M:%S", &utc);
        snprintf(label.text + length, sizeof label.text - length, ".%06dZ",
                 (int)(time % SECOND / MICROSECOND));
    }
    return label;
}

void fields_flush(struct buffer *lines, FILE *out)
{
    fwrite(buffer_text(lines), 1, lines->length, out);
    buffer_clear(lines);
}
