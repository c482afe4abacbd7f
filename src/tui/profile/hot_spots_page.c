/* The costliest instructions and source lines, and why warps stalled. */

#include "tui/profile/listing.h"

#include <string.h>

enum {
    SHARE,
    COST,
    EXECUTED,
    WHERE,
    PIPE,
    TEXT,
};

static const char *file_name(const char *location)
{
    return location ? basename(location) : NULL;
}

static struct listed spot_cell(const void *context, size_t row, int column)
{
    const struct spot_list *const list = context;
    const struct hot_spot *const spot = &list->spots.items[row];
    const enum spot_cost length = spot_length_cost(list);
    switch (column) {
    case SHARE:
        return listed_measure(spot_share(list, spot), MEASURE_FRACTION);
    case COST:
        return listed_measure(spot->costs[length], wording_cost_measure(length));
    case EXECUTED:
        return listed_measure(spot->costs[COST_EXECUTED], MEASURE_PLAIN);
    case WHERE:
        return listed_text(spot->address ? spot->address : file_name(spot->location));
    case PIPE:
        return listed_text(spot->pipe);
    default:
        return listed_text(spot->text);
    }
}

/* A source line has no pipe, so its text moves up a column. */
static struct listed line_cell(const void *context, size_t row, int column)
{
    return spot_cell(context, row, column == PIPE ? TEXT : column);
}

static void draw_details(struct canvas canvas, const struct spot_list *list,
                         const struct hot_spot *spot)
{
    char *const extras = wording_spot_extras(list, spot);
    canvas_fill(canvas_take_top(&canvas, 1), STYLE_DIM, U'─');
    canvas = canvas_inset(canvas, 1, 0);
    canvas_align(canvas_take_top(&canvas, 1), ALIGN_END, STYLE_PLAIN,
                 wording_or_missing(spot->location));
    canvas_text(canvas, 0, 0, STYLE_STRONG, spot->text ? spot->text : "");
    canvas_text(canvas, 0, 1, STYLE_DIM, extras);
    free(extras);
}

static void draw_spots(struct canvas canvas, const struct spot_list *list, bool are_lines,
                       struct page_state *state)
{
    const struct column source = {"source", 10, ALIGN_LEFT, 1, 200};
    const struct column columns[] = {
        [SHARE] = {"share", 6, ALIGN_RIGHT, 0, 0},
        [COST] = {wording_cost_title(spot_length_cost(list)), 11, ALIGN_RIGHT, 2, 0},
        [EXECUTED] = {"executed", 11, ALIGN_RIGHT, 4, 0},
        [WHERE] = {are_lines ? "line" : "address", 12, ALIGN_END, 0, are_lines ? 24 : 14},
        [PIPE] = are_lines ? source : (struct column){"pipe", 8, ALIGN_LEFT, 3, 10},
        [TEXT] = {"instruction", 11, ALIGN_LEFT, 1, 200},
    };
    const struct canvas details = page_take_panel(&canvas, 4, 5);
    const struct listing listing = {columns,
                                    COUNT_OF(columns) - are_lines,
                                    list->spots.count,
                                    are_lines ? line_cell : spot_cell,
                                    NULL,
                                    list};
    if (listing_draw(&listing, canvas, state))
        draw_details(details, list, &list->spots.items[state->row]);
}

static const struct column STALL_COLUMNS[] = {{"share", 6, ALIGN_RIGHT, 0, 0},
                                              {"samples", 11, ALIGN_RIGHT, 1, 0},
                                              {"reason", 10, ALIGN_LEFT, 0, 32},
                                              {"", 8, ALIGN_LEFT, 2, 40}};

static struct listed stall_cell(const void *context, size_t row, int column)
{
    const struct hot_spots *const hot = context;
    const struct stall_reason *const reason = &hot->stalls.items[row];
    const double share = stall_share(hot, reason);
    const struct listed cells[] = {listed_measure(share, MEASURE_FRACTION),
                                   listed_measure(reason->samples, MEASURE_PLAIN),
                                   listed_text(reason->name), listed_bar(share)};
    return cells[column];
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct hot_spots *const hot = &view->profile->hot_spots;
    const struct spot_list *lists[3] = {NULL}; /* the stall reasons are the NULL after the others */
    size_t count = 0;
    if (hot->instructions.spots.count > 0)
        lists[count++] = &hot->instructions;
    if (hot->lines.spots.count > 0)
        lists[count++] = &hot->lines;
    count += hot->stalls.count > 0;

    const struct spot_list *const list = lists[page_choice(view->state, count)];
    if (list) {
        const bool are_lines = list == &hot->lines;
        page_heading(&canvas, view->state, count, "Hot spots: %s, by %s",
                     are_lines ? "source lines" : "instructions",
                     wording_cost_title(list->ranked_by));
        draw_spots(canvas, list, are_lines, view->state);
        return;
    }
    const struct listing listing = {
        STALL_COLUMNS, COUNT_OF(STALL_COLUMNS), hot->stalls.count, stall_cell, NULL, hot};
    page_heading(&canvas, view->state, count, "Hot spots: stall reasons");
    listing_draw(&listing, canvas, view->state);
}

const struct page HOT_SPOTS_PAGE = {"Hot", ">:sort|/:filter|Tab:instructions, lines", true, draw,
                                    NULL};
