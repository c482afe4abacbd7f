/* One pool at full size. The cursor is the playhead, and each column shows its highest value. */
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "tui/runs.h"
#include "tui/view/looks.h"
#include "tui/view/view.h"
#include "tui/widget/axis.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"

enum {
    AXIS_WIDTH = 7,
    ROWS_PER_TICK = 3,
    CELLS_PER_TICK = 12,
    FLAT_PERCENT = 10, /* below this, a chart scaled to the capacity would show nothing */
};

struct chart {
    const struct scene *scene;
    struct place *place;
    struct series series;
    struct gauge gauge; /* over the whole run */
    bool to_data;
    int64_t top;  /* of the scale */
    int64_t step; /* between its ticks */
};

static struct chart chart_of(struct desk *desk, const struct scene *scene)
{
    struct pool pools[POOL_LIMIT];
    const int count = view_pools(&scene->latest, pools);
    struct chart chart = {.scene = scene, .place = desk_place(desk)};
    chart.series = (struct series){pools[view_chosen_pool(desk, scene, pools, count)],
                                   (enum metric)chart.place->mode};
    if (chart.series.pool.ring == NO_RING && chart.series.metric != METRIC_LEVEL)
        chart.series.metric = METRIC_LIVE_AT_EXIT; /* the tensormap has no head or tail */
    chart.gauge = snapshot_gauge(&scene->latest, chart.series.pool);
    const double peak =
        figure_percent(chart.gauge.best[chart.series.metric].value, chart.gauge.usable);
    chart.to_data = !figure_known(chart.gauge.capacity) || chart.place->scale == SCALE_DATA ||
                    (chart.place->scale == SCALE_UNCHOSEN && peak < FLAT_PERCENT);
    return chart;
}

static struct label amount_of(const struct chart *chart, int64_t value)
{
    return resource_format(chart->series.pool.resource, value);
}

static void choose_scale(struct chart *chart, int rows)
{
    const int64_t highest = figure_max(strip_highest(&chart->place->strip, 0), 1);
    const int64_t reach = chart->to_data ? highest : figure_max(highest, chart->gauge.capacity);
    const bool binary = chart->series.pool.resource == RESOURCE_HEAP ||
                        (!chart->to_data && chart->gauge.capacity <= 4096 &&
                         (chart->gauge.capacity & (chart->gauge.capacity - 1)) == 0);
    const double step =
        (binary ? axis_step_binary : axis_step)((double)reach, rows / ROWS_PER_TICK);
    chart->step = (int64_t)fmin(fmax(step, 1), 0x1p62);
    chart->top = chart->to_data
                     ? figure_sum(reach, (chart->step - reach % chart->step) % chart->step)
                     : reach;
}

static double share_of(const struct chart *chart, int64_t value)
{
    return figure_percent(value, chart->top) / 100;
}

static void draw_value_axis(const struct chart *chart, struct canvas axis)
{
    axis_draw_left(axis);
    for (int64_t tick = 0; tick <= chart->top / chart->step; tick++)
        axis_tick_left(axis, graph_row_of(axis, share_of(chart, tick * chart->step)),
                       resource_format_short(chart->series.pool.resource, tick * chart->step).text);
}

static void draw_record_axis(const struct chart *chart, struct canvas axis)
{
    const struct strip *const strip = &chart->place->strip;
    const int64_t first = strip->window.first;
    const int64_t span = strip->window.width * (int64_t)strip->window.columns;
    const int64_t step = (int64_t)fmax(axis_step((double)span, axis.width / CELLS_PER_TICK), 1);
    axis_draw_bottom(axis);
    for (int64_t record = (first + step - 1) / step * step; record < first + span; record += step)
        axis_tick_bottom(axis, strip_cell_of(strip, record),
                         (first == 0 ? format_count : format_exact)(record).text);
    canvas_put(axis, strip_cell_of(strip, scene_record(chart->scene)), 0, STYLE_STRONG, U'▲');
}

/* Behind the columns: only where they left the plot blank. */
static void put_behind(struct canvas plot, int x, int y, enum style style, uint32_t glyph)
{
    if (canvas_is_blank(plot, x, y))
        canvas_put(plot, x, y, style, glyph);
}

