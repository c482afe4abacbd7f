#include "out/html/markup.h"

#include <string.h>

#include "model/lineup.h"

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

void markup_list(struct buffer *page, const char *heading, const sentences *items)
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

void markup_run_name(struct buffer *page, const struct run *run)
{
    /* A path names its run already, and its dispatch number is the one that the user knows. */
    if (run->log_only || (run->info.path && run->source->runs_begun > 1)) {
        char *const name = lineup_run_name(run);
        markup_text(page, name);
        free(name);
        return;
    }
    markup_text(page, run->source->label);
    if (run->source->runs_begun > 1)
        buffer_format(page, ", run %s", format_exact(run->number).text);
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
