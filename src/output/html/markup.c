#include "output/html/markup.h"

#include <string.h>

#include "base/text.h"
#include "model/run/source.h"
#include "model/summary/run_summary.h"

void markup_text(struct buffer *page, const char *text)
{
    while (*text) {
        const size_t plain = strcspn(text, "&<>\"'");
        buffer_add(page, text, plain);
        text += plain;
        if (*text)
            buffer_format(page, "&#%d;", *text++);
    }
}

void markup_element(struct buffer *page, const char *opening, const char *text)
{
    buffer_format(page, "<%s>", opening);
    markup_text(page, text);
    buffer_format(page, "</%.*s>", (int)strcspn(opening, " "), opening);
}

void markup_list(struct buffer *page, const char *heading, const string_list *items)
{
    if (!items->count)
        return;
    buffer_format(page, "<div><h3>%s</h3><ul>", heading);
    ARRAY_EACH (item, items)
        markup_element(page, "li", *item);
    buffer_add_text(page, "</ul></div>\n");
}

void markup_use_bar(struct buffer *page, const struct run *run, struct pool pool, double percent)
{
    if (percent < 0) {
        buffer_add_text(page, "<span class=muted>unknown</span>");
        return;
    }
    buffer_format(page, "<span class=\"use %s\"><i style=\"--use:%d%%\"></i>%s</span>",
                  markup_use_class(run, pool, percent), (int)(percent + 0.5),
                  format_percent(percent).text);
}

void markup_badge(struct buffer *page, enum verdict_kind kind)
{
    buffer_format(page, "<b class=\"badge %s\">%s</b>", markup_verdict_class(kind),
                  verdict_kind_banner(kind));
}

/* The folder is what the user knows a run by: the 78th may be d77, or d90. */
void markup_run_in_source(struct buffer *page, const struct run *run)
{
    const char *const label = run->source->label;
    const char *const path = run->info.path;
    const char *const below = path && text_starts_with(path, label) ? path + strlen(label) : "";
    const char *const end = strstr(below, "/scope_stats/");
    if (below[0] != '/' || !end || end == below) {
        buffer_format(page, "run %s", format_exact(run->number).text);
        return;
    }
    char *const folder = memory_format("%.*s", (int)(end - below - 1), below + 1);
    markup_text(page, folder);
    free(folder);
}

void markup_run_name(struct buffer *page, const struct run *run)
{
    if (run->log_only) {
        char *const name = run_origin(run);
        markup_text(page, name);
        free(name);
        return;
    }
    markup_text(page, run->source->label);
    if (run->source->runs_begun > 1) {
        buffer_add_text(page, ", ");
        markup_run_in_source(page, run);
    }
}

const char *markup_use_class(const struct run *run, struct pool pool, double percent)
{
    if (percent < run->settings->warn || fills_by_design(run, pool))
        return "calm";
    return percent < run->settings->crit ? "warn" : "crit";
}

const char *markup_verdict_class(enum verdict_kind kind)
{
    static const char *const CLASSES[] = {
        [SEVERITY_FINE] = "fine",  [SEVERITY_UNCLEAR] = "unclear", [SEVERITY_LOSS] = "warn",
        [SEVERITY_STALL] = "crit", [SEVERITY_FAILURE] = "crit",
    };
    return CLASSES[verdict_kind_severity(kind)];
}
