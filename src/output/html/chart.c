/*
 * The outer <svg> has no viewBox and places things in percent, so a chart fits any box and its
 * text keeps its size. The inner one is stretched: a unit across is a column.
 */
#include "output/html/chart.h"

#include <inttypes.h>

#include "output/html/markup.h"
#include "output/html/plot.h"

enum {
    CHART_HEIGHT = 400, /* units of the inner <svg> */
    LEVEL_TICKS = 4,
    RECORD_TICKS = 5,
};

struct chart {
    const struct run *run;
    const struct plot *plot;
    const struct plot_column *row;
    struct gauge gauge;
    int64_t ceiling; /* the level at the top of the axis */
    bool *sites_used;
};

/* The smallest of 1, 2, 5, 10, 20... (for bytes, of the powers of two) that covers `span`. */
static int64_t tick_step(int64_t span, int ticks, bool binary)
{
    const int64_t least = span / ticks + (span % ticks != 0);
    int64_t step = 1;
    for (int i = 0; step < least; i++)
        step = !binary && i % 3 == 1 ? step / 2 * 5 : step * 2;
    return step;
}

/* Against its capacity, a nearly empty pool would be a flat line. */
static int64_t axis_ceiling(const struct gauge *gauge)
{
    const int64_t peak = gauge->best[METRIC_LEVEL].value;
    if (figure_known(gauge->capacity) && (peak == 0 || peak >= gauge->capacity / 4))
        return gauge->capacity;
    const int64_t step = tick_step(peak, LEVEL_TICKS, gauge->pool.resource == RESOURCE_HEAP);
    return step > INT64_MAX / LEVEL_TICKS ? peak : step * LEVEL_TICKS;
}

static double percent_down(const struct chart *chart, int64_t level)
{
    return 100 - figure_percent(figure_min(level, chart->ceiling), chart->ceiling);
}

static double percent_across(const struct chart *chart, int64_t record)
{
    return figure_percent(record, chart->plot->window.end);
}

static void add_axes(struct buffer *page, const struct chart *chart)
{
    buffer_add_text(page, "<g class=levels>");
    for (int64_t part = 0; part <= 2; part++) {
        const int64_t level = part == 2 ? chart->ceiling : chart->ceiling / 2 * part;
        if (part == 0 || level > 0)
            buffer_format(page, "<text x=-7 y=%.4g%%>%s</text>", percent_down(chart, level),
                          resource_format_short(chart->gauge.pool.resource, level).text);
    }
    buffer_add_text(page, "</g><g class=records>");
    const int64_t records = chart->plot->window.end;
    const int64_t step = tick_step(records, RECORD_TICKS, false);
    for (int64_t record = 0; record <= records; record += step)
        buffer_format(page, "<text x=%.4g%% y=100%%>%s</text>", percent_across(chart, record),
                      format_count(record).text);
    buffer_add_text(page, "</g>");
}

typedef int64_t column_value(const struct plot_column *column);

static int64_t column_top(const struct plot_column *column)
{
    return column->top.value;
}

static int64_t column_allocation(const struct plot_column *column)
{
    return column->allocation;
}

/* Rounded up, so that what is not zero never looks like zero. */
static int height_of(const struct chart *chart, int64_t level)
{
    const int height = (int)((100 - percent_down(chart, level)) * CHART_HEIGHT / 100 + 0.5);
    return level > 0 && height == 0 ? 1 : height;
}

/* A staircase from the first known value on, closed along the axis. */
static void add_steps(struct buffer *page, const struct chart *chart, const char *class,
                      column_value *value_of)
{
    const size_t count = chart->plot->window.columns;
    size_t drawn = 0;
    while (drawn < count && !figure_known(value_of(&chart->row[drawn])))
        drawn++;
    if (drawn == count)
        return;

    buffer_format(page, "<path class=%s d=\"M%zu %d", class, drawn, CHART_HEIGHT);
    int height = 0;
    for (size_t i = drawn; i < count; i++) {
        const int64_t value = value_of(&chart->row[i]);
        const int next = figure_known(value) ? height_of(chart, value) : height;
        if (next != height) {
            buffer_format(page, "h%zuv%d", i - drawn, height - next);
            drawn = i;
            height = next;
        }
    }
    buffer_format(page, "H%zuV%d\"/>", count + 1, CHART_HEIGHT);
}

