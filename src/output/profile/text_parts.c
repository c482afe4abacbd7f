#include "output/profile/text_parts.h"

#include <string.h>

enum {
    WIDEST_PADDING = 72 /* a longer cell does not widen its column */
};

void text_table_add(struct text_table *table, const char *text)
{
    ARRAY_PUSH(&table->cells, memory_copy_text(wording_or_missing(text)));
}

void text_table_add_titles(struct text_table *table, const char *titles)
{
    char *const copy = memory_copy_text(titles);
    for (char *rest = copy; rest;)
        text_table_add(table, strsep(&rest, "|"));
    free(copy);
}

void text_table_add_measure(struct text_table *table, double value, enum measure measure)
{
    text_table_add(table, wording_measure(value, measure).text);
}

static int count_characters(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

void text_table_print(struct text_table *table, FILE *out)
{
    const size_t columns = strlen(table->alignments);
    int *const widths = memory_new(columns, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++) {
        const int width = count_characters(table->cells.items[i]);
        if (width > widths[i % columns] && width <= WIDEST_PADDING)
            widths[i % columns] = width;
    }
    int spaces = 0; /* spaces are written only before text, so that no line ends in them */
    for (size_t i = 0; i < table->cells.count; i++) {
        const char *const cell = table->cells.items[i];
        const int padding = (int)figure_max(widths[i % columns] - count_characters(cell), 0);
        const bool right = table->alignments[i % columns] == 'r';
        spaces += 2 + (right ? padding : 0);
        if (*cell) {
            fprintf(out, "%*s%s", spaces, "", cell);
            spaces = 0;
        }
        spaces += right ? 0 : padding;
        if (i % columns == columns - 1) {
            fputc('\n', out);
            spaces = 0;
        }
    }
    free(widths);
    string_list_free(&table->cells);
}
