#include "output/html/peak_table.h"

#include "output/html/markup.h"

static void open_table(struct buffer *page, const char *heading, const char *last_headings)
{
    buffer_format(page,
                  "<h2>%s</h2><div class=table><table class=peaks><thead><tr><th>Pool"
                  "<th>Peak use<th class=n><a href=#level>Peak</a><th class=n>Capacity"
                  "<th>First reached at<th class=n><a href=#record>Record</a>%s<tbody>\n",
                  heading, last_headings);
}

static void add_amount(struct buffer *page, struct pool pool, int64_t amount)
{
    buffer_format(page, "<td class=n>%s",
                  figure_known(amount) ? resource_format(pool.resource, amount).text : "&ndash;");
}

static void add_peak_cells(struct buffer *page, const struct run *run, const struct gauge *gauge,
                           const char *tone)
{
    const struct mark peak = gauge->best[METRIC_LEVEL];
    buffer_add_text(page, "<td>");
    markup_use_bar(page, tone, gauge->peak_percent);
    add_amount(page, gauge->pool, gauge->peak);
    add_amount(page, gauge->pool, gauge->capacity);
    buffer_add_text(page, "<td class=site>");
    if (gauge->peak > peak.value) {
        buffer_format(page, "%s<td class=n>&ndash;",
                      gauge->logged ? "the failure, from the log" : "a direct reading");
        return;
    }
    markup_site(page, run, peak.site);
    buffer_format(page, "<td class=n>%s", format_exact(peak.record).text);
}

/* It need not be where a run failed, so it stays out of the verdict's way. */
static void add_dominant_site(struct buffer *page, const struct run_report *report)
{
    const struct holder *const holder = &report->verdict.holder;
    struct dominant_site dominant;
    if (!snapshot_dominant_site(&report->snapshot, &dominant))
        return;
    buffer_add_text(page, "<p class=\"muted dominant\">Dominant site: of the scopes that closed, ");
    markup_site(page, report->run, dominant.allocation.site);
    buffer_format(page, " took the largest share of a pool, with %s of %s",
                  resource_format(dominant.pool.resource, dominant.allocation.value).text,
                  pool_label(dominant.pool).text);
    if (dominant.percent >= 0)
        markup_text(page, label_of(" (%s)", format_percent(dominant.percent).text).text);
    const bool blamed = figure_known(holder->record) && holder->site == dominant.allocation.site;
    buffer_add_text(page, verdict_kind_severity(report->verdict.kind) >= SEVERITY_STALL && !blamed
                              ? ". The verdict does not blame it.</p>\n"
                              : ".</p>\n");
}

void peak_table_add_run(struct buffer *page, const struct run_charts *charts)
{
    const struct run_report *const report = charts->report;
    if (report->peak_count == 0)
        return;
    open_table(page, "Top peaks",
               "<th class=n><a href=#high-water>High water</a>"
               "<th class=n><a href=#live-at-exit>Live at exit</a>"
               "<th class=n><a href=#scope-alloc>Scope alloc</a>");
    for (const struct gauge *gauge = report->peaks; gauge < report->peaks + report->peak_count;
         gauge++) {
        buffer_add_text(page, "<tr><th>");
        run_charts_add_link(page, charts, gauge->pool);
        add_peak_cells(page, report->run, gauge, markup_pool_class(report, gauge));
        for (enum metric metric = METRIC_HIGH_WATER; metric < METRIC_COUNT; metric++)
            add_amount(page, gauge->pool, gauge->best[metric].value);
        buffer_add_text(page, "\n");
    }
    buffer_add_text(page, "</table></div>\n");
    add_dominant_site(page, report);
}

void peak_table_add_all_runs(struct buffer *page, const struct outline *outline)
{
    struct gauge gauges[POOL_LIMIT];
    size_t count = 0;
    for (int i = 0; i < POOL_LIMIT; i++)
        if (outline->peaks[i].run)
            gauges[count++] = outline->peaks[i].gauge;
    if (count == 0)
        return;
    gauges_sort_by_peak(gauges, count);
    open_table(page, "Top peaks over all runs", "<th>Run");
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        const struct outline_run *const entry = outline->peaks[pool_index(gauge->pool)].run;
        const struct run *const run = entry->summary.run;
        buffer_format(page, "<tr><th>%s", pool_label(gauge->pool).text);
        add_peak_cells(page, run, gauge,
                       markup_use_class(&entry->summary, gauge->pool, gauge->peak_percent));
        buffer_add_text(page, "<td class=source>");
        outline_add_link(page, outline, entry);
        buffer_add_text(page, "\n");
    }
    buffer_add_text(page, "</table></div>\n");
}
