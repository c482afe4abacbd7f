#include "output/html/markup.h"

#include <string.h>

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

void markup_row(struct buffer *page, const char *name, const char *text)
{
    if (!text)
        return;
    buffer_format(page, "<p class=scopes><span>%s</span>", name);
    markup_text(page, text);
    buffer_add_text(page, "</p>");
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

void markup_sizes(struct buffer *page, const char *heading, const struct sizing *sizing)
{
    if (!sizing->resize)
        return;
    buffer_format(page, "<div class=sizes><h3>%s%s</h3><pre>", heading,
                  sizing->lower_bound ? " (a lower bound)" : "");
    ARRAY_EACH (setting, &sizing->settings) {
        markup_text(page, *setting);
        buffer_add_text(page, "\n");
    }
    buffer_add_text(page, "</pre><ul>");
    ARRAY_EACH (reason, &sizing->reasons)
        markup_element(page, "li", *reason);
    buffer_add_text(page, "</ul></div>\n");
}

void markup_site(struct buffer *page, const struct run *run, uint16_t site)
{
    markup_element(page, "code", run_site_label(run, site));
}

void markup_use_bar(struct buffer *page, const char *tone, double percent)
{
    if (percent < 0) {
        buffer_add_text(page, "<span class=\"use unclear\">&ndash;</span>");
        return;
    }
    buffer_format(page, "<span class=\"use %s\"><i style=\"--use:%d%%\"></i>", tone,
                  (int)(percent + 0.5));
    markup_text(page, format_percent(percent).text);
    buffer_add_text(page, "</span>");
}

/* The spill pool was full, but no record shows it: the peak is that of the dep pool beside it. */
void markup_peak_bar(struct buffer *page, const struct run_summary *summary)
{
    const struct pool_peak peak = summary->peak;
    if (summary->kind == VERDICT_FANIN_SPILL)
        markup_use_bar(page, "crit", 100);
    else
        markup_use_bar(page, markup_use_class(summary, peak.pool, peak.percent), peak.percent);
}

struct label markup_peak_name(const struct run_summary *summary)
{
    if (summary->kind == VERDICT_FANIN_SPILL)
        return label_of("spill pool");
    return summary->peak.percent < 0 ? label_of("%s", "") : pool_label(summary->peak.pool);
}

const char *markup_pool_class(const struct run_report *report, const struct gauge *gauge)
{
    const bool over_limit = report->over_limit && pool_equal(report->limited_pool, gauge->pool);
    return over_limit ? "crit"
                      : markup_use_class(&report->summary, gauge->pool, gauge->peak_percent);
}

const char *markup_use_class(const struct run_summary *summary, struct pool pool, double percent)
{
    const struct settings *const settings = summary->run->settings;
    if (summary->peak_is_blamed && pool_equal(summary->peak.pool, pool) &&
        summary->kind != VERDICT_FANIN_SPILL)
        return "crit";
    /* A dep pool is reclaimed only when it runs short, so a full one means nothing by itself. */
    if (percent < settings->warn || pool.resource == RESOURCE_DEP_POOL)
        return "calm";
    return percent < settings->crit ? "warn" : "crit";
}

const char *markup_verdict_class(enum verdict_kind kind)
{
    static const char *const CLASSES[] = {
        [SEVERITY_FINE] = "fine",  [SEVERITY_UNCLEAR] = "unclear", [SEVERITY_LOSS] = "warn",
        [SEVERITY_STALL] = "crit", [SEVERITY_FAILURE] = "crit",
    };
    return CLASSES[verdict_kind_severity(kind)];
}
