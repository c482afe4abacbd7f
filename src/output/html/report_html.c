#include "output/html/report_html.h"

#include <string.h>

#include "config.h"
#include "model/summary/headroom_survey.h"
#include "output/html/caveats.h"
#include "output/html/job_section.h"
#include "output/html/markup.h"
#include "output/html/names.h"
#include "output/html/overview.h"
#include "output/html/peak_table.h"
#include "output/html/run_section.h"
#include "output/html/run_times.h"

static const unsigned char STYLE[] = {
#include "src/output/html/style.inc"
};
static const unsigned char SCRIPT[] = {
#include "src/output/html/script.inc"
};
static const unsigned char GUIDE[] = {
#include "src/output/html/guide.inc"
};

/* How much the page shows. */
struct detail {
    size_t runs;     /* in full */
    size_t steps;    /* of a chart, shared among those runs */
    size_t bars;     /* for single runs, in the table of sources */
    size_t failures; /* listed in a line each */
};

static const struct detail FULL_DETAIL = {.runs = 20, .steps = 4096, .bars = 3200, .failures = 256};

enum {
    MOST_STEPS = 2048,
    FEWEST_STEPS = 64
};

static const char BACK_TO_LIST[] = "<p class=back><a href=#list>&uarr; Back to the list</a></p>";
static const char BACK_TO_TOP[] = "<p class=back><a href=#top>&uarr; Back to the top</a></p>";

static bool has_one_run(const struct outline *outline)
{
    return outline->runs.count == 1 && source_run_count(outline->sources.items[0]) == 1;
}

/* The job whose verdict opens the page, or NULL. A late or slow rank gives way to a failed run. */
static const struct job *leading_job(const struct outline *outline)
{
    const struct job *const job = outline->jobs.count > 0 ? outline->jobs.items : NULL;
    const bool run_fails = outline->ranked.count > 0 && outline_run_fails(outline->ranked.items[0]);
    return job && (job->is_bad || (job->kind != JOB_FINE && !run_fails)) ? job : NULL;
}

static void add_title(struct buffer *page, const struct outline *outline)
{
    buffer_add_text(page, "<title>");
    if (caveats_are_the_failure(outline) && command_end_is_bad(outline->session->command)) {
        buffer_format(page, "The command %s", command_end_label(outline->session->command).text);
    } else if (leading_job(outline)) {
        markup_text(page, leading_job(outline)->summary);
    } else if (outline->runs.count == 0) {
        buffer_add_text(page, "No runs");
    } else if (has_one_run(outline)) {
        buffer_format(page, "%s%s: ", verdict_kind_key(outline->runs.items->summary.kind),
                      outline->over_limit ? ", over the limit" : "");
        names_add_run(page, outline->folder, outline->runs.items->summary.run);
    } else {
        overview_add_headline(page, outline);
    }
    buffer_add_text(page, " &middot; scopetop</title>\n");
}

static void add_head(struct buffer *page, const struct outline *outline)
{
    buffer_add_text(page,
                    "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
                    "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                    "<link rel=icon href=\"data:,\">\n");
    add_title(page, outline);
    buffer_add_text(page, "<style>\n");
    buffer_add(page, STYLE, sizeof STYLE);
    buffer_add_text(page, "</style></head>\n<body><header id=top><h1>scopetop report</h1><span>");
    if (has_one_run(outline))
        names_add_run(page, outline->folder, outline->runs.items->summary.run);
    else if (outline->sources.count == 1)
        names_add_source(page, outline->folder, outline->sources.items[0]);
    else
        markup_text(page, outline->folder);
    buffer_add_text(page, "</span></header><main>\n");
}

static void add_headroom(struct buffer *page, const struct outline *outline)
{
    struct headroom headroom;
    headroom_of_session(&headroom, outline->session);
    if (headroom.known && outline->passes) {
        buffer_format(page, "<section class=\"verdict headroom %s\">",
                      growth_found(&headroom.growth) ? "warn" : "calm");
        markup_element(page, "h2", headroom.line);
        buffer_add_text(page, "<div class=lists>");
        markup_list(page, "Headroom", &headroom.details);
        markup_sizes(page, "Smaller sizes", &headroom.smaller);
        buffer_add_text(page, "</div></section>\n");
    }
    headroom_free(&headroom);
}

/* What follows the page's verdict, whether that is one run's or many's. */
static void add_session_notes(struct buffer *page, const struct outline *outline)
{
    if (!leading_job(outline))
        job_section_add(page, outline);
    add_headroom(page, outline);
    if (!caveats_are_the_failure(outline))
        caveats_add(page, outline);
}

static void add_run(struct buffer *page, const struct outline *outline,
                    const struct outline_run *entry, size_t steps)
{
    struct run_report *const report = run_report_new(entry->summary.run, outline->fail_over);
    struct run_charts charts;
    run_charts_of(&charts, report, outline_anchor(outline, entry),
                  steps < MOST_STEPS ? steps : MOST_STEPS);
    buffer_add_text(page, "<div class=report>");
    run_section_add_top(page, entry, &charts);
    if (has_one_run(outline))
        add_session_notes(page, outline);
    run_section_add_rest(page, &charts);
    buffer_add_text(page, "</div>\n");
    run_charts_free(&charts);
    run_report_free(report);
}

