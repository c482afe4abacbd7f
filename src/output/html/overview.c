#include "output/html/overview.h"

#include "base/text.h"
#include "model/summary/timing.h"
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
    if (bad == 0 && outline->slow > 0)
        buffer_format(page, "; %s %s slow", format_exact(outline->slow).text,
                      outline->slow == 1 ? "was" : "were");
}

static void add_summary(struct buffer *page, const struct outline *outline,
                        const struct outline_run *entry)
{
    struct run_report *const report = run_report_new(entry->summary.run, outline->fail_over);
    const bool limit_first = report->over_limit && !verdict_kind_is_bad(report->verdict.kind);
    markup_text(page, limit_first ? report->breach : report->verdict.summary);
    run_report_free(report);
}

static void add_run_to_start_with(struct buffer *page, const struct outline *outline)
{
    const struct outline_run *const first = outline->ranked.items[0];
    if (!first->in_full)
        return;
    buffer_format(page, "<p class=scopes><span>%s</span>",
                  first->summary.run == outline->first_error ? "First error"
                  : first->concern == CONCERN_SLOW           ? "Slowest"
                  : first->concern == CONCERN_NONE           ? "Fullest"
                                                             : "Start with");
    outline_add_link(page, outline, first);
    buffer_add_text(page, ": ");
    add_summary(page, outline, first);
    buffer_add_text(page, "</p>");

    struct run_report *const report = run_report_new(first->summary.run, outline->fail_over);
    if (verdict_kind_is_bad(report->verdict.kind) && report->verdict.next.count > 0)
        markup_row(page, "First step", report->verdict.next.items[0]);
    run_report_free(report);
}

/* Runs that have all become slower are each as usual, so nothing else up here would say so. */
static void add_slowdown(struct buffer *page, const struct outline *outline)
{
    ARRAY_EACH (source, &outline->sources) {
        const struct program_times *const slowed = timing_slowed_program(*source);
        if (!slowed)
            continue;
        char *const text = slowdown_describe(&slowed->slowdown);
        buffer_add_text(page, "<p class=scopes><span>Slowdown</span>");
        names_add_source(page, outline->folder, *source);
        buffer_add_text(page, ": ");
        markup_text(page, text);
        buffer_add_text(page, "</p>");
        free(text);
        return;
    }
}

