#include "output/html/overview.h"

#include "base/text.h"
#include "output/html/markup.h"
#include "output/html/names.h"

enum {
    BARS_IN_A_ROW = 200
};

static int64_t count_at_least(const struct outline *outline, enum severity severity)
{
    int64_t count = 0;
    for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        count += verdict_kind_severity(kind) >= severity ? outline->by_kind[kind] : 0;
    return count;
}

void overview_add_headline(struct buffer *page, const struct outline *outline)
{
    const int64_t all = count_at_least(outline, SEVERITY_FINE);
    const int64_t bad = count_at_least(outline, SEVERITY_LOSS);
    const bool only_failures = bad == count_at_least(outline, SEVERITY_FAILURE);
    if (bad > 0)
        buffer_format(page, "%s of %s runs %s", format_exact(bad).text, format_exact(all).text,
                      only_failures ? "failed" : "failed, stalled or lost records");
    else if (outline->over_limit > 0)
        buffer_format(page, "%s of %s runs passed the limit of %g%%",
                      format_exact(outline->over_limit).text, format_exact(all).text,
                      outline->fail_over);
    else if (outline->by_kind[VERDICT_FINISHED] == all)
        buffer_format(page, "All %s runs finished", format_exact(all).text);
    else
        buffer_format(page, "No failure seen in %s runs", format_exact(all).text);
}

static void add_summary(struct buffer *page, const struct outline *outline,
                        const struct outline_run *entry)
{
    struct run_report *const report = run_report_new(entry->summary.run, outline->fail_over);
    const bool limit_first = report->over_limit && !verdict_kind_is_bad(report->verdict.kind);
    markup_text(page, limit_first ? report->breach : report->verdict.summary);
    run_report_free(report);
}

static bool needs_a_look(const struct outline_run *entry)
{
    return entry->over_limit || verdict_kind_is_bad(entry->summary.kind);
}

void overview_add_verdict(struct buffer *page, const struct outline *outline)
{
    const struct outline_run *const worst = outline->ranked.items[0];
    buffer_format(page, "<section class=\"verdict %s\"><p class=tags>",
                  markup_run_class(worst->summary.kind, worst->over_limit));
    markup_run_badge(page, worst->summary.kind, worst->over_limit);
    buffer_format(page, "<span>%zu source%s</span></p><h2>", outline->source_count,
                  text_plural((int64_t)outline->source_count));
    overview_add_headline(page, outline);
    buffer_format(page, "</h2><p class=scopes><span>%s</span>",
                  worst->summary.run == outline->first_error ? "First error"
                  : needs_a_look(worst)                      ? "Start with"
                                                             : "Fullest");
    outline_add_link(page, outline, worst);
    buffer_add_text(page, ": ");
    add_summary(page, outline, worst);
    buffer_add_text(page, "</p><p class=kinds>");
    for (int i = VERDICT_KIND_COUNT - 1; i >= 0; i--) {
        const enum verdict_kind kind = (enum verdict_kind)i;
        if (outline->by_kind[kind] > 0)
            buffer_format(page, "<span class=%s><b>%s</b> %s</span>", markup_verdict_class(kind),
                          format_exact(outline->by_kind[kind]).text, verdict_kind_key(kind));
    }
    if (outline->over_limit > 0)
        buffer_format(
            page,
            "<span class=crit><b>%s</b> over the <code>--fail-over</code> limit of %g%%</span>",
            format_exact(outline->over_limit).text, outline->fail_over);
    buffer_add_text(page, "</p></section>\n");
}

/* Some runs taken together: the worst verdict among them, and the highest peak. */
struct group {
    const struct outline_run *worst;
    const struct outline_run *fullest;
    const struct outline_run *in_full; /* the worst that has a section, or NULL */
};

static bool is_worse(const struct outline_run *entry, const struct outline_run *other)
{
    return !other || entry->rank < other->rank;
}

static struct group group_of(const struct outline_run *runs, size_t count)
{
    struct group group = {.worst = runs, .fullest = runs};
    for (const struct outline_run *entry = runs; entry < runs + count; entry++) {
        if (is_worse(entry, group.worst))
            group.worst = entry;
        if (entry->summary.peak.percent > group.fullest->summary.peak.percent)
            group.fullest = entry;
        if (entry->in_full && is_worse(entry, group.in_full))
            group.in_full = entry;
    }
    return group;
}

