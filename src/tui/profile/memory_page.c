/* The memory paths and the profiler's tables, as means or for one block. */
#include <string.h>

#include "base/text.h"
#include "tui/profile/listing.h"

enum {
    FIGURE_WIDTH = 11,
    FIGURE_COLUMN_LIMIT = TABLE_COLUMN_LIMIT - 2, /* beside the name and the bar */
    INDEX_WIDTH = 22,
    WIDTH_FOR_INDEX = 104,
};

struct shown_sheet {
    const struct sheet_set *set;
    const struct sheet *sheet;
    const struct block_key *block; /* NULL for the means */
    int figure_count;
    int percent_column; /* the one that gets a bar, or -1 */
};

static struct shown_sheet sheet_at(const struct profile *profile, size_t index)
{
    const size_t path_sheets = profile->paths.sheets.count;
    const struct sheet_set *const set =
        index < path_sheets ? &profile->paths : &profile->memory_tables;
    return (struct shown_sheet){
        .set = set, .sheet = &set->sheets.items[index < path_sheets ? index : index - path_sheets]};
}

static double figure_at(const struct shown_sheet *shown, size_t row, int column)
{
    const struct sheet_cell *const figure = &shown->sheet->rows.items[row].cells.items[column];
    return shown->block ? sheet_cell_value(figure, shown->block->position) : figure->spread.mean;
}

static struct listed cell(const void *context, size_t row, int column)
{
    const struct shown_sheet *const shown = context;
    if (column == 0)
        return listed_text(shown->sheet->rows.items[row].name);
    if (column > shown->figure_count)
        return listed_bar(figure_at(shown, row, shown->percent_column) / 100);
    return listed_measure(figure_at(shown, row, column - 1), MEASURE_PLAIN);
}

static size_t plan_columns(struct shown_sheet *shown, struct canvas canvas, struct column *columns)
{
    const struct sheet *const sheet = shown->sheet;
    int name_width = 0;
    ARRAY_EACH (row, &sheet->rows)
        name_width = int_max(name_width, canvas_measure(canvas, row->name));
    size_t count = 0;
    columns[count++] = (struct column){"name", int_clamp(name_width, 5, canvas.width / 3),
                                       ALIGN_LEFT, 0, name_width};
    shown->figure_count = int_min((int)sheet->columns.count, FIGURE_COLUMN_LIMIT);
    shown->percent_column = -1;
    for (int i = 0; i < shown->figure_count; i++) {
        const char *const title = sheet->columns.items[i];
        columns[count++] = (struct column){title, FIGURE_WIDTH, ALIGN_RIGHT,
                                           strcmp(title, PATHS_REQUESTS) == 0 ? 2 : 1,
                                           canvas_measure(canvas, title) + 1};
        if (strchr(title, '%'))
            shown->percent_column = i;
    }
    if (shown->percent_column >= 0)
        columns[count++] = (struct column){"", 8, ALIGN_LEFT, 3, 30};
    return count;
}

static void draw_index(struct canvas canvas, const struct profile *profile, int count, int choice)
{
    struct list scroll = {.selected = choice};
    list_fit(&scroll, count, canvas.height);
    canvas_fill(canvas_take_right(&canvas, 1), STYLE_DIM, U'│');
    for (int y = 0; y < canvas.height && scroll.top + y < count; y++) {
        const int index = scroll.top + y;
        canvas_print(canvas, 0, y, index == choice ? STYLE_TITLE : STYLE_DIM, "%s%s",
                     index == choice ? "▸" : " ", sheet_at(profile, (size_t)index).sheet->name);
    }
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct profile *const profile = view->profile;
    const size_t count = profile->paths.sheets.count + profile->memory_tables.sheets.count;
    struct shown_sheet shown = sheet_at(profile, page_choice(view->state, count));
    const size_t blocks = shown.set->blocks.count;
    const size_t cursor = page_cursor(view->state, 1 + blocks);
    shown.block = cursor > 0 ? &shown.set->blocks.items[cursor - 1] : NULL;
    const struct label scope =
        shown.block ? label_of("block %s", wording_id(shown.block->id).text)
                    : label_of("mean of %zu block%s", blocks, text_plural((int64_t)blocks));
    page_heading(&canvas, view->state, count, "Memory: %s, %s", shown.sheet->name, scope.text);
    if (canvas.width >= WIDTH_FOR_INDEX)
        draw_index(canvas_take_left(&canvas, INDEX_WIDTH), profile, (int)count,
                   view->state->choice);

    struct column columns[TABLE_COLUMN_LIMIT];
    const size_t column_count = plan_columns(&shown, canvas, columns);
    const struct listing listing = {columns, column_count, shown.sheet->rows.count,
                                    cell,    NULL,         &shown};
    listing_draw(&listing, canvas, view->state);
}

const struct page MEMORY_PAGE = {"Memory", ">:sort|/:filter|←→:mean, block|Tab:table", true, draw,
                                 NULL};
