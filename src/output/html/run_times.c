#include "output/html/run_times.h"

#include "model/summary/timing.h"
#include "output/html/markup.h"
#include "output/html/names.h"

enum {
    SOURCES_LISTED = 64,
    PROGRAMS_LISTED = 8,
    BARS_IN_A_ROW = 128
};

static bool has_times(const struct source *source)
{
    return source->unwatched > 0 || (source->series.programs.count > 0 && source->series.count > 1);
}

static int64_t longest_of(const struct source *source)
{
    return source->series.stretches.count > 0 ? run_series_column(&source->series, 0, 1).longest
                                              : 0;
}

static void add_bar(struct buffer *page, const struct outline *outline, const struct source *source,
                    struct run_stretch part, int64_t longest)
{
    buffer_add_text(page, "<a");
    ARRAY_EACH (entry, &outline->chosen) {
        const struct run *const run = (*entry)->summary.run;
        if (run->source == source && run->number >= part.first && run->number <= part.last) {
            buffer_format(page, " href=#run%zu", outline_anchor(outline, *entry));
            break;
        }
    }
    buffer_format(page, "%s style=--use:%d%% title=\"run %s: ",
                  part.failed > 0 ? " class=crit"
                  : part.slow > 0 ? " class=warn"
                                  : "",
                  (int)figure_percent(part.longest, figure_max(longest, 1)),
                  format_exact(part.longest_run).text);
    markup_text(page, format_duration(part.longest).text);
    if (part.count > 1)
        buffer_format(page, ", the longest of runs %s to %s", format_exact(part.first).text,
                      format_exact(part.last).text);
    if (part.failed > 0)
        buffer_format(page, "; %s failed", part.count > 1 ? format_exact(part.failed).text : "it");
    buffer_add_text(page, "\"></a>");
}

/* Sources share one scale, so that a slow rank stands out. */
struct chart_scale {
    int64_t longest;
    size_t bars;
};

static void add_source(struct buffer *page, const struct outline *outline,
                       const struct source *source, struct chart_scale scale)
{
    const struct run_series *const series = &source->series;
    const size_t programs =
        series->programs.count < PROGRAMS_LISTED ? series->programs.count : PROGRAMS_LISTED;
    const size_t bars = series->stretches.count < scale.bars ? series->stretches.count : scale.bars;
    for (size_t i = 0; i < programs; i++) {
        const struct program_summary program = program_summary_of(series->programs.items[i]);
        buffer_add_text(page, "<tr>");
        if (i == 0) {
            buffer_format(page, "<th rowspan=%zu class=source>", programs);
            names_add_source(page, outline->folder, source);
        }
        buffer_format(page, "<td><code>%.8s</code><td class=n>%s", program.name.text,
                      format_exact(program.count).text);
        markup_element(page, "td class=n", format_duration(program.median).text);
        markup_element(page, "td class=n", format_duration(program.p99).text);
        markup_element(page, "td class=n", format_duration(program.max).text);
        if (i > 0)
            continue;
        buffer_format(page, "<td rowspan=%zu class=wide><div class=\"bars times\">", programs);
        for (size_t bar = 0; bar < bars; bar++)
            add_bar(page, outline, source, run_series_column(series, bar, bars), scale.longest);
        buffer_add_text(page, "</div>\n");
    }

    string_list findings = {0};
    timing_list_findings(&findings, source);
    if (series->programs.count > programs)
        string_list_add(&findings, "it ran %zu more programs, which report --json lists",
                        series->programs.count - programs);
    if (programs == 0) {
        buffer_add_text(page, "<tr><th colspan=7 class=source>");
        names_add_source(page, outline->folder, source);
    }
    ARRAY_EACH (finding, &findings) {
        buffer_add_text(page, "<tr class=finding>");
        markup_element(page, "td colspan=7", *finding);
    }
    string_list_free(&findings);
}

void run_times_add(struct buffer *page, const struct outline *outline, size_t bar_limit)
{
    ARRAY(const struct source *) sources = {0};
    struct chart_scale scale = {0};
    size_t count = 0;
    ARRAY_EACH (source, &outline->sources) {
        if (has_times(*source) && ++count <= SOURCES_LISTED) {
            ARRAY_PUSH(&sources, *source);
            scale.longest = figure_max(scale.longest, longest_of(*source));
        }
    }
    if (sources.count == 0)
        return;
    scale.bars = (size_t)figure_min(BARS_IN_A_ROW, (int64_t)(bar_limit / sources.count) + 1);
    buffer_format(
        page,
        "<h2>Run times</h2><div class=table><table class=times><thead><tr><th>Source<th>Program"
        "<th class=n>Runs<th class=n>Median<th class=n>p99<th class=n>Longest<th class=wide>Each "
        "run, oldest first; the top is ");
    markup_text(page, format_duration(scale.longest).text);
    buffer_add_text(page, "<tbody>\n");
    ARRAY_EACH (source, &sources)
        add_source(page, outline, *source, scale);
    buffer_add_text(page, "</table></div>\n");
    if (count > sources.count)
        buffer_format(page,
                      "<p class=muted>And %zu more sources. <code>scopetop report --json</code> "
                      "lists them all.</p>\n",
                      count - sources.count);
    ARRAY_FREE(&sources);
}
