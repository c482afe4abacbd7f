#include "tui/widget/table.h"

static int width_taken(const struct table_layout *layout)
{
    int taken = -1;
    for (size_t i = 0; i < layout->count; i++)
        taken += layout->width[i] > 0 ? layout->width[i] + 1 : 0;
    return taken;
}

/* Among equals the rightmost goes, and the first column never does. */
static bool drop_a_column(struct table_layout *layout)
{
    size_t victim = 0;
    for (size_t i = 1; i < layout->count; i++) {
        const bool worse = victim == 0 || layout->columns[i].drop >= layout->columns[victim].drop;
        if (layout->width[i] > 0 && worse)
            victim = i;
    }
    if (victim > 0)
        layout->width[victim] = 0;
    return victim > 0;
}

static void share_out(struct table_layout *layout, int spare)
{
    for (int before = 0; spare > 0 && spare != before;) {
        before = spare;
        for (size_t i = 0; i < layout->count && spare > 0; i++) {
            if (layout->width[i] > 0 && layout->width[i] < layout->columns[i].widest) {
                layout->width[i]++;
                spare--;
            }
        }
    }
}

struct table_layout table_lay_out(const struct column *columns, size_t count, int width)
{
    struct table_layout layout = {.columns = columns};
    for (; layout.count < count && layout.count < TABLE_COLUMN_LIMIT; layout.count++)
        layout.width[layout.count] = columns[layout.count].width;
    while (width_taken(&layout) > width && drop_a_column(&layout))
        continue;
    layout.width[0] = int_clamp(layout.width[0], 0, width);
    share_out(&layout, width - width_taken(&layout));

    int x = 0;
    for (size_t i = 0; i < layout.count; i++) {
        layout.x[i] = x;
        x += layout.width[i] > 0 ? layout.width[i] + 1 : 0;
    }
    return layout;
}

struct canvas table_cell(struct table_row row, int column)
{
    return canvas_part(row.canvas, row.layout->x[column], 0, row.layout->width[column],
                       row.canvas.height);
}

void table_text(struct table_row row, int column, enum style style, const char *text)
{
    canvas_align(table_cell(row, column), row.layout->columns[column].align, style, text);
}

static void draw_titles(const struct table *table, struct table_row row)
{
    for (int i = 0; i < (int)row.layout->count; i++) {
        const bool sorted = i == table->sorted_by;
        table_text(row, i, sorted ? STYLE_TITLE : STYLE_DIM, table->columns[i].title);
    }
    if (table->sorted_by == TABLE_UNSORTED || row.layout->width[table->sorted_by] == 0)
        return;
    const struct column *const column = &table->columns[table->sorted_by];
    const int length = column->align == ALIGN_RIGHT ? row.layout->width[table->sorted_by]
                                                    : canvas_measure(row.canvas, column->title);
    canvas_put(row.canvas, row.layout->x[table->sorted_by] + length, 0, STYLE_TITLE, U'▾');
}

void table_draw(const struct table *table, struct canvas canvas, struct list *list)
{
    const struct canvas titles = canvas_take_top(&canvas, canvas.height > 1);
    list_fit(list, table->row_count, canvas.height);
    const int margin = canvas.width >= 30; /* for the selection's pointer and the scroll bar */
    const struct table_layout layout =
        table_lay_out(table->columns, table->column_count, canvas.width - 2 * margin);
    draw_titles(table,
                (struct table_row){&layout, canvas_part(titles, margin, 0, titles.width, 1)});

    for (int y = 0; y < canvas.height && list->top + y < table->row_count; y++) {
        const struct canvas line = canvas_row(canvas, y);
        table->draw_row(table->context, list->top + y,
                        (struct table_row){&layout, canvas_inset(line, margin, 0)});
        if (list->top + y == list->selected && !table->unfocused) {
            canvas_put(line, margin - 1, 0, STYLE_SELECTED, U'▸');
            canvas_restyle(line, STYLE_SELECTED);
        }
    }
    if (margin)
        list_draw_scrollbar(list, canvas);
}
