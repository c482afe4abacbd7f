#include "tui/view/plot.h"

#include <math.h>
#include <stdio.h>

#include "tui/view/status_style.h"
#include "tui/widget/axis.h"
#include "tui/widget/graph.h"

enum {
    AXIS_WIDTH = 7,
    ROWS_PER_TICK = 3,
    CELLS_PER_TICK = 12,
    FLAT_PERCENT = 10,    /* below this, a plot scaled to the capacity would show nothing */
    BINARY_COUNTS = 4096, /* up to here, a ring's size is easier to read in halves than in tens */
};

struct ruler {
    int64_t top;
    int64_t step; /* between ticks */
};

struct plot plot_prepare(const struct frame_data *frame, struct series series,
                         struct chart_columns *chart, enum scale scale)
{
    const struct gauge whole = snapshot_gauge(&frame->latest, series.pool);
    const bool flat = figure_percent(whole.best[series.metric].value, whole.usable) < FLAT_PERCENT;
    return (struct plot){
        .frame = frame,
        .chart = chart,
        .series = series,
        .gauge = whole,
        .to_data = !figure_known(whole.capacity) || scale == SCALE_DATA ||
                   (scale == SCALE_UNCHOSEN && flat),
    };
}

static struct ruler ruler_for(const struct plot *plot, int rows)
{
    const int64_t capacity = plot->gauge.capacity;
    const int64_t highest = figure_max(chart_columns_highest(plot->chart, 0), 1);
    const int64_t reach = plot->to_data ? highest : figure_max(highest, capacity);
    const bool binary =
        plot->series.pool.resource == RESOURCE_HEAP ||
        (!plot->to_data && capacity <= BINARY_COUNTS && (capacity & (capacity - 1)) == 0);
    const double round =
        (binary ? axis_step_binary : axis_step)((double)reach, int_max(rows / ROWS_PER_TICK, 2));
    const int64_t step = (int64_t)fmin(fmax(round, 1), 0x1p62);
    return (struct ruler){plot->to_data ? figure_sum(reach, (step - reach % step) % step) : reach,
                          step};
}

static double share_of(struct ruler ruler, int64_t value)
{
    return figure_percent(value, ruler.top) / 100;
}

static void draw_value_axis(const struct plot *plot, struct ruler ruler, struct canvas axis)
{
    axis_draw_left(axis);
    for (int64_t tick = 0; tick <= ruler.top / ruler.step; tick++)
        axis_tick_left(axis, graph_row_of(axis, share_of(ruler, tick * ruler.step)),
                       resource_format_short(plot->series.pool.resource, tick * ruler.step).text);
}

static void draw_record_axis(const struct plot *plot, struct canvas axis)
{
    const struct chart_columns *const chart = plot->chart;
    const int64_t first = chart->window.first;
    const int64_t span = chart->window.width * (int64_t)chart->window.columns;
    const int64_t step = (int64_t)fmax(axis_step((double)span, axis.width / CELLS_PER_TICK), 1);
    axis_draw_bottom(axis);
    for (int64_t record = (first + step - 1) / step * step; record < first + span; record += step)
        axis_tick_bottom(
            axis, chart_columns_cell_of(chart, record),
            (first == 0 ? format_count : format_exact)(run_record_number(plot->frame->run, record))
                .text);
    canvas_put(axis, chart_columns_cell_of(chart, frame_record(plot->frame)), 0, STYLE_STRONG,
               U'▲');
}

/* Only where the columns left the canvas blank. */
static void put_behind(struct canvas canvas, int x, int y, enum style style, uint32_t glyph)
{
    if (canvas_is_blank(canvas, x, y))
        canvas_put(canvas, x, y, style, glyph);
}

/* Only the part of a column that is past a limit takes that limit's colour. */
static void colour_alerts(const struct plot *plot, struct ruler ruler, int64_t value,
                          struct canvas column)
{
    for (int y = graph_row_of(column, share_of(ruler, value)); y < column.height; y++) {
        const double row_top = (double)ruler.top * (column.height - y) / column.height;
        const double percent = 100 * fmin((double)value, row_top) / (double)plot->gauge.usable;
        const enum alert_level level =
            status_alert_level(plot->frame->run, plot->series.pool, percent);
        if (level == ALERT_NONE)
            return;
        canvas_restyle(canvas_row(column, y), status_alert_style(level, STYLE_CALM));
    }
}

