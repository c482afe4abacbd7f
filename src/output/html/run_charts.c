#include "output/html/run_charts.h"

#include <inttypes.h>

#include "model/diagnosis/blamed_gauge.h"
#include "output/html/chart.h"
#include "output/html/markup.h"

enum {
    SMALL_COLUMNS = 160, /* a column is then about two pixels wide */
    LEAD_COLUMNS = 560
};

static const struct plot_row *row_of(const struct run_charts *charts, struct pool pool)
{
    return &charts->plot.rows[pool_index(pool)];
}

static struct pool pool_in_question(const struct run_report *report)
{
    const struct verdict *const verdict = &report->verdict;
    if (verdict_blames_pool(verdict, verdict->pool) && verdict->kind != VERDICT_FANIN_SPILL)
        return verdict->pool;
    /* The ring of a stuck task, or of the producers that filled the spill pool. */
    if (verdict_kind_is_bad(verdict->kind) && verdict->pool.ring != NO_RING)
        return (struct pool){RESOURCE_TASK_WINDOW, verdict->pool.ring};
    return report->over_limit ? report->limited_pool : NO_POOL;
}

void run_charts_of(struct run_charts *charts, const struct run_report *report, size_t anchor,
                   size_t step_limit)
{
    *charts = (struct run_charts){report, anchor, step_limit, .lead = pool_in_question(report)};
    plot_of(&charts->plot, &report->snapshot, report->verdict.holder.record, step_limit);
    if (charts->lead.resource != RESOURCE_NONE && row_of(charts, charts->lead)->steps.count == 0)
        charts->lead = NO_POOL;
}

void run_charts_free(struct run_charts *charts)
{
    plot_free(&charts->plot);
}

enum omission {
    CHARTED,
    ALWAYS_EMPTY,
    ONE_AT_MOST,
    ONLY_AT_ENDS, /* the root scope's ring has no record while any other scope runs */
    NO_RECORD,
};

static enum omission omission_of(const struct run_charts *charts, struct pool pool)
{
    const struct plot_row *const row = row_of(charts, pool);
    if (row->steps.count == 0)
        return NO_RECORD;
    if (pool_equal(pool, charts->lead))
        return CHARTED;
    bool in_between = false;
    ARRAY_EACH (step, &row->steps)
        in_between |= step->last > 0 && step->first < charts->plot.records - 1;
    if (!in_between)
        return ONLY_AT_ENDS;
    const struct pool_totals *const totals = totals_pool(&charts->report->snapshot.totals, pool);
    const int64_t peak = totals->best[METRIC_LEVEL].value;
    return peak > 1 ? CHARTED : peak == 1 ? ONE_AT_MOST : ALWAYS_EMPTY;
}

static struct label id_of(const struct run_charts *charts, struct pool pool)
{
    return pool.ring == NO_RING ? label_of("run%zu-tensormap", charts->anchor)
                                : label_of("run%zu-ring%d-%s", charts->anchor, pool.ring,
                                           resource_label(pool.resource));
}

void run_charts_add_link(struct buffer *page, const struct run_charts *charts, struct pool pool)
{
    if (omission_of(charts, pool) == CHARTED)
        buffer_format(page, "<a href=#%s>%s</a>", id_of(charts, pool).text, pool_label(pool).text);
    else
        buffer_add_text(page, pool_label(pool).text);
}

static void add_chart(struct buffer *page, const struct run_charts *charts, struct pool pool)
{
    const struct run_report *const report = charts->report;
    const struct label id = id_of(charts, pool);
    const bool lead = pool_equal(pool, charts->lead);
    const size_t columns = lead ? LEAD_COLUMNS : SMALL_COLUMNS;
    struct chart chart = {.report = report,
                          .plot = &charts->plot,
                          .gauge = verdict_gauge(&report->snapshot, &report->verdict, pool),
                          .id = id.text,
                          .lead = lead,
                          .column_limit = (size_t)figure_min(
                              (int64_t)columns, (int64_t)charts->step_limit * (lead ? 4 : 1))};
    chart.tone = markup_pool_class(report, &chart.gauge);
    chart_add(page, &chart);
}

