#include "output/report/text_wrap.h"

#include <string.h>

enum {
    WIDTH = 80
};

void text_wrap(FILE *out, const char *lead, const char *text)
{
    const size_t indent = strlen(lead);
    size_t column = indent;
    fputs(lead, out);
    while (*(text += strspn(text, " "))) {
        const size_t word = strcspn(text, " ");
        if (column > indent && column + 1 + word > WIDTH) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            fputc(' ', out);
            column++;
        }
        column += fwrite(text, 1, word, out);
        text += word;
    }
    fputc('\n', out);
}

void text_write_section(FILE *out, const char *heading, const string_list *items)
{
    if (items->count > 0)
        fprintf(out, "\n%s\n", heading);
    ARRAY_EACH (item, items)
        text_wrap(out, "  - ", *item);
}

void text_write_sizes(FILE *out, const char *heading, const struct sizing *sizing)
{
    fprintf(out, "\n%s%s\n", heading, sizing->lower_bound ? " (a lower bound)" : "");
    ARRAY_EACH (setting, &sizing->settings)
        fprintf(out, "    %s\n", *setting);
    ARRAY_EACH (reason, &sizing->reasons)
        text_wrap(out, "  - ", *reason);
}

void text_write_rule(FILE *out)
{
    fputc('\n', out);
    for (int column = 0; column < WIDTH; column++)
        fputc('-', out);
    fputc('\n', out);
}