void overview_add_verdict(struct buffer *page, const struct outline *outline)
{
    const struct outline_run *const first = outline->ranked.items[0];
    buffer_format(page, "<section class=\"verdict %s\"><p class=tags>", first->tone);
    outline_add_badge(page, first);
    buffer_format(page, "<span>%zu source%s</span></p><h2>", outline->sources.count,
                  text_plural((int64_t)outline->sources.count));
    overview_add_headline(page, outline);
    buffer_add_text(page, "</h2>");
    add_run_to_start_with(page, outline);
    add_slowdown(page, outline);
    if (outline->jobs.count == 1 && outline->jobs.items[0].kind == JOB_FINE)
        markup_row(page, "Ranks", outline->jobs.items[0].summary);
    buffer_add_text(page, "<p class=kinds>");
    for (int i = VERDICT_KIND_COUNT - 1; i >= 0; i--) {
        const enum verdict_kind kind = (enum verdict_kind)i;
        if (outline->by_kind[kind] > 0 &&
            outline->by_kind[kind] < count_at_least(outline, SEVERITY_FINE))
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

/* Bars are scaled to this, so that a healthy job's few percent still show a shape. */
static double highest_percent(const struct outline *outline)
{
    double highest = 0;
    ARRAY_EACH (entry, &outline->runs)
        highest = entry->summary.peak.percent > highest ? entry->summary.peak.percent : highest;
    return highest;
}

static void add_bar(struct buffer *page, const struct outline *outline,
                    const struct outline_run *runs, size_t count, double top)
{
    const struct group group = group_of(runs, count);
    const double percent = group.fullest->summary.peak.percent;
    buffer_add_text(page, "<a");
    if (group.in_full)
        buffer_format(page, " href=#run%zu", outline_anchor(outline, group.in_full));
    if (group.worst->concern != CONCERN_NONE)
        buffer_format(page, " class=%s", group.worst->tone);
    buffer_format(page, " style=--use:%d%% title=\"",
                  percent <= 0 ? 0 : (int)(100 * percent / top));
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

/* Without levels to compare, a source's row has room for its worst run's summary. */
static bool shows_bars(const struct outline *outline)
{
    return outline->has_peaks && outline->runs.count > outline->sources.count;
}

/* A process that dies between two timing lines has no failed run of its own: its log has that. */
static const struct outline_run *death_of(const struct outline *outline,
                                          const struct source *source)
{
    ARRAY_EACH (entry, &outline->ranked) {
        const struct run *const run = (*entry)->summary.run;
        if (!outline_run_fails(*entry))
            break;
        if (run->source->info.kind == SOURCE_LOG && figure_known(source->info.pid) &&
            (*entry)->summary.kind == VERDICT_KILLED &&
            run_logged_field(run, FIELD_PID) == source->info.pid)
            return *entry;
    }
    return NULL;
}

static void add_source_row(struct buffer *page, const struct outline *outline,
                           const struct source *source, size_t bar_limit, double top)
{
    const struct outline_run *const runs = outline_find(outline, source->runs.items[0]);
    const size_t count = source->runs.count;
    struct group all = group_of(runs, count);
    const struct outline_run *const death = death_of(outline, source);
    if (death && is_worse(death, all.worst))
        all.worst = death;
    buffer_add_text(page, "<tr><th class=source>");
    if (all.in_full)
        buffer_format(page, "<a href=#run%zu>", outline_anchor(outline, all.in_full));
    names_add_source(page, outline->folder, source);
    buffer_add_text(page, all.in_full ? "</a><td>" : "<td>");
    outline_add_badge(page, all.worst);
    if (outline->has_peaks) {
        buffer_add_text(page, "<td>");
        markup_peak_bar(page, &all.worst->summary);
        buffer_format(page, "<td>%s", markup_peak_name(&all.worst->summary).text);
    }
    if (count_at_least(outline, SEVERITY_FINE) > (int64_t)outline->sources.count)
        buffer_format(page, "<td class=n>%s",
                      format_exact(source_run_count(source) + source->evicted.count).text);
    buffer_add_text(page, "<td class=wide>");
    if (shows_bars(outline)) {
        const size_t step = (count + bar_limit - 1) / bar_limit;
        buffer_add_text(page, "<div class=bars>");
        for (size_t i = 0; i < count; i += step)
            add_bar(page, outline, runs + i, count - i < step ? count - i : step, top);
        buffer_add_text(page, "</div>");
    } else if (all.worst->concern != CONCERN_NONE) {
        add_summary(page, outline, all.worst);
    }
    buffer_add_text(page, "\n");
}

void overview_add_sources(struct buffer *page, const struct outline *outline, size_t bar_limit)
{
    const int64_t share = (int64_t)(bar_limit / outline->sources.count);
    const size_t bars = (size_t)figure_max(1, figure_min(share, BARS_IN_A_ROW));
    buffer_format(page,
                  "<h2 id=list>Sources, the worst first</h2><div class=table><table class=sources>"
                  "<thead><tr><th>Source<th>Worst verdict%s%s<th class=wide>",
                  outline->has_peaks ? "<th>Its peak<th>In" : "",
                  count_at_least(outline, SEVERITY_FINE) > (int64_t)outline->sources.count
                      ? "<th class=n>Runs"
                      : "");
    const double top = highest_percent(outline);
    if (shows_bars(outline)) {
        buffer_add_text(page, "Each run's peak, oldest first; the top is ");
        markup_text(page, format_percent(top).text);
    } else if (outline->ranked.items[0]->concern != CONCERN_NONE) {
        buffer_add_text(page, "Summary");
    }
    buffer_add_text(page, "<tbody>\n");
    ARRAY_EACH (source, &outline->sources)
        add_source_row(page, outline, *source, bars, top);
    buffer_add_text(page, "</table></div>\n");
}

void overview_add_other_failures(struct buffer *page, const struct outline *outline, size_t limit)
{
    size_t count = 0;
    ARRAY_EACH (ranked, &outline->ranked) {
        const struct outline_run *const entry = *ranked;
        if (entry->in_full || !outline_run_fails(entry) || ++count > limit)
            continue;
        if (count == 1)
            buffer_add_text(page, "<h2>Other runs that went wrong</h2><div class=table><table>"
                                  "<thead><tr><th>Run<th>Verdict<th>Summary<tbody>\n");
        buffer_add_text(page, "<tr><th class=source>");
        outline_add_name(page, outline, entry);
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
