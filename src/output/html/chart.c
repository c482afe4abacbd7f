/*
 * The outer <svg> has no viewBox and places things in percent, so a chart fits any box and its
 * text keeps its size. Whatever changes with the zoom is drawn again by chart.js, to the same
 * rules.
 */
#include "output/html/chart.h"

#include <inttypes.h>

#include "output/html/chart_paths.h"
#include "output/html/markup.h"

enum {
    RECORD_TICKS = 5,
    MANY_TIMES = 40, /* more than can be told apart in a small chart */
    FEW_GAPS = 12    /* more would hide the chart, so they are only ticks along its top */
};

bool chart_marks_holder(const struct verdict *verdict, struct pool pool)
{
    return figure_known(verdict->holder.record) &&
           (verdict->pool.ring == pool.ring || verdict->pool.resource == RESOURCE_TENSORMAP);
}

static const struct plot_row *row_of(const struct chart *chart)
{
    return &chart->plot->rows[pool_index(chart->gauge.pool)];
}

/* The level at the top of the axis. Against its capacity, a nearly empty pool is a flat line. */
static int64_t ceiling_of(const struct chart *chart)
{
    const struct gauge *const gauge = &chart->gauge;
    if (figure_known(gauge->capacity) && (gauge->peak == 0 || gauge->peak >= gauge->capacity / 4))
        return gauge->capacity;
    return figure_max(gauge->peak, 1);
}

static double percent_down(const struct chart *chart, int64_t level)
{
    return 100 - figure_percent(figure_min(level, ceiling_of(chart)), ceiling_of(chart));
}

static double percent_across(const struct chart *chart, double record)
{
    return 100 * record / (double)chart->plot->records;
}