static void add_legend(struct buffer *page, const struct run_charts *charts, bool of_lead)
{
    bool has_holder = false;
    for (int index = 0; index < POOL_LIMIT; index++)
        has_holder |= omission_of(charts, pool_at(index)) == CHARTED &&
                      pool_equal(pool_at(index), charts->lead) == of_lead &&
                      chart_marks_holder(&charts->report->verdict, pool_at(index));
    buffer_add_text(page, "<p class=legend><span class=level>level, by record</span>"
                          "<span class=swings>goes up and down</span>"
                          "<span class=allocation>allocated by one scope</span>"
                          "<span class=peak>peak</span><span class=capacity>capacity</span>");
    if (has_holder)
        buffer_add_text(page, "<span class=holder>the holder begins</span>");
    if (charts->plot.gaps.count > 0)
        buffer_add_text(page, "<span class=gap>records may be missing</span>");
    buffer_add_text(page, "</p>\n");
}

void run_charts_add_lead(struct buffer *page, const struct run_charts *charts)
{
    if (charts->lead.resource == RESOURCE_NONE)
        return;
    buffer_add_text(page, "<div class=whole>");
    add_chart(page, charts, charts->lead);
    add_legend(page, charts, true);
    buffer_add_text(page, "</div>\n");
}

static void add_omitted(struct buffer *page, const struct run_charts *charts,
                        enum omission omission, const char *why)
{
    size_t count = 0;
    for (int index = 0; index < POOL_LIMIT; index++)
        if (omission_of(charts, pool_at(index)) == omission)
            buffer_format(page, "%s%s", count++ ? ", " : why, pool_label(pool_at(index)).text);
    buffer_add_text(page, count > 0 ? ". " : "");
}

static void add_shared_data(struct buffer *page, const struct run_charts *charts)
{
    const struct run *const run = charts->report->run;
    bool *const used = memory_new(run->sites.names.count, sizeof *used);
    for (int index = 0; index < POOL_LIMIT; index++) {
        ARRAY_EACH (step, &charts->plot.rows[index].steps) {
            used[step->top.site] |= figure_known(step->top.record);
            used[step->largest.site] |= step->largest.value > step->allocation;
        }
    }
    buffer_format(page, "<ol class=sites hidden data-records=%" PRId64 " data-gaps=\"",
                  charts->plot.records);
    ARRAY_EACH (gap, &charts->plot.gaps)
        buffer_format(page, "%s%" PRId64, gap > charts->plot.gaps.items ? " " : "", *gap);
    buffer_add_text(page, "\">");
    for (size_t site = 0; site < run->sites.names.count; site++) {
        if (used[site]) {
            buffer_format(page, "<li value=%zu>", site);
            markup_text(page, run_site_label(run, (uint16_t)site));
        }
    }
    buffer_add_text(page, "</ol>\n");
    free(used);
}

void run_charts_add_rest(struct buffer *page, const struct run_charts *charts)
{
    const struct run_report *const report = charts->report;
    if (charts->plot.records == 0)
        return;
    size_t count = 0;
    for (const struct gauge *gauge = report->peaks; gauge < report->peaks + report->peak_count;
         gauge++) {
        if (omission_of(charts, gauge->pool) != CHARTED || pool_equal(gauge->pool, charts->lead))
            continue;
        if (count++ == 0) {
            buffer_format(page, "<h2>%s, the fullest first</h2>",
                          charts->lead.resource == RESOURCE_NONE ? "Pools" : "Other pools");
            add_legend(page, charts, false);
            buffer_add_text(page, "<div class=charts>\n");
        }
        add_chart(page, charts, gauge->pool);
    }
    buffer_add_text(page, count > 0 ? "</div><p class=muted>" : "<p class=muted>");
    add_omitted(page, charts, ALWAYS_EMPTY, "Empty in every record, so not drawn: ");
    add_omitted(page, charts, ONE_AT_MOST, "Never above 1, so not drawn: ");
    add_omitted(page, charts, ONLY_AT_ENDS,
                "Measured only at the run's start or end, so not drawn: ");
    buffer_add_text(page, "</p>");
    add_shared_data(page, charts);
}
