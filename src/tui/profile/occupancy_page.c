/* A heat map of the cores for one metric, each kind of core beside its own median. */
#include "tui/profile/page.h"
#include "tui/widget/chrome.h"

enum {
    MARGIN = 6,         /* for the labels of rows */
    NARROWEST_TILE = 3, /* with the gap before it, where the cursor goes */
    TILE_WITH_FIGURE = 14,
    WIDEST_TILE = 18,
    ENGINE_HEADING_ROWS = 2,
};

static const struct shade {
    double up_to; /* of the median */
    uint32_t glyph;
    enum style style;
    const char *legend;
} SHADES[] = {
    {0.80, U'▁', STYLE_BLUE, "20% below"},    {0.95, U'░', STYLE_CYAN, "5% below"},
    {1.05, U'▒', STYLE_GOOD, "median"},       {1.20, U'▓', STYLE_WARN, "5% above"},
    {INFINITY, U'█', STYLE_BAD, "20% above"},
};

/* Where a subcore goes. A core is a column and a lane is a row; cores wrap in bands. */
struct tile {
    int x;
    int y;
    int band_y; /* of the row of core numbers above it */
};

struct heat_map {
    struct tile *tiles; /* one for each subcore */
    int tile_width;
};

static bool starts_engine(const struct subcore *subcores, size_t i)
{
    return i == 0 || subcores[i].engine != subcores[i - 1].engine;
}

static bool starts_core(const struct subcore *subcores, size_t i)
{
    return starts_engine(subcores, i) || subcores[i].core != subcores[i - 1].core;
}

static struct heat_map lay_out(const struct occupancy *occupancy, int width)
{
    const struct subcore *const subcores = occupancy->subcores.items;
    int most_cores = 1;
    for (size_t i = 0, cores = 0; i < occupancy->subcores.count; i++) {
        cores = starts_engine(subcores, i) ? 1 : cores + starts_core(subcores, i);
        most_cores = int_max(most_cores, (int)cores);
    }
    const struct heat_map map = {
        memory_new(occupancy->subcores.count, sizeof(struct tile)),
        int_clamp((width - MARGIN) / most_cores, NARROWEST_TILE, WIDEST_TILE)};

    struct tile at = {0};
    int bottom = 0;
    for (size_t i = 0; i < occupancy->subcores.count; i++) {
        if (starts_engine(subcores, i))
            at = (struct tile){MARGIN, 0, bottom + ENGINE_HEADING_ROWS};
        else if (starts_core(subcores, i) && at.x + 2 * map.tile_width > width)
            at = (struct tile){MARGIN, 0, bottom};
        else if (starts_core(subcores, i))
            at.x += map.tile_width;
        at.y = (starts_core(subcores, i) ? at.band_y : at.y) + 1;
        bottom = int_max(bottom, at.y + 1);
        map.tiles[i] = at;
    }
    return map;
}

/* The metrics that the file has, from the default one on. Returns how many. */
static size_t list_metrics(const struct occupancy *occupancy, enum occupancy_metric *metrics)
{
    const enum occupancy_metric first = occupancy_default_metric(occupancy);
    size_t count = 0;
    for (unsigned i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
        const enum occupancy_metric metric = (first + i) % OCCUPANCY_METRIC_COUNT;
        if (i == 0 || occupancy->spreads[metric].count > 0)
            metrics[count++] = metric;
    }
    return count;
}

static const struct shade *shade_of(double value, double median)
{
    const double ratio = value == median ? 1 : value / median;
    const struct shade *shade = SHADES;
    while (ratio > shade->up_to)
        shade++;
    return shade;
}

static void draw_engine_heading(struct canvas canvas, int y, const struct engine *engine,
                                enum occupancy_metric metric)
{
    static const char *const NAMES[] = {"min", "p10", "median", "p90", "max"};
    const struct spread *const spread = &engine->spreads[metric];
    const double figures[] = {spread->min, spread->p10, spread->median, spread->p90, spread->max};
    const int after = canvas_print(canvas, 1, y, STYLE_STRONG, "%s cores", engine->name);
    canvas_print(canvas, after + 2, y, STYLE_PLAIN, "spread %s",
                 wording_measure(spread->relative, MEASURE_FRACTION).text);
    int x = 1;
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        x = canvas_text(canvas, x, y + 1, STYLE_DIM, NAMES[i]) + 1;
        x = canvas_text(canvas, x, y + 1, STYLE_PLAIN,
                        wording_measure(figures[i], OCCUPANCY_METRICS[metric].measure).text) +
            2;
    }
}

static void draw_tile(struct canvas tile, double value, double median, enum measure measure)
{
    if (tile.width + 1 >= TILE_WITH_FIGURE)
        canvas_text(canvas_take_right(&tile, TILE_WITH_FIGURE - NARROWEST_TILE), 1, 0, STYLE_PLAIN,
                    wording_measure(value, measure).text);
    if (isnan(value))
        canvas_put(tile, 0, 0, STYLE_DIM, '?');
    else
        canvas_fill(tile, shade_of(value, median)->style, shade_of(value, median)->glyph);
}

