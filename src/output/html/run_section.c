#include "output/html/run_section.h"

#include "output/html/markup.h"
#include "output/html/peak_table.h"
#include "output/html/run_verdict.h"
#include "output/html/task_table.h"

static void add_count(struct buffer *page, const char *name, int64_t count, bool worrying)
{
    buffer_format(page, "<div%s><dt>%s<dd>%s</div>", worrying ? " class=warn" : "", name,
                  figure_known(count) ? format_exact(count).text : "unknown");
}

static void add_counts(struct buffer *page, const struct run_report *report)
{
    const struct ledger ledger = report->ledgers[COLLECTOR_SCOPE_STATS];
    if (report->snapshot.totals.records == 0 && ledger.total <= 0 && !ledger_has_loss(&ledger)) {
        buffer_add_text(
            page, "<p class=muted>There are no scope records of this run. With scope stats on, "
                  "they would add each ring's levels, and the scopes that hold them.</p>\n");
        return;
    }
    buffer_format(page, "<dl class=counts><div><dt>Status<dd>%s</div>",
                  report->snapshot.ended ? "ended" : "running");
    add_count(page, "<a href=#record>Records</a>", report->snapshot.totals.records, false);
    add_count(page, "Made by the device", ledger.total, false);
    add_count(page, "<a href=#dropped>Dropped</a>", ledger.dropped, ledger.dropped > 0);
    if (report->snapshot.ended)
        add_count(page, "<a href=#lost>Lost</a>", ledger.lost, ledger.lost > 0);
    else
        add_count(page, "On their way", ledger.pending, false);
    add_count(page, "Scopes closed", report->snapshot.totals.scopes, false);
    add_count(page, "Scopes open", report->snapshot.totals.open_count, false);
    buffer_add_text(page, "</dl>\n");
}

static void add_alerts(struct buffer *page, const struct run_report *report)
{
    const struct alert *const alerts = report->alerts;
    const size_t count = report->alert_count;
    if (count == 0)
        return;
    buffer_add_text(page, "<div><h3>Alerts</h3><ul>");
    for (const struct alert *alert = alerts; alert < alerts + count; alert++) {
        char *const text = alert_describe(alert);
        buffer_format(page, "<li><b class=%s>%s</b> ",
                      alert->level == ALERT_CRITICAL ? "crit" : "warn",
                      alert_level_key(alert->level));
        markup_text(page, text);
        free(text);
    }
    buffer_add_text(page, "</ul></div>\n");
}

static void add_losses(struct buffer *page, const struct run_report *report)
{
    string_list losses = {0};
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger ledger = report->ledgers[collector];
        if (ledger_has_loss(&ledger))
            ARRAY_PUSH(&losses, ledger_describe_loss(&ledger));
    }
    markup_list(page, "Missing records", &losses);
    string_list_free(&losses);
}

static void add_warnings(struct buffer *page, const struct run_report *report)
{
    string_list warnings = {0};
    ARRAY_EACH (warning, &report->advice.warnings)
        if (*warning != report->breach)
            ARRAY_PUSH(&warnings, *warning);
    markup_list(page, "Warnings", &warnings);
    ARRAY_FREE(&warnings);
}

static void add_remarks(struct buffer *page, const struct run_report *report)
{
    buffer_add_text(page, "<div class=\"lists remarks\">");
    markup_list(page, "Evidence", &report->verdict.evidence);
    buffer_add_text(page, "</div><div class=\"lists remarks\">");
    add_warnings(page, report);
    add_losses(page, report);
    add_alerts(page, report);
    markup_list(page, "What made the peaks", &report->advice.pressure);
    buffer_add_text(page, "</div>\n");
}

void run_section_add_top(struct buffer *page, const struct outline_run *entry,
                         const struct run_charts *charts)
{
    run_verdict_add(page, entry, charts);
    run_charts_add_lead(page, charts);
}

void run_section_add_rest(struct buffer *page, const struct run_charts *charts)
{
    /* A failure has had its chart, and the evidence is next. Otherwise the charts say the most. */
    const bool charts_first = charts->lead.resource == RESOURCE_NONE &&
                              verdict_kind_severity(charts->report->verdict.kind) < SEVERITY_STALL;
    task_table_add(page, charts->report);
    if (charts_first)
        run_charts_add_rest(page, charts);
    add_remarks(page, charts->report);
    add_counts(page, charts->report);
    peak_table_add_run(page, charts);
    if (!charts_first)
        run_charts_add_rest(page, charts);
}
