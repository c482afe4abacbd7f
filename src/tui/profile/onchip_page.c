/* One on-chip memory: a map of its allocations by address and lifetime, and a list of them. */
#include "tui/profile/listing.h"
#include "tui/widget/axis.h"

enum {
    BUFFER,
    SIZE,
    COPIES,
    START,
    END,
    LOCATION,
};

enum {
    AXIS_WIDTH = 6,
    TICK_SPACING = 8,
};

static const struct column COLUMNS[] = {
    [BUFFER] = {"buffer", 8, ALIGN_LEFT, 0, 24}, [SIZE] = {"size", 9, ALIGN_RIGHT, 0, 0},
    [COPIES] = {"copies", 6, ALIGN_RIGHT, 2, 0}, [START] = {"from", 5, ALIGN_RIGHT, 1, 7},
    [END] = {"to", 5, ALIGN_RIGHT, 1, 7},        [LOCATION] = {"source", 10, ALIGN_END, 3, 80},
};

static struct listed cell(const void *context, size_t row, int column)
{
    const struct allocation *const allocation = (const struct allocation *)context + row;
    switch (column) {
    case BUFFER:
        return listed_text(allocation->buffer);
    case SIZE:
        return listed_measure(listed_id(allocation->bytes).value, MEASURE_BYTES);
    case COPIES:
        return listed_id(allocation->offsets.count ? (int64_t)allocation->offsets.count : UNKNOWN);
    case START:
        return listed_id(allocation->start);
    case END:
        return listed_id(allocation->end);
    default:
        return listed_text(allocation->location);
    }
}

static int column_of(const struct onchip_scope *scope, struct canvas area, int64_t position)
{
    return page_scale((double)(position - scope->first) / (double)(scope->last + 1 - scope->first),
                      area.width);
}

/* Addresses grow downwards. */
static int row_of(const struct onchip_scope *scope, struct canvas area, int64_t address)
{
    return page_scale((double)address / (double)scope->footprint, area.height);
}

static void draw_allocation(struct canvas area, const struct onchip_scope *scope, size_t index,
                            bool selected)
{
    static const enum style STYLES[] = {STYLE_BLUE, STYLE_CYAN, STYLE_MAGENTA};
    const struct allocation *const allocation = &scope->allocations.items[index];
    if (!allocation_has_lifetime(allocation) || !figure_known(allocation->bytes))
        return;
    const int left = column_of(scope, area, allocation->start);
    const int width = int_max(column_of(scope, area, allocation->end + 1) - left, 1);
    ARRAY_EACH (offset, &allocation->offsets) {
        if (!figure_known(*offset))
            continue;
        const int top = row_of(scope, area, *offset);
        const int height = int_max(row_of(scope, area, *offset + allocation->bytes) - top, 1);
        const struct canvas box = canvas_part(area, left, top, width, height);
        const enum style style = selected ? STYLE_WARN : STYLES[index % COUNT_OF(STYLES)];
        canvas_fill(box, style, selected ? U'█' : index % 2 ? U'▒' : U'░');
        if (canvas_measure(box, allocation->buffer) < box.width)
            canvas_text(box, 0, 0, style, allocation->buffer);
    }
}

static void draw_axes(struct canvas left, struct canvas bottom, const struct onchip_scope *scope)
{
    const int64_t bytes = (int64_t)axis_step_binary((double)scope->footprint, left.height / 2);
    axis_draw_left(left);
    for (int64_t address = 0; address < scope->footprint; address += bytes)
        axis_tick_left(left, row_of(scope, left, address), format_bytes(address).text);

    const double span = (double)(scope->last + 1 - scope->first);
    const int64_t step = figure_max((int64_t)axis_step(span, bottom.width / TICK_SPACING), 1);
    canvas_text(canvas_take_left(&bottom, AXIS_WIDTH), 1, 1, STYLE_DIM, "IR");
    axis_draw_bottom(bottom);
    for (int64_t at = (scope->first + step - 1) / step * step; at <= scope->last; at += step)
        axis_tick_bottom(bottom, column_of(scope, bottom, at), wording_id(at).text);
    if (figure_known(scope->peak_at))
        canvas_put(bottom, column_of(scope, bottom, scope->peak_at), 0, STYLE_WARN, U'▲');
}

static void draw_map(struct canvas canvas, const struct onchip_scope *scope, size_t selected)
{
    const struct canvas bottom = canvas_take_bottom(&canvas, 2);
    draw_axes(canvas_take_left(&canvas, AXIS_WIDTH), bottom, scope);
    for (size_t i = 0; i < scope->allocations.count; i++)
        draw_allocation(canvas, scope, i, false);
    draw_allocation(canvas, scope, selected, true);
}

static void draw_failure(struct canvas *canvas, const struct onchip_scope *scope)
{
    char *const text = memory_format("The compiler failed: %s", wording_or_missing(scope->error));
    const struct canvas room =
        canvas_part(*canvas, 1, 0, canvas->width - 2, int_max(canvas->height / 3, 1));
    canvas_take_top(canvas, int_min(document_wrap(room, STYLE_BAD, text), room.height));
    free(text);
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct onchip *const onchip = &view->profile->onchip;
    const struct onchip_scope *const scope =
        &onchip->scopes.items[page_choice(view->state, onchip->scopes.count)];
    page_heading(&canvas, view->state, onchip->scopes.count, "On-chip memory: %s", scope->name);
    if (scope->failed)
        draw_failure(&canvas, scope);
    canvas_text(canvas_take_top(&canvas, 1), 1, 0, STYLE_STRONG, wording_onchip_peak(scope).text);

    const struct canvas readout = page_take_panel(&canvas, 1, 3);
    const bool has_map = scope->footprint > 0 && figure_known(scope->first) && canvas.height >= 9;
    const int rows = int_min(1 + (int)scope->allocations.count, canvas.height * 2 / 5);
    const struct canvas list = canvas_take_bottom(&canvas, has_map ? rows : canvas.height);
    const struct listing listing = {
        COLUMNS, COUNT_OF(COLUMNS), scope->allocations.count, cell, NULL, scope->allocations.items};
    if (!listing_draw(&listing, list, view->state))
        return;
    const struct allocation *const allocation = &scope->allocations.items[view->state->row];
    if (has_map)
        draw_map(canvas_inset(canvas, 1, 0), scope, (size_t)view->state->row);
    canvas_print(readout, 1, 0, STYLE_PLAIN, "%s is %sat %s", allocation->buffer,
                 allocation->temporary ? "a temporary, " : "", wording_offsets(allocation).text);
}

const struct page ONCHIP_PAGE = {"On-chip", ">:sort|/:filter|↑↓:buffer|Tab:memory", true, draw,
                                 NULL};