static void draw_columns(const struct plot *plot, struct ruler ruler, struct canvas canvas)
{
    const int cursor = chart_columns_cell_of(plot->chart, frame_record(plot->frame));
    const bool has_alerts = plot->series.metric != METRIC_HIGH_WATER && plot->gauge.usable > 0;
    for (int x = 0; x < canvas.width; x++) {
        const struct extent extent = chart_columns_extent(plot->chart, 0, x);
        graph_range(canvas, x,
                    share_of(ruler, plot->series.metric == METRIC_LEVEL ? extent.min : extent.max),
                    share_of(ruler, extent.max), x == cursor ? STYLE_PLAIN : STYLE_CALM);
        if (has_alerts && x != cursor && extent.max > 0)
            colour_alerts(plot, ruler, extent.max, canvas_part(canvas, x, 0, 1, canvas.height));
    }
    for (int y = 0; y < canvas.height; y++)
        put_behind(canvas, cursor, y, STYLE_DIM, U'┊');
}

/* The canvas has a spare row on top, so that both lie above the columns that reach them. */
static void draw_marks(const struct plot *plot, struct ruler ruler, struct canvas canvas)
{
    const struct canvas columns = canvas_part(canvas, 0, 1, canvas.width, canvas.height);
    const enum resource resource = plot->series.pool.resource;
    const int64_t capacity = plot->gauge.capacity;
    const int64_t highest = chart_columns_highest(plot->chart, 0);
    char text[64];
    int peak_x = 0;
    while (highest > 0 && chart_columns_extent(plot->chart, 0, peak_x).max != highest)
        peak_x++;
    const bool past_middle = peak_x > canvas.width / 2;

    if (figure_known(capacity) && capacity <= ruler.top) {
        const int y = graph_row_of(columns, share_of(ruler, capacity)) + (capacity < ruler.top);
        const int length =
            snprintf(text, sizeof text, " capacity %s ", resource_format(resource, capacity).text);
        for (int x = 0; x < canvas.width; x++)
            put_behind(canvas, x, y, STYLE_WARN, U'╌');
        if (canvas.width >= 60)
            canvas_text(canvas, past_middle ? 1 : canvas.width - length - 1, y, STYLE_WARN, text);
    }
    if (highest > 0) {
        const int y = graph_row_of(columns, share_of(ruler, highest));
        const bool overall = highest >= plot->gauge.best[plot->series.metric].value;
        const int length = snprintf(text, sizeof text, " %s %s ", overall ? "peak" : "highest here",
                                    resource_format(resource, highest).text);
        const bool on_left = past_middle || (peak_x >= length && peak_x > canvas.width / 3);
        canvas_put(canvas, peak_x, y, STYLE_STRONG, U'▼');
        canvas_text(canvas, on_left ? peak_x - length : peak_x + 1, y, STYLE_STRONG, text);
    }
}

void plot_draw(const struct plot *plot, struct canvas canvas)
{
    const bool has_axes = canvas.height >= 5 && canvas.width >= 30;
    const struct canvas bottom = canvas_take_bottom(&canvas, has_axes ? 2 : 0);
    struct canvas left = canvas_take_left(&canvas, has_axes ? AXIS_WIDTH : 0);
    canvas_take_right(&canvas, has_axes);
    const struct canvas columns = canvas_part(canvas, 0, has_axes, canvas.width, canvas.height);

    chart_columns_place(plot->chart, plot->frame->run, frame_record(plot->frame), columns.width);
    chart_columns_measure(plot->chart, plot->frame->run, plot->frame->run->records, &plot->series,
                          1);
    const struct ruler ruler = ruler_for(plot, columns.height);
    draw_columns(plot, ruler, columns);
    if (!has_axes)
        return;
    canvas_take_top(&left, 1);
    draw_value_axis(plot, ruler, left);
    canvas_put(bottom, AXIS_WIDTH - 1, 0, STYLE_DIM, U'└');
    draw_record_axis(plot, canvas_part(bottom, AXIS_WIDTH, 0, columns.width, 2));
    draw_marks(plot, ruler, canvas);
}
