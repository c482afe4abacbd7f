#include "output/html/run_section.h"

#include "model/run/session.h"
#include "output/html/markup.h"

const char PEAK_HEADINGS[] = "<th>Pool<th>Peak use<th class=n>Peak<th class=n>Capacity"
                             "<th>First reached at<th class=n>Record";

static void add_scope(struct buffer *page, const struct run *run, uint16_t site)
{
    markup_element(page, "code", run_site_label(run, site));
}

static void add_scopes_to_look_at(struct buffer *page, const struct run_report *report)
{
    const struct holder *const holder = &report->verdict.holder;
    if (figure_known(holder->record)) {
        buffer_add_text(page, "<p class=scopes><span>Holder</span>");
        add_scope(page, report->run, holder->site);
        buffer_format(page, " at depth %d, begun in record %s</p>", holder->depth,
                      format_exact(holder->record).text);
    }
    if (report->snapshot.totals.open_count == 0)
        return;
    buffer_add_text(page, "<p class=scopes><span>Still open</span>");
    for (int i = 0; i < report->snapshot.totals.open_count; i++) {
        buffer_add_text(page, i > 0 ? " &rsaquo; " : "");
        add_scope(page, report->run, report->snapshot.totals.open[i].site);
    }
    buffer_add_text(page, "</p>");
}

static void add_verdict(struct buffer *page, const struct run_report *report)
{
    const struct verdict *const verdict = &report->verdict;
    buffer_format(page, "<section class=\"verdict %s\"><p class=tags>",
                  markup_verdict_class(verdict->kind));
    markup_badge(page, verdict->kind);
    buffer_format(page, "<code>%s</code><span>confidence: %s</span>",
                  verdict_kind_key(verdict->kind), confidence_key(verdict->confidence));
    if (verdict_kind_is_bad(verdict->kind) && resize_key(verdict->resize))
        buffer_format(page, "<span>larger rings help: %s</span>", resize_key(verdict->resize));
    buffer_add_text(page, "</p>");
    markup_element(page, "h2", verdict->summary);
    add_scopes_to_look_at(page, report);
    buffer_add_text(page, "\n<div class=lists>");
    markup_list(page, "What to do", &verdict->next);
    markup_list(page, "Evidence", &verdict->evidence);
    markup_list(page, "It could also be", &verdict->candidates);
    buffer_add_text(page, "</div></section>\n");
}

static void add_count(struct buffer *page, const char *name, int64_t count, bool worrying)
{
    buffer_format(page, "<div%s><dt>%s<dd>%s</div>", worrying ? " class=warn" : "", name,
                  figure_known(count) ? format_exact(count).text : "unknown");
}

static void add_counts(struct buffer *page, const struct run_report *report)
{
    const struct ledger ledger = report->ledgers[COLLECTOR_SCOPE_STATS];
    buffer_format(page, "<dl class=counts><div><dt>Status<dd>%s</div>",
                  report->snapshot.ended ? "ended" : "running");
    add_count(page, "Records", report->snapshot.totals.records, false);
    add_count(page, "Made by the device", ledger.total, false);
    add_count(page, "Dropped", ledger.dropped, ledger.dropped > 0);
    if (report->snapshot.ended)
        add_count(page, "Lost", ledger.lost, ledger.lost > 0);
    else
        add_count(page, "On their way", ledger.pending, false);
    add_count(page, "Scopes closed", report->snapshot.totals.scopes, false);
    add_count(page, "Scopes open", report->snapshot.totals.open_count, false);
    buffer_add_text(page, "</dl>\n");
}

static void add_dominant_site(struct buffer *page, const struct run_report *report)
{
    struct dominant_site dominant;
    if (!snapshot_dominant_site(&report->snapshot, &dominant))
        return;
    buffer_add_text(page, "<p class=\"scopes dominant\"><span>Dominant site</span>");
    add_scope(page, report->run, dominant.allocation.site);
    buffer_format(page, " allocates up to %s of %s in one scope",
                  resource_format(dominant.pool.resource, dominant.allocation.value).text,
                  pool_label(dominant.pool).text);
    if (dominant.percent >= 0)
        buffer_format(page, ", %s of the capacity", format_percent(dominant.percent).text);
    buffer_add_text(page, ".</p>\n");
}

static void add_amount(struct buffer *page, struct pool pool, int64_t amount)
{
    buffer_format(page, "<td class=n>%s",
                  figure_known(amount) ? resource_format(pool.resource, amount).text : "&ndash;");
}

void run_section_add_peak_cells(struct buffer *page, const struct run *run,
                                const struct gauge *gauge)
{
    const struct mark peak = gauge->best[METRIC_LEVEL];
    buffer_format(page, "<tr><th>%s<td>", pool_label(gauge->pool).text);
    markup_use_bar(page, run, gauge->pool, gauge->peak_percent);
    add_amount(page, gauge->pool, gauge->peak);
    add_amount(page, gauge->pool, gauge->capacity);
    buffer_add_text(page, "<td>");
    if (gauge->peak > peak.value) {
        buffer_add_text(page, "a direct reading<td class=n>&ndash;");
        return;
    }
    add_scope(page, run, peak.site);
    buffer_format(page, "<td class=n>%s", format_exact(peak.record).text);
}

static void add_peaks(struct buffer *page, const struct run_report *report)
{
    const struct gauge *const gauges = report->peaks;
    const size_t count = report->gauge_count;
    if (count == 0)
        return;
    buffer_format(page,
                  "<h2>Top peaks</h2><div class=table><table class=peaks><thead><tr>%s"
                  "<th class=n>High water<th class=n>Live at exit<th class=n>Scope alloc<tbody>\n",
                  PEAK_HEADINGS);
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        run_section_add_peak_cells(page, report->run, gauge);
        for (enum metric metric = METRIC_HIGH_WATER; metric < METRIC_COUNT; metric++)
            add_amount(page, gauge->pool, gauge->best[metric].value);
        buffer_add_text(page, "\n");
    }
    buffer_add_text(page, "</table></div>\n");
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

static void add_sizes(struct buffer *page, const struct advice *advice)
{
    buffer_format(page, "<div><h3>%s</h3><pre>",
                  advice->sizing.lower_bound ? "Sizes to try (a lower bound)" : "Sizes to try");
    ARRAY_EACH (setting, &advice->sizing.settings) {
        markup_text(page, *setting);
        buffer_add_text(page, "\n");
    }
    buffer_add_text(page, "</pre><ul>");
    ARRAY_EACH (reason, &advice->sizing.reasons)
        markup_element(page, "li", *reason);
    buffer_add_text(page, "</ul></div>\n");
}

static void add_remarks(struct buffer *page, const struct run_report *report)
{
    const struct advice *const advice = &report->advice;
    buffer_add_text(page, "<div class=\"lists remarks\">");
    add_alerts(page, report);
    add_losses(page, report);
    markup_list(page, "What made the peaks", &advice->pressure);
    markup_list(page, "Warnings", &advice->warnings);
    if (advice->sizing.resize)
        add_sizes(page, advice);
    buffer_add_text(page, "</div>\n");
}

void run_section_add_findings(struct buffer *page, const struct run_report *report)
{
    add_verdict(page, report);
    add_counts(page, report);
    add_dominant_site(page, report);
    add_peaks(page, report);
    add_remarks(page, report);
}
