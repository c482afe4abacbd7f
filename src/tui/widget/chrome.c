#include "tui/widget/chrome.h"

#include <string.h>

#include "tui/widget/document.h"

int chrome_rule(struct canvas canvas, const char *title)
{
    canvas_fill(canvas_row(canvas, 0), STYLE_DIM, U'─');
    return title ? canvas_print(canvas, 1, 0, STYLE_TITLE, " %s ", title) : 1;
}

void chrome_rule_note(struct canvas *rule, const char *note)
{
    const int width = canvas_measure(*rule, note) + 3;
    if (width <= rule->width)
        canvas_print(canvas_take_right(rule, width), 0, 0, STYLE_DIM, " %s ", note);
}

struct canvas chrome_box(struct canvas canvas, const char *title)
{
    const int right = canvas.width - 1;
    const int bottom = canvas.height - 1;
    canvas_fill(canvas_part(canvas, 0, 0, 1, canvas.height), STYLE_DIM, U'│');
    canvas_fill(canvas_part(canvas, right, 0, 1, canvas.height), STYLE_DIM, U'│');
    chrome_rule(canvas_row(canvas, bottom), NULL);
    chrome_rule(canvas_inset(canvas, 1, 0), title);
    canvas_put(canvas, 0, 0, STYLE_DIM, U'┌');
    canvas_put(canvas, right, 0, STYLE_DIM, U'┐');
    canvas_put(canvas, 0, bottom, STYLE_DIM, U'└');
    canvas_put(canvas, right, bottom, STYLE_DIM, U'┘');
    return canvas_inset(canvas, 1, 1);
}

int chrome_badge(struct canvas canvas, int x, enum style style, const char *word)
{
    return canvas_print(canvas, x, 0, style, " %s ", word);
}

enum tab_form {
    TABS_SPACED,
    TABS_TIGHT,
    TABS_NUMBERS, /* only the current one has its name */
    TABS_CURRENT, /* the others are left out */
};

static int draw_tabs(struct canvas canvas, const char *const *names, int count, int current,
                     enum tab_form form)
{
    int x = 0;
    int start = 0;
    int end = 0;
    for (int i = 0; i < count; i++) {
        const bool named = i == current || form < TABS_NUMBERS;
        if (!names[i] || (!named && form == TABS_CURRENT))
            continue;
        start = i == current ? x : start;
        x = canvas_print(canvas, x + 1, 0, STYLE_KEY, "%d", (i + 1) % 10);
        if (named)
            x = canvas_text(canvas, x + (form != TABS_TIGHT), 0, STYLE_PLAIN, names[i]);
        end = i == current ? x + 1 : end;
        x += form == TABS_SPACED;
    }
    canvas_restyle(canvas_part(canvas, start, 0, end - start, 1), STYLE_SELECTED);
    return x + (form != TABS_SPACED);
}

int chrome_tabs(struct canvas canvas, const char *const *names, int count, int current)
{
    const struct canvas trial = {.grid = canvas.grid, .width = INT16_MAX};
    enum tab_form form = TABS_SPACED;
    while (form != TABS_CURRENT && draw_tabs(trial, names, count, current, form) > canvas.width)
        form++;
    return draw_tabs(canvas, names, count, current, form);
}

static int hints_width(struct canvas canvas, const char *hints)
{
    int width = canvas_measure(canvas, hints) + 2;
    for (const char *bar = strchr(hints, '|'); bar; bar = strchr(bar + 1, '|'))
        width++;
    return width;
}

void chrome_hints(struct canvas canvas, const char *hints)
{
    while (hints_width(canvas, hints) > canvas.width) {
        hints = strchr(hints, '|');
        if (!hints)
            return;
        hints++;
    }
    int x = canvas.width - hints_width(canvas, hints);
    if (*hints)
        canvas_fill(canvas_part(canvas, x, 0, canvas.width, 1), STYLE_PLAIN, ' ');
    while (*hints) {
        const int key = (int)strcspn(hints, ":");
        const int all = (int)strcspn(hints, "|");
        x = canvas_print(canvas, x + 1, 0, STYLE_KEY, "%.*s", key, hints) + 1;
        if (all > key)
            x = canvas_print(canvas, x, 0, STYLE_DIM, "%.*s", all - key - 1, hints + key + 1) + 1;
        hints += all + (hints[all] == '|');
    }
}

void chrome_placeholder(struct canvas canvas, const char *text)
{
    const int width = int_min(canvas_measure(canvas, text), int_min(canvas.width - 2, 72));
    const int x = (canvas.width - width) / 2;
    const int rows = document_wrap(canvas_part(canvas, x, 0, width, 0), STYLE_PLAIN, text);
    const int y = int_max(0, (canvas.height - rows) / 2);
    document_wrap(canvas_part(canvas, x, y, width, rows), STYLE_PLAIN, text);
}
