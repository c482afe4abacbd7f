#include "output/html/run_verdict.h"

#include "output/html/markup.h"

static void add_tags(struct buffer *page, const struct outline_run *entry,
                     const struct run_report *report)
{
    const struct verdict *const verdict = &report->verdict;
    buffer_add_text(page, "<p class=tags>");
    outline_add_badge(page, entry);
    buffer_format(page, "<code>%s</code><span>confidence: %s</span>",
                  verdict_kind_key(verdict->kind), confidence_key(verdict->confidence));
    if (verdict_kind_severity(verdict->kind) >= SEVERITY_STALL && resize_key(verdict->resize))
        buffer_format(page, "<span>larger rings help: %s</span>", resize_key(verdict->resize));
    const int64_t started = run_timed(report->run)->timing.started;
    if (time_is_unix(started))
        buffer_format(page, "<span>began %s</span>", format_time(started).text);
    buffer_add_text(page, "</p>");
}

/* What is wrong with a run that went well by itself, or NULL. */
static const char *outside_fault(const struct outline_run *entry, const struct run_report *report)
{
    if (verdict_kind_is_bad(report->verdict.kind))
        return NULL;
    return entry->job && entry->concern != CONCERN_OVER_LIMIT ? entry->job->summary
                                                              : report->breach;
}

static void add_headline(struct buffer *page, const struct outline_run *entry,
                         const struct run_report *report)
{
    const char *const fault = outside_fault(entry, report);
    markup_element(page, "h2", fault ? fault : report->verdict.summary);
    markup_row(page, "This run", fault ? report->verdict.summary : NULL);
    markup_row(page, "Also", fault == report->breach ? NULL : report->breach);
    if (!fault && entry->concern == CONCERN_VICTIM && entry->job->suspects > 0)
        markup_row(page, "Start with", entry->job->summary);
}

static void add_places(struct buffer *page, const struct run_charts *charts)
{
    const struct run_report *const report = charts->report;
    const struct holder *const holder = &report->verdict.holder;
    if (charts->lead.resource != RESOURCE_NONE) {
        buffer_add_text(page, "<p class=scopes><span>Chart</span>");
        run_charts_add_link(page, charts, charts->lead);
        buffer_add_text(page, "</p>");
    }
    if (figure_known(holder->record)) {
        buffer_add_text(page, "<p class=scopes><span><a href=#holder>Holder</a></span><b>");
        markup_site(page, report->run, holder->site);
        buffer_format(page, "</b> at depth %d, begun in record %s</p>", holder->depth,
                      format_exact(holder->record).text);
    }
    if (report->snapshot.totals.open_count == 0)
        return;
    buffer_add_text(page, "<p class=scopes><span>Still open</span>");
    for (int i = 0; i < report->snapshot.totals.open_count; i++) {
        buffer_add_text(page, i > 0 ? " &rsaquo; " : "");
        markup_site(page, report->run, report->snapshot.totals.open[i].site);
    }
    buffer_add_text(page, "</p>");
}

void run_verdict_add(struct buffer *page, const struct outline_run *entry,
                     const struct run_charts *charts)
{
    const struct run_report *const report = charts->report;
    const struct verdict *const verdict = &report->verdict;
    buffer_format(page, "<section class=\"verdict %s\">", entry->tone);
    add_tags(page, entry, report);
    add_headline(page, entry, report);
    add_places(page, charts);
    buffer_add_text(page, "\n<div class=lists>");
    markup_list(page, "What to do", &verdict->next);
    markup_sizes(page, "Sizes to try", &report->advice.sizing);
    markup_list(page, "It could also be", &verdict->candidates);
    buffer_add_text(page, "</div></section>\n");
}