static void add_foldable_run(struct buffer *page, const struct outline *outline,
                             const struct outline_run *entry, size_t steps, const char *back)
{
    const struct run_summary *const summary = &entry->summary;
    buffer_format(page, "<details class=run id=run%zu open><summary>",
                  outline_anchor(outline, entry));
    outline_add_badge(page, entry);
    buffer_add_text(page, "<span class=source>");
    outline_add_name(page, outline, entry);
    buffer_format(page, "</span><code>%s</code>", verdict_kind_key(summary->kind));
    if (outline->has_peaks)
        markup_peak_bar(page, summary);
    buffer_format(page, "</summary>\n%s", summary->run->records > 0 ? back : "");
    add_run(page, outline, entry, steps);
    buffer_format(page, "%s</details>\n", back);
}

/* Whether the jobs' verdicts and tables leave nothing to say of any source. */
static bool jobs_say_it_all(const struct outline *outline)
{
    ARRAY_EACH (entry, &outline->runs) {
        const struct job *const job = job_list_find(&outline->jobs, entry->summary.run->source);
        if (!job || job->kind == JOB_FINE || (outline_run_fails(entry) && !entry->job))
            return false;
    }
    return true;
}

static void add_runs_in_full(struct buffer *page, const struct outline *outline,
                             struct detail detail, const char *back)
{
    const size_t chosen = outline->chosen.count;
    if (chosen == 0) {
        buffer_add_text(page, "<p class=muted>There are no scope records. With scope stats on, "
                              "they would add each ring's levels and headroom.</p>\n");
        return;
    }
    buffer_add_text(page, "<h2>Runs in full, the worst first</h2>\n");
    if (chosen < outline->runs.count && outline->has_peaks)
        buffer_format(page,
                      "<p class=muted>%zu of %s: one of each verdict, each source's worst, then "
                      "the fullest. To see another, report on it alone.</p>\n",
                      chosen, format_exact((int64_t)outline->runs.count).text);
    ARRAY_EACH (entry, &outline->chosen)
        add_foldable_run(page, outline, *entry, detail.steps / chosen, back);
    overview_add_other_failures(page, outline, detail.failures);
}

static void add_several_runs(struct buffer *page, const struct outline *outline,
                             struct detail detail)
{
    const struct outline_run *const first = outline->ranked.items[0];
    const bool said = leading_job(outline) && jobs_say_it_all(outline);
    const bool lists_sources = outline->has_peaks || (outline->sources.count > 1 &&
                                                      first->concern != CONCERN_NONE && !said);
    if (!said)
        overview_add_verdict(page, outline);
    add_session_notes(page, outline);
    if (lists_sources)
        overview_add_sources(page, outline, detail.bars);
    run_times_add(page, outline, detail.bars);

    /* The peaks of good runs must not stand between a failure and its explanation. */
    if (!outline_run_fails(first))
        peak_table_add_all_runs(page, outline);
    add_runs_in_full(page, outline, detail, lists_sources ? BACK_TO_LIST : BACK_TO_TOP);
    if (outline_run_fails(first))
        peak_table_add_all_runs(page, outline);
}

static void add_page(struct buffer *page, struct outline *outline, struct detail detail)
{
    outline_choose(outline, detail.runs);
    add_head(page, outline);
    if (caveats_are_the_failure(outline))
        caveats_add(page, outline);
    if (leading_job(outline))
        job_section_add(page, outline);
    if (outline->runs.count == 0) {
        buffer_add_text(page,
                        "<section class=\"verdict unclear\"><h2>No run was seen</h2></section>");
        add_session_notes(page, outline);
    } else if (has_one_run(outline)) {
        add_run(page, outline, outline->runs.items, detail.steps);
    } else {
        add_several_runs(page, outline, detail);
    }
    /* The guide is about records. Every table of their figures links to this term. */
    if (strstr(buffer_text(page), "<a href=#record>"))
        buffer_add(page, GUIDE, sizeof GUIDE);
    buffer_add_text(page, "</main><footer>Made by " PACKAGE_STRING "</footer>\n<script>\n");
    buffer_add(page, SCRIPT, sizeof SCRIPT);
    buffer_add_text(page, "</script></body></html>\n");
}

/*
 * Shrinks the page: fewer chart steps first, as peaks survive that, then fewer runs. False at the
 * minimum.
 */
static bool reduce(struct detail *detail, size_t run_count)
{
    detail->runs = detail->runs < run_count ? detail->runs : run_count;
    if (detail->steps > FEWEST_STEPS * detail->runs)
        detail->steps /= 2;
    else if (detail->runs > 1)
        *detail = (struct detail){detail->runs * 4 / 5, detail->steps, detail->bars / 2,
                                  detail->failures / 2};
    else
        return false;
    return true;
}

void report_html_write(FILE *out, const struct session *session, double fail_over)
{
    struct outline outline;
    struct buffer page = {0};
    struct detail detail = FULL_DETAIL;
    outline_of(&outline, session, fail_over);
    do {
        buffer_clear(&page);
        add_page(&page, &outline, detail);
    } while (page.length >= REPORT_HTML_LIMIT && reduce(&detail, outline.runs.count));
    fwrite(page.bytes, 1, page.length, out);
    buffer_free(&page);
    outline_free(&outline);
}