/* An outer ring has no record while inner scopes run, and may have filled meanwhile. */
static void add_blind_stretch(struct buffer *page, const struct chart *chart)
{
    struct run_totals room;
    const int64_t sampled =
        totals_pool(run_current_totals(chart->run, &room), chart->gauge.pool)->sampled;
    const double x = percent_across(chart, sampled + 1);
    if (x < 50)
        buffer_format(page,
                      "<g class=blind><rect x=%.4g%% width=%.4g%% height=\"100%%\"/>"
                      "<text x=%.4g%% y=30%%>no sample after record %s</text></g>",
                      x, 100 - x, (x + 100) / 2, format_count(sampled).text);
}

static void add_marks(struct buffer *page, const struct chart *chart, const struct verdict *verdict)
{
    if (chart->ceiling == chart->gauge.capacity)
        buffer_add_text(page, "<line class=capacity x2=\"100%\"/>");
    if (pool_equal(verdict->pool, chart->gauge.pool) && figure_known(verdict->holder.record)) {
        const double x = percent_across(chart, verdict->holder.record);
        buffer_format(page, "<line class=holder x1=%.4g%% x2=%.4g%% y2=\"100%%\"/>", x, x);
    }
    const struct mark peak = chart->gauge.best[METRIC_LEVEL];
    buffer_format(page, "<circle class=peak cx=%.4g%% cy=%.4g%% r=\"4\"/>",
                  (percent_across(chart, peak.record) + percent_across(chart, peak.record + 1)) / 2,
                  percent_down(chart, peak.value));
}

static void add_svg(struct buffer *page, const struct chart *chart, const struct verdict *verdict)
{
    const struct window window = chart->plot->window;
    buffer_add_text(page, "<svg aria-hidden=true>");
    add_axes(page, chart);
    buffer_format(page, "<svg viewBox=\"0 0 %.6g %d\" preserveAspectRatio=none>",
                  (double)window.end / (double)window.width, CHART_HEIGHT);
    add_steps(page, chart, "level", column_top);
    add_steps(page, chart, "allocation", column_allocation);
    buffer_add_text(page, "</svg>");
    add_blind_stretch(page, chart);
    add_marks(page, chart, verdict);
    buffer_add_text(page, "</svg>");
}

static void add_field(struct buffer *page, int64_t figure)
{
    buffer_add_text(page, ",");
    if (figure_known(figure))
        buffer_format(page, "%" PRId64, figure);
}

/*
 * For the script, a point wherever the top changes: "columns since the last point, level, records
 * since the last point's, site, scope_alloc". What is unknown is empty.
 */
static void add_points(struct buffer *page, const struct chart *chart)
{
    struct mark last = {.value = UNKNOWN, .record = UNKNOWN};
    size_t last_column = 0;
    int64_t last_record = 0;
    for (size_t i = 0; i < chart->plot->window.columns; i++) {
        const struct mark top = chart->row[i].top;
        const bool placed = figure_known(top.record);
        if (!figure_known(top.value) || (top.value == last.value && top.record == last.record))
            continue;
        buffer_format(page, "%s%zu", figure_known(last.value) ? " " : "", i - last_column);
        add_field(page, top.value);
        add_field(page, placed ? top.record - last_record : UNKNOWN);
        add_field(page, placed ? top.site : UNKNOWN);
        if (figure_known(chart->row[i].allocation))
            add_field(page, chart->row[i].allocation);
        if (placed) {
            chart->sites_used[top.site] = true;
            last_record = top.record;
        }
        last = top;
        last_column = i;
    }
}

