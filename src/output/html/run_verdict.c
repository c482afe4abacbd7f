#include "output/html/run_verdict.h"

#include "output/html/markup.h"

static void add_tags(struct buffer *page, const struct run_report *report)
{
    const struct verdict *const verdict = &report->verdict;
    buffer_add_text(page, "<p class=tags>");
    markup_run_badge(page, verdict->kind, report->over_limit);
    buffer_format(page, "<code>%s</code><span>confidence: %s</span>",
                  verdict_kind_key(verdict->kind), confidence_key(verdict->confidence));
    if (verdict_kind_severity(verdict->kind) >= SEVERITY_STALL && resize_key(verdict->resize))
        buffer_format(page, "<span>larger rings help: %s</span>", resize_key(verdict->resize));
    buffer_add_text(page, "</p>");
}

static void add_row(struct buffer *page, const char *name, const char *text)
{
    buffer_format(page, "<p class=scopes><span>%s</span>", name);
    markup_text(page, text);
    buffer_add_text(page, "</p>");
}

/* A run that passed --fail-over fails the report, so that comes first unless worse happened. */
static void add_headline(struct buffer *page, const struct run_report *report)
{
    const bool limit_first = report->over_limit && !verdict_kind_is_bad(report->verdict.kind);
    markup_element(page, "h2", limit_first ? report->breach : report->verdict.summary);
    if (limit_first)
        add_row(page, "The run", report->verdict.summary);
    else if (report->over_limit)
        add_row(page, "Also", report->breach);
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

void run_verdict_add(struct buffer *page, const struct run_charts *charts)
{
    const struct run_report *const report = charts->report;
    const struct verdict *const verdict = &report->verdict;
    buffer_format(page, "<section class=\"verdict %s\">",
                  markup_run_class(verdict->kind, report->over_limit));
    add_tags(page, report);
    add_headline(page, report);
    add_places(page, charts);
    buffer_add_text(page, "\n<div class=lists>");
    markup_list(page, "What to do", &verdict->next);
    markup_sizes(page, "Sizes to try", &report->advice.sizing);
    markup_list(page, "It could also be", &verdict->candidates);
    buffer_add_text(page, "</div></section>\n");
}
