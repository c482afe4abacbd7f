/* The start of the help, in columns, for the rows of a large screen that nothing else needs. */
#include "tui/keys.h"
#include "tui/pane/pane.h"
#include "tui/view/guide.h"

enum {
    LEAST_COLUMN_WIDTH = 58
};

static struct canvas column_at(struct canvas canvas, int index, int count)
{
    const int width = canvas.width / count;
    return canvas_part(canvas, index * width + 1, 0, width - 2, canvas.height);
}

/* As many as fit, or fewer if the text would then stop short of the last row. */
static int column_count(const struct document *text, struct canvas canvas)
{
    int count = int_max(canvas.width / LEAST_COLUMN_WIDTH, 1);
    while (count > 1 && document_height(text, column_at(canvas, 0, count)) < count * canvas.height)
        count--;
    return count;
}

/* With few rows, headings and the blank lines above them would be most of what is shown. */
static void drop_headings(struct document *text)
{
    for (size_t i = text->paragraphs.count; i-- > 0;) {
        if (!text->paragraphs.items[i].label) {
            free(text->paragraphs.items[i].text);
            ARRAY_REMOVE(&text->paragraphs, i, 1);
        }
    }
}

/* The guide is mostly about rings, so it comes first only where there are records. */
static struct document write_help(bool has_records)
{
    struct document text = {0};
    if (has_records)
        guide_describe(&text);
    keys_describe(&text);
    if (!has_records)
        guide_describe(&text);
    drop_headings(&text);
    return text;
}

/* Most frames have no rows for this pane, so its text is written only when it is drawn. */
static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    (void)ui;
    const bool has_records = frame->run && frame->run->records > 0;
    *rows = (struct pane_rows){.least = 1, .all = canvas.height, .priority = PRIORITY_SPARE};
    return memory_copy(&has_records, sizeof has_records);
}

/* Takes the paragraphs that fit a column whole off `rest`. */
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
    taken.paragraphs.count = count;
    rest->paragraphs.items += count;
    rest->paragraphs.count -= count;
    return taken;
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    struct document text = write_help(*(const bool *)data);
    struct document rest = text;
    pane_draw_title(title, "help", NULL, "?:all");
    const int count = column_count(&rest, body);
    for (int i = 0; i < count; i++) {
        const struct canvas column = column_at(body, i, count);
        const struct document part = i == count - 1 ? rest : take_column(&rest, column);
        document_draw_start(&part, column);
    }
    document_free(&text);
}

const struct pane HELP_PANE = {open_pane, draw, free};