static void draw_columns(const struct chart *chart, struct canvas plot)
{
    const struct strip *const strip = &chart->place->strip;
    const int cursor = strip_cell_of(strip, scene_record(chart->scene));
    for (int x = 0; x < (int)strip->window.columns * strip->cells; x++) {
        const int64_t value = strip_extents(strip, 0)[x / strip->cells].max;
        const enum alert_level level = chart->series.metric == METRIC_HIGH_WATER
                                           ? ALERT_NONE
                                           : look_level(chart->scene->run, chart->series.pool,
                                                        figure_percent(value, chart->gauge.usable));
        graph_column(plot, x, share_of(chart, value),
                     x == cursor ? STYLE_PLAIN : look_alert_style(level, STYLE_CYAN));
    }
    for (int y = 0; y < plot.height; y++)
        put_behind(plot, cursor, y, STYLE_DIM, U'┊');
}

/* `plot` has a spare row on top, so both lie above the columns that reach them. */
static void draw_marks(const struct chart *chart, struct canvas plot)
{
    const struct strip *const strip = &chart->place->strip;
    const struct canvas columns = canvas_part(plot, 0, 1, plot.width, plot.height);
    const int64_t capacity = chart->gauge.capacity;
    const int64_t highest = strip_highest(strip, 0);
    int peak_x = 0;
    while (highest > 0 && strip_extents(strip, 0)[peak_x / strip->cells].max != highest)
        peak_x++;
    const bool on_left = peak_x > plot.width / 2;

    if (figure_known(capacity) && capacity <= chart->top) {
        const int y = graph_row_of(columns, share_of(chart, capacity)) + (capacity < chart->top);
        char text[64];
        const int length =
            snprintf(text, sizeof text, " capacity %s ", amount_of(chart, capacity).text);
        for (int x = 0; x < plot.width; x++)
            put_behind(plot, x, y, STYLE_WARN, U'╌');
        if (plot.width >= 50)
            canvas_text(plot, on_left ? 1 : plot.width - length - 1, y, STYLE_WARN, text);
    }
    if (highest > 0) {
        const int y = graph_row_of(columns, share_of(chart, highest));
        const bool overall = highest >= chart->gauge.best[chart->series.metric].value;
        char text[64];
        const int length = snprintf(text, sizeof text, " %s %s ", overall ? "peak" : "highest here",
                                    amount_of(chart, highest).text);
        canvas_put(plot, peak_x, y, STYLE_STRONG, U'▼');
        canvas_text(plot, on_left ? peak_x - length : peak_x + 1, y, STYLE_STRONG, text);
    }
}

static void draw_reading(const struct chart *chart, struct canvas row)
{
    const struct snapshot *const now = &chart->scene->now;
    const struct record *const last = &now->tally.last;
    const int64_t record = scene_record(chart->scene);
    if (record < 0) {
        canvas_text(row, 1, 0, STYLE_DIM, "before the first record");
        return;
    }
    const int64_t value = history_extent(now->run, chart->series, record, record + 1).max;
    int x = canvas_print(row, 1, 0, STYLE_PLAIN, "#%s  ", format_exact(record).text);
    if (run_is_timed(now->run) && row.width >= 70)
        x = canvas_print(row, x, 0, STYLE_PLAIN, "%s  ",
                         look_time(run_time_of(now->run, record)).text);
    x = canvas_print(row, x, 0, STYLE_STRONG, "%s%s",
                     chart->series.metric == METRIC_HIGH_WATER && figure_known(value) ? "≤" : "",
                     figure_known(value) ? amount_of(chart, value).text : "no value");
    if (figure_known(value) && figure_known(chart->gauge.usable))
        x = canvas_print(row, x, 0, STYLE_PLAIN, " (%s)",
                         format_percent(chart->series.metric == METRIC_LEVEL
                                            ? fmin(figure_percent(value, chart->gauge.usable), 100)
                                            : figure_percent(value, chart->gauge.usable))
                             .text);
    x = canvas_text(row, x + 2, 0, STYLE_DIM, last->flags & RECORD_END ? "end of " : "start of ");
    x = canvas_text(row, x, 0, STYLE_PLAIN, run_site_label(now->run, last->site));
    canvas_print(row, x, 0, STYLE_DIM, ", ring %d", last->ring);
}

static void draw_legend(const struct chart *chart, struct canvas row)
{
    const struct strip *const strip = &chart->place->strip;
    const int64_t width = strip->window.width;
    const int cursor = strip_cell_of(strip, scene_record(chart->scene)) / strip->cells;
    int x = canvas_print(row, 1, 0, STYLE_DIM, "scaled to the %s; %s record%s a column",
                         chart->to_data ? "data" : "capacity", format_exact(width).text,
                         text_plural(width));
    if (width == 1 || cursor < 0 || (size_t)cursor >= strip->window.columns)
        return;
    const struct extent extent = strip_extents(strip, 0)[cursor];
    if (figure_known(extent.max))
        canvas_print(row, x, 0, STYLE_DIM, ", this one from %s to %s",
                     amount_of(chart, extent.min).text, amount_of(chart, extent.max).text);
}

