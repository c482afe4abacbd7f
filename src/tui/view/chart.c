/* One pool at full size. The cursor is the playhead. */
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "model/diagnosis/blamed_gauge.h"
#include "tui/state/runs.h"
#include "tui/view/plot.h"
#include "tui/view/pools.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"

static struct plot chosen_plot(struct ui_state *ui, const struct frame_data *frame)
{
    struct view_state *const state = ui_view_state(ui);
    struct pools pools;
    pools_gather(&pools, ui, frame);
    struct series series = {pools.count > 0 ? pools.rows[pools.chosen].pool : TENSORMAP_POOL,
                            (enum metric)state->mode};
    if (series.pool.ring == NO_RING && series.metric != METRIC_LEVEL)
        series.metric = METRIC_LIVE_AT_EXIT; /* the tensormap has no head or tail */
    return plot_prepare(frame, series, &state->chart, state->scale);
}

static struct label amount_of(const struct plot *plot, int64_t value)
{
    return resource_format(plot->series.pool.resource, value);
}

static int draw_value(const struct plot *plot, int64_t value, struct canvas row, int x)
{
    const enum metric metric = plot->series.metric;
    const double percent = figure_percent(value, plot->gauge.usable);
    if (!figure_known(value))
        return canvas_text(row, x, 0, STYLE_DIM, "no value");
    x = canvas_print(row, x, 0, STYLE_STRONG, "%s%s", metric == METRIC_HIGH_WATER ? "≤" : "",
                     amount_of(plot, value).text);
    if (percent < 0)
        return x;
    return canvas_print(row, x, 0, STYLE_PLAIN, " (%s)",
                        format_percent(metric == METRIC_LEVEL ? fmin(percent, 100) : percent).text);
}

static void draw_reading(const struct plot *plot, struct canvas row)
{
    const struct run *const run = plot->frame->run;
    const struct record *const last = &plot->frame->now.totals.last;
    const int64_t record = frame_record(plot->frame);
    if (record < 0) {
        canvas_text(row, 1, 0, STYLE_DIM, "before the first record");
        return;
    }
    int x = canvas_print(row, 1, 0, STYLE_PLAIN, "#%s  ", run_record_label(run, record).text);
    if (run_is_timed(run) && row.width >= 70)
        x = canvas_print(row, x, 0, STYLE_PLAIN, "%s  ",
                         status_time(run_time_of(run, record)).text);
    x = draw_value(plot, history_extent(run, plot->series, record, record + 1).max, row, x);
    x = canvas_text(row, x + 2, 0, STYLE_DIM, last->flags & RECORD_END ? "end of " : "start of ");
    x = canvas_text(row, x, 0, STYLE_PLAIN, run_site_label(run, last->site));
    canvas_print(row, x, 0, STYLE_DIM, ", ring %d", last->ring);
}

static void draw_legend(const struct plot *plot, struct canvas row)
{
    const int64_t width = plot->chart->window.width;
    const struct extent extent = chart_columns_extent(
        plot->chart, 0, chart_columns_cell_of(plot->chart, frame_record(plot->frame)));
    const int x = canvas_print(row, 1, 0, STYLE_DIM, "scaled to the %s; %s record%s a column",
                               plot->to_data ? "data" : "capacity", format_exact(width).text,
                               text_plural(width));
    if (width > 1 && figure_known(extent.max))
        canvas_print(row, x, 0, STYLE_DIM, ", this one from %s to %s",
                     amount_of(plot, extent.min).text, amount_of(plot, extent.max).text);
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    if (frame->run->records == 0) {
        view_draw_heading(&canvas, ui_view_state(ui), "Chart", "");
        view_draw_no_records(frame, canvas);
        return;
    }
    const struct plot plot = chosen_plot(ui, frame);
    char title[96];
    snprintf(title, sizeof title, "%s: %s%s", pool_label(plot.series.pool).text,
             metric_key(plot.series.metric),
             plot.series.metric == METRIC_HIGH_WATER ? " (an upper bound)" : "");
    view_draw_heading(&canvas, ui_view_state(ui), title, "p:peak|↑↓:pool|s:scale|m:figure|+-:zoom");

    const struct gauge judged =
        verdict_gauge(frame_judged(frame), frame_verdict(frame), plot.series.pool);
    if (judged.logged && canvas.height >= 8)
        canvas_print(canvas_take_top(&canvas, 1), 1, 0, STYLE_BAD,
                     "The log says that it ended at %s (%s), which no record shows",
                     amount_of(&plot, judged.level).text, format_percent(judged.percent).text);
    const struct canvas legend = canvas_take_bottom(&canvas, canvas.height >= 12);
    draw_reading(&plot, canvas_take_bottom(&canvas, 1));
    plot_draw(&plot, canvas);
    draw_legend(&plot, legend);
    ui->pick = (struct pick){plot.series.pool, plot.gauge.best[plot.series.metric].record,
                             frame_record(frame) >= 0 ? frame->now.totals.last.site : NO_SITE};
}

/* It lands on the record that gave the column its height. */
static void move_cursor(struct ui_state *ui, const struct plot *plot, int64_t columns)
{
    const int64_t width = figure_max(plot->chart->window.width, 1);
    const int64_t column = figure_max(frame_record(plot->frame), 0) / width + columns;
    struct mark peak = {.record = column * width};
    if (column >= 0)
        history_find_peak(plot->frame->run, plot->series, column * width, (column + 1) * width,
                          &peak);
    ui_seek(ui, peak.record);
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    const struct plot plot = chosen_plot(ui, frame);
    struct view_state *const state = ui_view_state(ui);
    const int64_t page = (int64_t)state->chart.window.columns / 2 + 1;
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        move_cursor(ui, &plot, action == ACTION_LEFT ? -1 : 1);
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        move_cursor(ui, &plot, action == ACTION_PAGE_UP ? -page : page);
    else if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        chart_columns_zoom(&state->chart, action == ACTION_ZOOM_IN ? 1 : -1, frame_record(frame));
    else if (action == ACTION_MODE && plot.series.pool.ring == NO_RING)
        state->mode = state->mode == METRIC_LEVEL ? METRIC_LIVE_AT_EXIT : METRIC_LEVEL;
    else if (action == ACTION_MODE)
        state->mode = (state->mode + 1) % METRIC_COUNT;
    else if (action == ACTION_SCALE)
        state->scale = plot.to_data ? SCALE_CAPACITY : SCALE_DATA;
    else if (action == ACTION_OPEN)
        ui_open(ui, VIEW_MAIN);
    else
        return pools_step(ui, frame, action);
    return true;
}

const struct view CHART_VIEW = {
    .name = "Chart", .hints = "b:go to|←→:cursor|", .draw = draw, .act = act};
