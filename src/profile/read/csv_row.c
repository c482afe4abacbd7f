#include "profile/read/csv_row.h"

#include <strings.h>

#include "base/buffer.h"
#include "profile/read/fields.h"

char csv_row_separator(const char *line, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (line[i] == ',' || line[i] == ';' || line[i] == '\t')
            return line[i];
    }
    return ',';
}

string_list csv_row_split(const char *line, size_t length, char separator)
{
    string_list fields = {0};
    struct buffer field = {0};
    bool in_quotes = false;
    for (size_t i = 0; i <= length; i++) {
        if (i == length || (line[i] == separator && !in_quotes)) {
            ARRAY_PUSH(&fields, line_from_text(buffer_text(&field)));
            buffer_clear(&field);
        } else if (line[i] != '"') {
            buffer_add(&field, &line[i], 1);
        } else if (in_quotes && i + 1 < length && line[i + 1] == '"') {
            buffer_add(&field, &line[i++], 1);
        } else {
            in_quotes = !in_quotes;
        }
    }
    buffer_free(&field);
    return fields;
}

size_t csv_row_width(const string_list *fields)
{
    size_t width = fields->count;
    while (width > 0 && !*fields->items[width - 1])
        width--;
    return width;
}

size_t csv_row_find(const string_list *headings, const char *heading)
{
    size_t position = 0;
    while (position < headings->count && strcasecmp(headings->items[position], heading) != 0)
        position++;
    return position;
}

bool csv_row_has(const string_list *headings, const char *heading)
{
    return csv_row_find(headings, heading) < headings->count;
}