static void draw_title(const struct chart *chart, struct canvas *canvas)
{
    char title[96];
    snprintf(title, sizeof title, "%s: %s%s", pool_label(chart->series.pool).text,
             metric_key(chart->series.metric),
             chart->series.metric == METRIC_HIGH_WATER ? " (an upper bound)" : "");
    if (canvas->height < 5)
        canvas_text(canvas_take_top(canvas, canvas->height > 2), 1, 0, STYLE_TITLE, title);
    else
        view_draw_heading(canvas, chart->place, title, "p:peak|↑↓:pool|s:scale|m:figure|+-:zoom");
}

static void draw(struct desk *desk, const struct scene *scene, struct canvas canvas)
{
    struct chart chart = chart_of(desk, scene);
    struct strip *const strip = &chart.place->strip;
    draw_title(&chart, &canvas);
    const struct canvas legend = canvas_take_bottom(&canvas, canvas.height >= 12);
    draw_reading(&chart, canvas_take_bottom(&canvas, 1));
    const bool has_axes = canvas.height >= 5 && canvas.width >= 30;
    struct canvas bottom = canvas_take_bottom(&canvas, has_axes ? 2 : 0);
    struct canvas left = canvas_take_left(&canvas, has_axes ? AXIS_WIDTH : 0);
    canvas_take_right(&canvas, has_axes);
    const struct canvas plot = canvas_part(canvas, 0, has_axes, canvas.width, canvas.height);

    strip_place(strip, scene->run, scene_record(scene), plot.width);
    strip_measure(strip, scene->run, scene->run->tally.records, &chart.series, 1);
    choose_scale(&chart, plot.height);
    draw_columns(&chart, plot);
    draw_legend(&chart, legend);
    if (has_axes) {
        canvas_take_top(&left, 1);
        draw_value_axis(&chart, left);
        canvas_put(bottom, AXIS_WIDTH - 1, 0, STYLE_DIM, U'└');
        draw_record_axis(&chart, canvas_part(bottom, AXIS_WIDTH, 0, plot.width, 2));
        draw_marks(&chart, canvas);
    }
    desk->pick = (struct pick){chart.series.pool, chart.gauge.best[chart.series.metric].record,
                               scene_record(scene) >= 0 ? scene->now.tally.last.site : NO_SITE};
}

/* It lands on the record that gave the column its height. */
static void move_cursor(struct desk *desk, const struct chart *chart, int64_t columns)
{
    const struct run *const run = chart->scene->run;
    const int64_t width = figure_max(chart->place->strip.window.width, 1);
    const int64_t column = figure_max(scene_record(chart->scene), 0) / width + columns;
    struct mark peak = {.record = column * width};
    if (column >= 0)
        history_find_peak(run, chart->series, column * width, (column + 1) * width, &peak);
    desk_seek(desk, peak.record);
}

static bool act(struct desk *desk, const struct scene *scene, int action)
{
    const struct chart chart = chart_of(desk, scene);
    struct place *const place = chart.place;
    const int64_t page = (int64_t)place->strip.window.columns / 2 + 1;
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        move_cursor(desk, &chart, action == ACTION_LEFT ? -1 : 1);
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        move_cursor(desk, &chart, action == ACTION_PAGE_UP ? -page : page);
    else if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        strip_zoom(&place->strip, action == ACTION_ZOOM_IN ? 1 : -1, scene_record(scene));
    else if (action == ACTION_MODE && chart.series.pool.ring == NO_RING)
        place->mode = place->mode == METRIC_LEVEL ? METRIC_LIVE_AT_EXIT : METRIC_LEVEL;
    else if (action == ACTION_MODE)
        place->mode = (place->mode + 1) % METRIC_COUNT;
    else if (action == ACTION_SCALE)
        place->scale = chart.to_data ? SCALE_CAPACITY : SCALE_DATA;
    else if (action == ACTION_OPEN)
        desk_open(desk, VIEW_RINGS);
    else
        return view_step_pool(desk, scene, action);
    return true;
}

const struct view CHART_VIEW = {
    .name = "Chart", .hints = "b:go to|←→:cursor|", .draw = draw, .act = act};
