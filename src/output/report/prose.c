#include "output/report/prose.h"

#include <string.h>

enum {
    WIDTH = 80
};

void prose_fold(FILE *out, const char *lead, const char *text)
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

void prose_section(FILE *out, const char *heading, const sentences *items)
{
    if (items->count > 0)
        fprintf(out, "\n%s\n", heading);
    ARRAY_EACH (item, items)
        prose_fold(out, "  - ", *item);
}

void prose_rule(FILE *out)
{
    fputc('\n', out);
    for (int column = 0; column < WIDTH; column++)
        fputc('-', out);
    fputc('\n', out);
}
