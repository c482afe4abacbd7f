/* The lines of source around a site. */
#include <string.h>

#include "base/text.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"

static void draw_title(const struct excerpt *excerpt, struct canvas row)
{
    char *const path = text_copy_safe(excerpt->path);
    char *const title = excerpt->namesakes > 0
                            ? memory_format(" %s:%d (the best fit of %d) ", path, excerpt->line,
                                            excerpt->namesakes + 1)
                            : memory_format(" %s:%d ", path, excerpt->line);
    chrome_rule(row, NULL);
    canvas_align(canvas_inset(row, 1, 0), ALIGN_END, STYLE_TITLE, title);
    free(title);
    free(path);
}

static void draw_lines(const struct excerpt *excerpt, struct canvas canvas, struct list *list)
{
    const int count = (int)excerpt->lines.count;
    if (list->count == 0)
        list->selected = list->top = int_max(excerpt->line - 1 - canvas.height / 3, 0);
    list_fit(list, count, canvas.height);
    for (int y = 0; y < canvas.height && list->top + y < count; y++) {
        const int number = list->top + y + 1;
        const bool marked = number == excerpt->line;
        const struct canvas row = canvas_part(canvas, 0, y, canvas.width - 1, 1);
        const int x = canvas_print(row, 0, 0, STYLE_DIM, "%s%4d ", marked ? "▸" : " ", number);
        canvas_text(row, x + 1, 0, STYLE_PLAIN, excerpt->lines.items[number - 1]);
        if (marked)
            canvas_restyle(row, STYLE_SELECTED);
    }
    list_draw_scrollbar(list, canvas);
}

void code_draw(struct ui_state *ui, const char *site, struct canvas canvas, struct list *list)
{
    const struct excerpt *const excerpt = source_tree_find(ui->source_tree, site);
    const struct canvas title = canvas_take_top(&canvas, canvas.height > 1);
    if (excerpt && excerpt->path) {
        draw_title(excerpt, title);
        if ((size_t)excerpt->line > excerpt->lines.count)
            canvas_text(canvas_take_top(&canvas, 1), 1, 0, STYLE_WARN,
                        "The file has no such line: is it the one that was built?");
        draw_lines(excerpt, canvas, list);
        return;
    }
    ui->unfinished = !excerpt;
    chrome_rule(title, site);
    chrome_placeholder(canvas, !excerpt ? "Searching --source-dir…"
                               : text_starts_with(site, "(unknown)")
                                   ? "The root scope is the runtime's own, and has no line of code."
                                   : "No file under --source-dir has this name.");
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    (void)frame;
    code_draw(ui, ui->code_site, canvas, &ui_view_state(ui)->list);
}

const struct view CODE_VIEW = {.name = "Code",
                               .hints = "↑↓:scroll|",
                               .needs = NEEDS_NOTHING,
                               .draw = draw,
                               .act = view_scroll};
