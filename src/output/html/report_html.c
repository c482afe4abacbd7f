#include "output/html/report_html.h"

#include "base/text.h"
#include "config.h"
#include "output/html/chart.h"
#include "output/html/markup.h"
#include "output/html/overview.h"
#include "output/html/run_section.h"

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
    size_t columns;  /* of a chart, shared among those runs */
    size_t bars;     /* for single runs, in the table of sources */
    size_t failures; /* listed in a line each */
};

static const struct detail FULL_DETAIL = {
    .runs = 20, .columns = 4096, .bars = 3200, .failures = 256};

enum {
    MOST_COLUMNS = 1024, /* about as many as an enlarged chart has pixels */
    FEWEST_COLUMNS = 64
};

static void add_title(struct buffer *page, const struct outline *outline)
{
    buffer_add_text(page, "<title>");
    if (outline->runs.count == 0) {
        buffer_add_text(page, "No runs");
    } else if (outline->runs.count == 1) {
        buffer_format(page, "%s: ", verdict_kind_key(outline->runs.items->summary.kind));
        markup_run_name(page, outline->runs.items->summary.run);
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
    buffer_add_text(page, "</style></head>\n<body><header><h1>scopetop report</h1><span>");
    if (outline->runs.count == 1)
        markup_run_name(page, outline->runs.items->summary.run);
    buffer_add_text(page, "</span></header><main>\n");
}

static void add_run(struct buffer *page, const struct outline *outline, const struct run *run,
                    size_t columns)
{
    struct run_report *const report = run_report_new(run, outline->fail_over);
    run_section_add_findings(page, report);
    if (outline->runs.count == 1)
        buffer_add(page, GUIDE, sizeof GUIDE);
    charts_add(page, &report->snapshot, &report->verdict,
               columns < MOST_COLUMNS ? columns : MOST_COLUMNS);
    run_report_free(report);
}

static void add_folded_run(struct buffer *page, const struct outline *outline,
                           const struct outline_run *entry, size_t columns)
{
    buffer_format(page, "<details class=run id=run%zu%s><summary>", outline_anchor(outline, entry),
                  entry == outline->ranked.items[0] ? " open" : "");
    markup_badge(page, entry->summary.kind);
    buffer_add_text(page, "<span class=source>");
    markup_run_name(page, entry->summary.run);
    buffer_format(page, "</span><code>%s</code>", verdict_kind_key(entry->summary.kind));
    markup_use_bar(page, entry->summary.run, entry->summary.peak.pool, entry->summary.peak.percent);
    buffer_add_text(page, "</summary>\n");
    add_run(page, outline, entry->summary.run, columns);
    buffer_add_text(page, "</details>\n");
}

static void add_several_runs(struct buffer *page, struct outline *outline, struct detail detail)
{
    const size_t chosen = outline_choose(outline, detail.runs);
    overview_add(page, outline, detail.bars);
    buffer_add(page, GUIDE, sizeof GUIDE);
    buffer_add_text(page, "<h2>Runs in full</h2>\n");
    if (chosen < outline->runs.count)
        buffer_format(page,
                      "<p class=muted>%zu of %s: one of each verdict, each source's worst, then "
                      "the fullest. To see another, report on its file alone.</p>\n",
                      chosen, format_exact((int64_t)outline->runs.count).text);
    ARRAY_EACH (entry, &outline->ranked) {
        if ((*entry)->in_full)
            add_folded_run(page, outline, *entry, detail.columns / chosen);
    }
    overview_add_other_failures(page, outline, detail.failures);
}

static void add_runs_over_limit(struct buffer *items, const struct outline *outline)
{
    if (outline->over_limit == 0)
        return;
    buffer_format(items,
                  "<li>%s run%s passed the <code>--fail-over</code> limit of %g%%: see the peaks.",
                  format_exact(outline->over_limit).text, text_plural(outline->over_limit),
                  outline->fail_over);
}

/* What else bears on the exit status, and whatever kept scopetop from seeing everything. */
static void add_caveats(struct buffer *page, const struct outline *outline)
{
    const struct session *const session = outline->session;
    struct buffer items = {0};
    add_runs_over_limit(&items, outline);
    char *const dropped = session_describe_dropped(session);
    if (dropped)
        markup_element(&items, "li", dropped);
    free(dropped);
    ARRAY_EACH (source, &session->sources) {
        const char *const problem = (*source)->info.problem;
        if (!problem && (*source)->runs_missed <= 0)
            continue;
        buffer_add_text(&items, "<li>");
        markup_text(&items, (*source)->label);
        if ((*source)->runs_missed > 0)
            buffer_format(&items, ": %s runs came and went unseen",
                          format_exact((*source)->runs_missed).text);
        buffer_add_text(&items, problem ? ": " : "");
        markup_text(&items, problem ? problem : "");
    }
    ARRAY_EACH (warning, &session->warnings)
        markup_element(&items, "li", *warning);
    if (session->warning_count > (int64_t)session->warnings.count)
        buffer_format(&items, "<li>There were %s warnings in all.",
                      format_exact(session->warning_count).text);
    if (session->evicted.count > 0)
        buffer_format(&items,
                      "<li>%s older runs are only counted: raise <code>--history</code> to keep "
                      "their peaks.",
                      format_exact(session->evicted.count).text);
    if (items.length > 0)
        buffer_format(page, "<h2>Warnings</h2><ul class=caveats>%s</ul>\n", buffer_text(&items));
    buffer_free(&items);
}

static void add_page(struct buffer *page, struct outline *outline, struct detail detail)
{
    add_head(page, outline);
    if (outline->runs.count == 0)
        buffer_add_text(page,
                        "<section class=\"verdict unclear\"><h2>No run was seen</h2></section>");
    else if (outline->runs.count == 1)
        add_run(page, outline, outline->runs.items->summary.run, detail.columns);
    else
        add_several_runs(page, outline, detail);
    add_caveats(page, outline);
    buffer_add_text(page, "</main><footer>Made by " PACKAGE_STRING "</footer>\n<script>\n");
    buffer_add(page, SCRIPT, sizeof SCRIPT);
    buffer_add_text(page, "</script></body></html>\n");
}

/*
 * Shrinks the page: fewer chart columns first, as peaks survive that, then fewer runs. False at the
 * minimum.
 */
static bool reduce(struct detail *detail, size_t run_count)
{
    detail->runs = detail->runs < run_count ? detail->runs : run_count;
    if (detail->columns > FEWEST_COLUMNS * detail->runs)
        detail->columns /= 2;
    else if (detail->runs > 1)
        *detail = (struct detail){detail->runs * 4 / 5, detail->columns, detail->bars / 2,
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
