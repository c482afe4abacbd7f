#include "out/profile/text_parts.h"

#include <string.h>

enum {
    WIDEST_PADDING = 72 /* one long name does not push every row aside */
};

void lineup_add(struct lineup *lineup, const char *text)
{
    ARRAY_PUSH(&lineup->cells, memory_copy_text(wording_or_missing(text)));
}

void lineup_add_titles(struct lineup *lineup, const char *titles)
{
    char *const copy = memory_copy_text(titles);
    for (char *rest = copy; rest;)
        lineup_add(lineup, strsep(&rest, "|"));
    free(copy);
}

void lineup_add_measure(struct lineup *lineup, double value, enum measure measure)
{
    lineup_add(lineup, wording_measure(value, measure).text);
}

static int count_characters(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

void lineup_print(struct lineup *lineup, FILE *out)
{
    const size_t columns = strlen(lineup->alignments);
    int *const widths = memory_new(columns, sizeof *widths);
    for (size_t i = 0; i < lineup->cells.count; i++) {
        const int width = count_characters(lineup->cells.items[i]);
        if (width > widths[i % columns] && width <= WIDEST_PADDING)
            widths[i % columns] = width;
    }
    int owed = 0; /* spaces are written only before text, so that no line ends in them */
    for (size_t i = 0; i < lineup->cells.count; i++) {
        const char *const cell = lineup->cells.items[i];
        const int padding = (int)figure_max(widths[i % columns] - count_characters(cell), 0);
        const bool right = lineup->alignments[i % columns] == 'r';
        owed += 2 + (right ? padding : 0);
        if (*cell) {
            fprintf(out, "%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += right ? 0 : padding;
        if (i % columns == columns - 1) {
            fputc('\n', out);
            owed = 0;
        }
    }
    free(widths);
    text_lines_free(&lineup->cells);
}
