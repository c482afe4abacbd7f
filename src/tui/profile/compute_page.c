/* How busy each pipe was, and the pipes' counters, with the selected one drawn by block. */
#include <string.h>

#include "base/text.h"
#include "tui/profile/listing.h"
#include "tui/widget/chrome.h"

enum {
    NAME,
    GROUP,
    MEAN,
    MIN,
    MAX,
    BAR,
};

struct pipe_figure {
    const char *group;
    const char *name;
    enum measure measure;
    const struct sheet_cell *cell;
};

typedef ARRAY(struct pipe_figure) pipe_figures;

static void add_set(pipe_figures *figures, const struct sheet_set *set)
{
    ARRAY_EACH (sheet, &set->sheets) {
        ARRAY_EACH (row, &sheet->rows)
            ARRAY_PUSH(figures, (struct pipe_figure){sheet->name, row->name, row->measure,
                                                     row->cells.items});
    }
}

/* The profiler lists the transfer and scalar pipes among its memory tables. */
static void add_other_pipes(pipe_figures *figures, const struct sheet_set *tables)
{
    ARRAY_EACH (sheet, &tables->sheets) {
        if (!text_starts_with(sheet->name, "Pipe"))
            continue;
        const char *const group = sheet->name + strlen("Pipe");
        ARRAY_EACH (row, &sheet->rows) {
            const struct sheet_cell *const cell = sheet_find_cell(sheet, row, PIPE_ACTIVE_RATE);
            if (cell)
                ARRAY_PUSH(figures, (struct pipe_figure){group + strspn(group, " "), row->name,
                                                         MEASURE_PERCENT, cell});
        }
    }
}

/* What a full bar stands for, if the figure is a share. */
static double whole_of(const struct pipe_figure *figure)
{
    return figure->measure == MEASURE_PERCENT    ? 100
           : figure->measure == MEASURE_FRACTION ? 1
                                                 : MISSING;
}

static struct listed cell(const void *context, size_t row, int column)
{
    const struct pipe_figure *const figure = (const struct pipe_figure *)context + row;
    const struct spread *const spread = &figure->cell->spread;
    const double figures[] = {[MEAN] = spread->mean, [MIN] = spread->min, [MAX] = spread->max};
    if (column == NAME || column == GROUP)
        return listed_text(column == NAME ? figure->name : figure->group);
    if (column == BAR)
        return listed_bar(spread->mean / whole_of(figure));
    return listed_measure(figures[column], figure->measure);
}

static void draw_by_block(struct canvas panel, const struct pipe_figure *figure,
                          struct page_state *state)
{
    const struct sheet_cell *const blocks = figure->cell;
    if (blocks->values.count == 0)
        return;
    const size_t cursor = page_cursor(state, blocks->values.count);
    const struct block_value *const pointed = &blocks->values.items[cursor];
    const struct canvas rule = canvas_take_top(&panel, 1);
    canvas_print(rule, chrome_rule(rule, figure->name), 0, STYLE_PLAIN, "%s, block %s: %s ",
                 figure->group, wording_id(pointed->block.id).text,
                 wording_measure(pointed->value, figure->measure).text);
    page_draw_blocks(canvas_inset(panel, 1, 0), blocks, blocks->spread.max, cursor);
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct profile *const profile = view->profile;
    const bool has_use = profile->pipe_use.sheets.count > 0;
    const size_t choices = has_use && profile->pipe_counts.sheets.count > 0 ? 2 : 1;
    const bool shows_use = page_choice(view->state, choices) == 0 && has_use;
    pipe_figures figures = {0};
    add_set(&figures, shows_use ? &profile->pipe_use : &profile->pipe_counts);
    if (shows_use)
        add_other_pipes(&figures, &profile->memory_tables);

    page_heading(&canvas, view->state, choices, "Compute: %s",
                 shows_use ? "share of each block's cycles" : "counters");
    const struct canvas panel = page_take_panel(&canvas, int_clamp(canvas.height / 4, 4, 10), 4);
    int name_width = 0;
    ARRAY_EACH (figure, &figures)
        name_width = int_max(name_width, canvas_measure(canvas, figure->name));
    const int width = shows_use ? 7 : 11;
    const struct column columns[] = {
        [NAME] = {"figure", int_clamp(name_width, 7, canvas.width * 2 / 5), ALIGN_LEFT, 0,
                  name_width},
        [GROUP] = {"core", shows_use ? 12 : 7, ALIGN_LEFT, 1, 0},
        [MEAN] = {"mean", width, ALIGN_RIGHT, 0, 0},
        [MIN] = {"min", width, ALIGN_RIGHT, 3, 0},
        [MAX] = {"max", width, ALIGN_RIGHT, 2, 0},
        [BAR] = {"", 8, ALIGN_LEFT, 4, 40},
    };
    const struct listing listing = {
        columns, shows_use ? COUNT_OF(columns) : BAR, figures.count, cell, NULL, figures.items};
    if (listing_draw(&listing, canvas, view->state) && figures.items)
        draw_by_block(panel, &figures.items[view->state->row], view->state);
    ARRAY_FREE(&figures);
}

const struct page COMPUTE_PAGE = {"Compute", ">:sort|/:filter|←→:block|Tab:use, counters", true,
                                  draw, NULL};