static void draw_map(struct canvas canvas, const struct occupancy *occupancy,
                     enum occupancy_metric metric, size_t cursor)
{
    const struct heat_map map = lay_out(occupancy, canvas.width);
    const int top = int_max(0, map.tiles[cursor].y + 1 - canvas.height);
    for (size_t i = 0; i < occupancy->subcores.count; i++) {
        const struct subcore *const subcore = &occupancy->subcores.items[i];
        const struct engine *const engine = &occupancy->engines.items[subcore->engine];
        const struct tile tile = map.tiles[i];
        const int y = tile.y - top;
        const int band_y = tile.band_y - top;
        if (starts_engine(occupancy->subcores.items, i))
            draw_engine_heading(canvas, band_y - ENGINE_HEADING_ROWS, engine, metric);
        if (y < 0 || band_y >= canvas.height)
            continue;
        canvas_text(canvas, 1, band_y, STYLE_DIM, "core");
        if (canvas_is_blank(canvas, tile.x, band_y))
            canvas_text(canvas, tile.x + 1, band_y, STYLE_DIM, wording_id(subcore->core).text);
        if (tile.x == MARGIN)
            canvas_print(canvas, 2, y, STYLE_DIM, ".%.3s", wording_id(subcore->lane).text);
        draw_tile(canvas_part(canvas, tile.x + 1, y, map.tile_width - 1, 1),
                  subcore->values[metric], engine->spreads[metric].median,
                  OCCUPANCY_METRICS[metric].measure);
        if (i == cursor)
            canvas_put(canvas, tile.x, y, STYLE_SELECTED, U'▸');
    }
    free(map.tiles);
}

static void draw_legend(struct canvas canvas)
{
    int x = 1;
    for (size_t i = 0; i < COUNT_OF(SHADES); i++) {
        canvas_fill(canvas_part(canvas, x, 0, 2, 1), SHADES[i].style, SHADES[i].glyph);
        x = canvas_text(canvas, x + 3, 0, STYLE_DIM, SHADES[i].legend) + 2;
    }
}

static void draw_readout(struct canvas canvas, const struct occupancy *occupancy, size_t cursor)
{
    const struct subcore *const subcore = &occupancy->subcores.items[cursor];
    struct buffer text = {0};
    buffer_format(&text, "%s %s.%s", occupancy->engines.items[subcore->engine].name,
                  wording_id(subcore->core).text, wording_id(subcore->lane).text);
    if (occupancy->unpacked)
        buffer_format(&text, ", unpacked from core_id %s", wording_id(subcore->core_id).text);
    chrome_rule(canvas_take_top(&canvas, 1), buffer_text(&text));
    buffer_clear(&text);
    for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
        if (occupancy->spreads[i].count > 0)
            buffer_format(&text, "%s%s %s", text.length > 0 ? ", " : "", OCCUPANCY_METRICS[i].title,
                          wording_measure(subcore->values[i], OCCUPANCY_METRICS[i].measure).text);
    }
    document_wrap(canvas_inset(canvas, 1, 0), STYLE_PLAIN, buffer_text(&text));
    buffer_free(&text);
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct occupancy *const occupancy = &view->profile->occupancy;
    enum occupancy_metric metrics[OCCUPANCY_METRIC_COUNT];
    const size_t count = list_metrics(occupancy, metrics);
    const enum occupancy_metric metric = metrics[page_choice(view->state, count)];
    const size_t cursor = page_cursor(view->state, occupancy->subcores.count);
    page_heading(&canvas, view->state, count, "Occupancy: %s", OCCUPANCY_METRICS[metric].title);
    draw_readout(page_take_panel(&canvas, 3, 4), occupancy, cursor);
    draw_legend(page_take_panel(&canvas, 1, 8));
    view->state->width = canvas.width;
    draw_map(canvas, occupancy, metric, cursor);
}

/* Moves to the nearest tile in a direction. A change of row counts as further than any column. */
static bool act(const struct page_view *view, int action)
{
    const struct occupancy *const occupancy = &view->profile->occupancy;
    struct page_state *const state = view->state;
    const int across = (action == ACTION_RIGHT) - (action == ACTION_LEFT);
    const int down = (action == ACTION_DOWN) - (action == ACTION_UP);
    if (action == ACTION_FIRST || action == ACTION_LAST)
        state->cursor = action == ACTION_LAST ? (int)occupancy->subcores.count - 1 : 0;
    if (!across && !down)
        return false;
    const struct heat_map map = lay_out(occupancy, state->width);
    const struct tile from = map.tiles[page_cursor(state, occupancy->subcores.count)];
    int64_t nearest = INT64_MAX;
    for (size_t i = 0; i < occupancy->subcores.count; i++) {
        const int64_t dx = map.tiles[i].x - from.x;
        const int64_t dy = map.tiles[i].y - from.y;
        const int64_t distance = llabs(dy) * INT16_MAX + llabs(dx);
        if (dx * across + dy * down > 0 && distance < nearest) {
            nearest = distance;
            state->cursor = (int)i;
        }
    }
    free(map.tiles);
    return true;
}

const struct page OCCUPANCY_PAGE = {"Occupancy", "←→↑↓:core|Tab:metric", false, draw, act};
