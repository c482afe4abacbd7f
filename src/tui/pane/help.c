/* The start of the help, in columns, for the rows of a large screen that nothing else needs. */
#include "tui/keys.h"
#include "tui/pane/pane.h"
#include "tui/view/guide.h"

enum {
    LEAST_COLUMN_WIDTH = 58,
    LEAST_ROWS = 3
};

static int column_count(struct canvas canvas)
{
    return int_max(canvas.width / LEAST_COLUMN_WIDTH, 1);
}

static struct canvas column_at(struct canvas canvas, int index)
{
    const int width = canvas.width / column_count(canvas);
    return canvas_part(canvas, index * width + 1, 0, width - 1, canvas.height);
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    (void)ui;
    struct document text = {0};
    const bool has_records = frame->run && frame->run->records > 0;
    if (has_records)
        guide_describe(&text);
    keys_describe(&text);
    if (!has_records)
        guide_describe(&text);
    *rows =
        (struct pane_rows){.least = LEAST_ROWS, .all = canvas.height, .priority = PRIORITY_SPARE};
    return memory_copy(&text, sizeof text);
}

/* Takes the paragraphs that fit a column whole off `rest`. A heading stays with its text. */
static struct document take_column(struct document *rest, struct canvas column)
{
    struct document taken = *rest;
    struct document next = *rest;
    size_t count = 0;
    next.paragraphs.count = 1;
    for (int rows = 0; count < rest->paragraphs.count; count++, next.paragraphs.items++) {
        rows += document_height(&next, column);
        if (rows > column.height && count > 0)
            break;
    }
    count -= count > 1 && taken.paragraphs.items[count - 1].style == STYLE_TITLE;
    taken.paragraphs.count = count;
    count += count < rest->paragraphs.count && !*rest->paragraphs.items[count].text;
    rest->paragraphs.items += count;
    rest->paragraphs.count -= count;
    return taken;
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    struct document rest = *(const struct document *)data;
    pane_draw_title(title, "help", NULL, "?:all");
    for (int i = 0; i < column_count(body); i++) {
        const struct canvas column = column_at(body, i);
        const struct document part =
            i == column_count(body) - 1 ? rest : take_column(&rest, column);
        document_draw_start(&part, column);
    }
}

const struct pane HELP_PANE = {open_pane, draw, pane_close_document};