/* The smallest of 1, 2, 5, 10, 20... that covers the records in RECORD_TICKS steps. */
static int64_t tick_step(int64_t records)
{
    int64_t step = 1;
    for (int i = 0; step * RECORD_TICKS < records; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    return step;
}

static void add_axes(struct buffer *page, const struct chart *chart)
{
    buffer_format(page, "<g class=levels><text x=-7 y=100%%>0</text><text x=-7>%s</text></g>",
                  resource_format_short(chart->gauge.pool.resource, ceiling_of(chart)).text);
    buffer_add_text(page, "<g class=records>");
    const int64_t step = tick_step(chart->plot->records);
    for (int64_t record = 0; record < chart->plot->records; record += step)
        buffer_format(page, "<text x=%.4g%% y=100%%>%s</text>",
                      percent_across(chart, (double)record + 0.5), format_exact(record).text);
    buffer_add_text(page, "</g>");
}

/* An outer ring has no record while inner scopes run, and may have filled meanwhile. */
static void add_blind_stretch(struct buffer *page, const struct chart *chart)
{
    const int64_t sampled = ARRAY_LAST(&row_of(chart)->steps).last;
    const double x = percent_across(chart, (double)sampled + 1);
    if (x < 50)
        buffer_format(page,
                      "<g class=blind><rect x=%.4g%% width=%.4g%% height=\"100%%\"/>"
                      "<text x=%.4g%% y=60%%>not measured after record %s</text></g>",
                      x, 100 - x, (x + 100) / 2, format_exact(sampled).text);
}

static void add_gaps(struct buffer *page, const struct chart *chart)
{
    const struct plot *const plot = chart->plot;
    if (plot->gaps.count == 0)
        return;
    buffer_format(page,
                  "<svg viewBox=\"0 0 1000 100\" preserveAspectRatio=none><path class=gap d=\"");
    int drawn = -1;
    ARRAY_EACH (gap, &plot->gaps) {
        const int x = (int)(10 * percent_across(chart, (double)*gap) + 0.5);
        if (drawn < 0 || x >= drawn + 10)
            buffer_format(page, "M%d 0v%d", drawn = x, plot->gaps.count > FEW_GAPS ? 8 : 100);
    }
    buffer_add_text(page, "\"/></svg>");
}

/* A level that no record shows: the log's, or a peak read from the simulator. Else UNKNOWN. */
static int64_t other_level(const struct gauge *gauge)
{
    if (gauge->logged)
        return gauge->level;
    return gauge->peak > gauge->best[METRIC_LEVEL].value ? gauge->peak : UNKNOWN;
}

static void add_other_level(struct buffer *page, const struct chart *chart)
{
    const struct gauge *const gauge = &chart->gauge;
    if (!figure_known(other_level(gauge)))
        return;
    const double y = percent_down(chart, other_level(gauge));
    const int offset =
        y < 20 ? 16 : -6; /* near the top, below its mark: the capacity's line is there */
    buffer_format(page,
                  "<g class=other><line x1=96%% x2=100%% y1=%.4g%% y2=\"%.4g%%\"/>"
                  "<text x=100%% y=%.4g%% dy=%d>%s %s</text></g>",
                  y, y, y, offset, resource_format(gauge->pool.resource, other_level(gauge)).text,
                  gauge->logged ? "at the failure, from the log"
                                : "between records, read directly");
}

static void add_marks(struct buffer *page, const struct chart *chart)
{
    const struct verdict *const verdict = &chart->report->verdict;
    if (ceiling_of(chart) == chart->gauge.capacity)
        buffer_add_text(page, "<line class=capacity x2=\"100%\"/>");
    if (chart_marks_holder(verdict, chart->gauge.pool)) {
        const double x = percent_across(chart, (double)verdict->holder.record + 0.5);
        buffer_format(page, "<line class=holder x1=%.4g%% x2=%.4g%% y2=\"100%%\"/>", x, x);
    }
    const struct mark peak = chart->gauge.best[METRIC_LEVEL];
    buffer_format(page, "<circle class=peak cx=%.4g%% cy=%.4g%% r=\"4\"/>",
                  percent_across(chart, (double)peak.record + 0.5),
                  percent_down(chart, peak.value));
}

static void add_svg(struct buffer *page, const struct chart *chart)
{
    buffer_add_text(page, "<svg aria-hidden=true>");
    add_axes(page, chart);
    chart_paths_add(page, chart->plot, chart->gauge.pool, ceiling_of(chart), chart->column_limit);
    add_blind_stretch(page, chart);
    add_gaps(page, chart);
    add_marks(page, chart);
    add_other_level(page, chart);
    buffer_add_text(page, "</svg>");
}

/*
 * For the script. A step is: records since the last step, the top's level, its site, and its
 * scope's allocation. One of several records goes on: how many more, the top's offset, the lowest
 * level and the last; then the largest allocation, its site and its offset, if it is another
 * scope's. What is unknown is empty.
 */
static void add_step(struct buffer *page, const struct plot_step *step, int64_t before)
{
    const bool placed = figure_known(step->top.record);
    const int64_t fields[] = {step->top.value,
                              placed ? step->top.site : UNKNOWN,
                              step->allocation,
                              step->last - step->first,
                              placed ? step->top.record - step->first : UNKNOWN,
                              step->low,
                              step->exit,
                              step->largest.value,
                              step->largest.site,
                              step->largest.record - step->first};
    const size_t count = step->largest.value > step->allocation ? COUNT_OF(fields)
                         : step->last > step->first || !placed  ? 7
                         : figure_known(step->allocation)       ? 3
                                                                : 2;
    buffer_format(page, "%" PRId64, step->first - before);
    for (size_t i = 0; i < count; i++) {
        if (figure_known(fields[i]))
            buffer_format(page, ",%" PRId64, fields[i]);
        else
            buffer_add_text(page, ",");
    }
}

static void add_data(struct buffer *page, const struct chart *chart)
{
    const struct gauge *const gauge = &chart->gauge;
    const struct verdict *const verdict = &chart->report->verdict;
    buffer_format(page, " data-resource=%s data-columns=%zu", resource_key(gauge->pool.resource),
                  chart->column_limit);
    if (figure_known(gauge->capacity))
        buffer_format(page, " data-capacity=%" PRId64 " data-usable=%" PRId64, gauge->capacity,
                      gauge->usable);
    if (figure_known(other_level(gauge)))
        buffer_format(page, " data-other=%" PRId64, other_level(gauge));
    if (chart_marks_holder(verdict, gauge->pool))
        buffer_format(page, " data-holder=%" PRId64, verdict->holder.record);
    buffer_add_text(page, " data-steps=\"");
    const struct plot_row *const row = row_of(chart);
    ARRAY_EACH (step, &row->steps) {
        buffer_add_text(page, step > row->steps.items ? " " : "");
        add_step(page, step, step > row->steps.items ? step[-1].last : 0);
    }
    buffer_add_text(page, "\"");
}

static void add_caption(struct buffer *page, const struct chart *chart)
{
    const struct gauge *const gauge = &chart->gauge;
    buffer_format(page, "<figcaption><b>%s</b><span>peak %s", pool_label(gauge->pool).text,
                  resource_format(gauge->pool.resource, gauge->peak).text);
    if (figure_known(gauge->capacity))
        buffer_format(page, " of %s", resource_format(gauge->pool.resource, gauge->capacity).text);
    buffer_add_text(page, "</span></figcaption>");
}

/* A pool that takes back as fast as it hands out has a flat level, which looks like a stuck one. */
static void add_activity(struct buffer *page, const struct chart *chart)
{
    const struct run *const run = chart->report->run;
    const struct gauge *const gauge = &chart->gauge;
    const uint64_t taken_back =
        totals_pool(&chart->report->snapshot.totals, gauge->pool)->span.tail;
    const int64_t turnovers = counter_distance(0, taken_back) / figure_max(gauge->peak, 1);
    if (row_of(chart)->drains > MANY_TIMES)
        buffer_format(page, " Fills and drains %s%s times.",
                      history_first_record(run) > 0 ? "at least " : "",
                      format_exact(row_of(chart)->drains).text);
    else if (turnovers > 4 * (row_of(chart)->drains + 2) &&
             !(gauge->pool.resource == RESOURCE_HEAP && run->capacities.heap_wraps))
        buffer_format(page, " Its contents turn over %s times.", format_exact(turnovers).text);
}

static void add_notes(struct buffer *page, const struct chart *chart)
{
    const int64_t capacity = chart->gauge.capacity;
    const double share = figure_percent(ceiling_of(chart), chart->gauge.usable);
    buffer_add_text(page, "<p class=notes><span class=scale>");
    if (!figure_known(capacity))
        buffer_add_text(page, "The capacity is unknown.");
    else if (ceiling_of(chart) == capacity)
        buffer_add_text(page, "The top is the capacity.");
    else if (share < 0.01)
        buffer_add_text(page, "The top is under 0.01% of the capacity.");
    else
        buffer_format(page, "The top is only %.*g%% of the capacity.", share < 1 ? 1 : 2, share);
    buffer_add_text(page, "</span>");
    add_activity(page, chart);
    buffer_add_text(page, "</p>");
}

void chart_add(struct buffer *page, const struct chart *chart)
{
    buffer_format(page, "<figure id=%s class=\"chart %s%s\"", chart->id, chart->tone,
                  chart->lead ? " lead" : "");
    add_data(page, chart);
    buffer_add_text(page, ">");
    add_caption(page, chart);
    add_svg(page, chart);
    add_notes(page, chart);
    buffer_add_text(page, "</figure>\n");
}
