#include "output/report/text_wrap.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

enum {
    WIDTH = 80
};

/* A number stays with its unit. */
static size_t word_length(const char *text)
{
    static const char *const UNITS[] = {"us", "ms", "s", "min", "h", "B", "KiB", "MiB", "GiB"};
    const size_t length = strcspn(text, " ");
    if (text[length] != ' ' || !isdigit((unsigned char)text[length - 1]))
        return length;
    const char *const next = text + length + 1;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (text_starts_with(next, UNITS[i]) && !isalnum((unsigned char)next[strlen(UNITS[i])]))
            return length + 1 + strcspn(next, " ");
    return length;
}

void text_wrap(FILE *out, const char *lead, const char *text)
{
    const size_t indent = strlen(lead);
    size_t column = indent;
    fputs(lead, out);
    while (*(text += strspn(text, " "))) {
        const size_t word = word_length(text);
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