static void add_caption(struct buffer *page, const struct chart *chart)
{
    const struct gauge *const gauge = &chart->gauge;
    const int64_t peak = gauge->best[METRIC_LEVEL].value;
    buffer_format(page, "<figcaption><b>%s</b><span>peak %s", pool_label(gauge->pool).text,
                  resource_format(gauge->pool.resource, peak).text);
    if (figure_known(gauge->capacity))
        buffer_format(page, " of %s", resource_format(gauge->pool.resource, gauge->capacity).text);
    else
        buffer_add_text(page, ", capacity unknown");
    buffer_add_text(page, "</span></figcaption>");
}

static void add_chart(struct buffer *page, const struct chart *chart, const struct verdict *verdict)
{
    const struct gauge *const gauge = &chart->gauge;
    const double percent = figure_percent(gauge->best[METRIC_LEVEL].value, gauge->usable);
    const bool blamed = pool_equal(verdict->pool, gauge->pool);
    buffer_format(page,
                  "<figure class=\"chart %s%s\" tabindex=0 data-resource=%s "
                  "data-ceiling=%" PRId64 " data-usable=%" PRId64 " data-points=\"",
                  blamed ? "crit" : markup_use_class(chart->run, gauge->pool, percent),
                  blamed ? " blamed" : "", resource_key(gauge->pool.resource), chart->ceiling,
                  figure_or(gauge->usable, 0));
    add_points(page, chart);
    buffer_add_text(page, "\">");
    add_caption(page, chart);
    add_svg(page, chart, verdict);
    buffer_add_text(page, "</figure>\n");
}

static void add_site_names(struct buffer *page, const struct run *run, const bool *used)
{
    buffer_add_text(page, "<ol class=sites hidden>");
    for (size_t site = 0; site < run->sites.names.count; site++) {
        if (used[site]) {
            buffer_format(page, "<li value=%zu>", site);
            markup_text(page, run_site_label(run, (uint16_t)site));
        }
    }
    buffer_add_text(page, "</ol>");
}

static void add_legend(struct buffer *page, const struct plot *plot, const struct verdict *verdict)
{
    buffer_add_text(page, "<h2>Levels by record</h2><p class=legend><span class=level>level</span>"
                          "<span class=allocation>allocated by one scope</span>"
                          "<span class=peak>peak</span><span class=capacity>capacity</span>");
    if (figure_known(verdict->holder.record) && verdict->pool.resource != RESOURCE_NONE)
        buffer_add_text(page, "<span class=holder>the holder begins</span>");
    if (plot->window.width > 1)
        buffer_format(page, "<em>Each step is the highest of %s records.</em>",
                      format_exact(plot->window.width).text);
    buffer_add_text(page, "</p>\n");
}

void charts_add(struct buffer *page, const struct snapshot *snapshot, const struct verdict *verdict,
                size_t column_limit)
{
    struct plot plot;
    plot_of(&plot, snapshot, column_limit);
    if (!plot.columns)
        return;
    add_legend(page, &plot, verdict);
    buffer_format(page, "<div class=charts data-records=%" PRId64 " data-width=%" PRId64 ">\n",
                  plot.window.end, plot.window.width);

    struct chart chart = {.run = snapshot->run, .plot = &plot};
    chart.sites_used = memory_new(chart.run->sites.names.count, sizeof *chart.sites_used);
    for (int i = 1; i <= plot.pools; i++) {
        const struct pool pool = pool_at(i % plot.pools); /* the tensormap comes last */
        chart.gauge = snapshot_gauge(snapshot, pool);
        if (!figure_known(chart.gauge.best[METRIC_LEVEL].value))
            continue;
        chart.row = plot_row(&plot, pool);
        chart.ceiling = axis_ceiling(&chart.gauge);
        add_chart(page, &chart, verdict);
    }
    add_site_names(page, chart.run, chart.sites_used);
    buffer_add_text(page, "</div>\n");
    free(chart.sites_used);
    plot_free(&plot);
}