static void add_bar(struct buffer *page, const struct outline *outline,
                    const struct outline_run *runs, size_t count)
{
    const struct group group = group_of(runs, count);
    const double percent = group.fullest->summary.peak.percent;
    buffer_add_text(page, "<a");
    if (group.in_full)
        buffer_format(page, " href=#run%zu", outline_anchor(outline, group.in_full));
    if (group.worst->summary.kind != VERDICT_FINISHED || group.worst->over_limit)
        buffer_format(page, " class=%s",
                      markup_run_class(group.worst->summary.kind, group.worst->over_limit));
    buffer_format(page, " style=--use:%d%% title=\"", percent < 0 ? 0 : (int)percent);
    names_add_run_in_source(page, runs->summary.run);
    if (count > 1) {
        buffer_add_text(page, " to ");
        names_add_run_in_source(page, runs[count - 1].summary.run);
    }
    buffer_format(page, ": %s%s", verdict_kind_key(group.worst->summary.kind),
                  percent < 0 ? "" : ", ");
    markup_text(page, percent < 0 ? "" : format_percent(percent).text);
    buffer_add_text(page, "\"></a>");
}

static bool has_one_run_each(const struct outline *outline)
{
    return outline->runs.count == outline->source_count;
}

static void add_source_row(struct buffer *page, const struct outline *outline,
                           const struct outline_run *runs, size_t bar_limit)
{
    const struct source *const source = runs->summary.run->source;
    const size_t count = source->runs.count;
    const struct group all = group_of(runs, count);
    buffer_add_text(page, "<tr><th class=source>");
    if (all.in_full)
        buffer_format(page, "<a href=#run%zu>", outline_anchor(outline, all.in_full));
    names_add_source(page, outline->folder, source);
    buffer_add_text(page, all.in_full ? "</a><td>" : "<td>");
    markup_run_badge(page, all.worst->summary.kind, all.worst->over_limit);
    buffer_add_text(page, "<td>");
    markup_peak_bar(page, &all.worst->summary);
    buffer_format(page, "<td>%s", markup_peak_name(&all.worst->summary).text);
    if (has_one_run_each(outline)) {
        buffer_add_text(page, "<td class=wide>");
        if (runs->summary.kind != VERDICT_FINISHED || runs->over_limit)
            add_summary(page, outline, runs);
        return;
    }
    buffer_format(page, "<td class=n>%s<td class=wide><div class=bars>",
                  format_exact(source->runs_begun).text);
    const size_t step = (count + bar_limit - 1) / bar_limit;
    for (size_t i = 0; i < count; i += step)
        add_bar(page, outline, runs + i, count - i < step ? count - i : step);
    buffer_add_text(page, "</div>\n");
}

/* A source's runs lie together, oldest first. */
static const struct outline_run *first_of_source(const struct outline *outline,
                                                 const struct outline_run *entry)
{
    while (entry > outline->runs.items &&
           entry[-1].summary.run->source == entry->summary.run->source)
        entry--;
    return entry;
}

void overview_add_sources(struct buffer *page, const struct outline *outline, size_t bar_limit)
{
    const int64_t share = (int64_t)(bar_limit / outline->source_count);
    const size_t bars = (size_t)figure_max(1, figure_min(share, BARS_IN_A_ROW));
    buffer_format(
        page,
        "<h2 id=list>Sources, the worst first</h2><div class=table><table class=sources><thead><tr>"
        "<th>Source<th>Worst verdict<th>Its peak<th>In%s<tbody>\n",
        has_one_run_each(outline) ? "<th>Summary"
                                  : "<th class=n>Runs<th>Each run's peak, oldest first");
    bool *const listed = memory_new(outline->runs.count, sizeof *listed);
    ARRAY_EACH (entry, &outline->ranked) {
        if (listed[*entry - outline->runs.items])
            continue;
        const struct outline_run *const first = first_of_source(outline, *entry);
        for (size_t i = 0; i < first->summary.run->source->runs.count; i++)
            listed[(size_t)(first - outline->runs.items) + i] = true;
        add_source_row(page, outline, first, bars);
    }
    free(listed);
    buffer_add_text(page, "</table></div>\n");
}

void overview_add_other_failures(struct buffer *page, const struct outline *outline, size_t limit)
{
    size_t count = 0;
    ARRAY_EACH (ranked, &outline->ranked) {
        const struct outline_run *const entry = *ranked;
        if (entry->in_full || !needs_a_look(entry) || ++count > limit)
            continue;
        if (count == 1)
            buffer_add_text(page, "<h2>Other runs that went wrong</h2><div class=table><table>"
                                  "<thead><tr><th>Run<th>Verdict<th>Summary<tbody>\n");
        buffer_add_text(page, "<tr><th class=source>");
        names_add_run(page, outline->folder, entry->summary.run);
        buffer_format(page, "<td><code>%s</code><td class=wide>",
                      verdict_kind_key(entry->summary.kind));
        add_summary(page, outline, entry);
        buffer_add_text(page, "\n");
    }
    if (count > 0)
        buffer_add_text(page, "</table></div>\n");
    if (count > limit)
        buffer_format(page,
                      "<p class=muted>And %s more. <code>scopetop report --json</code> lists "
                      "every run.</p>\n",
                      format_exact((int64_t)(count - limit)).text);
}
