#include "profile/wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum {
    OFFSETS_SHOWN = 4
};

static const double THROTTLED = 0.95; /* of the rated frequency: the profiler's own threshold */

static const struct {
    const char *title;
    const char *hint;
} SECTIONS[SECTION_COUNT] = {
    [SECTION_BASIC] = {"Summary", "No kernel details: msprof op records them on a board only."},
    [SECTION_OCCUPANCY] = {"Occupancy",
                           "No occupancy data: collect it with msprof op --aic-metrics=Occupancy."},
    [SECTION_COMPUTE] = {"Compute",
                         "No compute data: collect it with msprof op --aic-metrics=Default."},
    [SECTION_MEMORY] = {"Memory",
                        "No memory data: collect it with msprof op --aic-metrics=Default."},
    [SECTION_CACHE] = {"Cache", "No cache data: collect it with msprof op --aic-metrics=Default."},
    [SECTION_ROOFLINE] = {"Roofline",
                          "No roofline: collect it with msprof op --aic-metrics=Roofline."},
    [SECTION_TIMELINE] = {"Timeline", "No timeline: use msprof op simulator, or "
                                      "--aic-metrics=TimelineDetail."},
    [SECTION_HOT_SPOTS] = {"Hot spots", "No hot spots: use msprof op simulator, or -g and "
                                        "--aic-metrics=Source."},
    [SECTION_ONCHIP] = {"On-chip memory",
                        "No on-chip memory plan: open the memory_info.json that BiShengIR writes."},
};

struct label wording_number(double value)
{
    const double size = fabs(value);
    if (isnan(value))
        return label_of("?");
    if (size >= 1e9 || (size < 1e-3 && size > 0) || value <= -1000)
        return label_of("%.3g", value);
    if (size >= 1000 || (value >= 0 && value == floor(value)))
        return format_exact(llround(value));
    return label_of("%.*f", size >= 1 ? 2 : 3, value);
}

static struct label wording_time(double microseconds)
{
    if (fabs(microseconds) >= 1e7)
        return label_of("%.4g s", microseconds / 1e6);
    if (fabs(microseconds) >= 1e4)
        return label_of("%.2f ms", microseconds / 1e3);
    return label_of("%.*f us", fabs(microseconds) >= 10 ? 2 : 3, microseconds);
}

static struct label wording_percent(double percent)
{
    if (fabs(percent) >= 1e5)
        return label_of("%.3g%%", percent);
    return percent > 0 && percent < 0.05 ? label_of("<0.1%%") : label_of("%.1f%%", percent);
}

struct label wording_measure(double value, enum measure measure)
{
    if (isnan(value))
        return label_of("?");
    switch (measure) {
    case MEASURE_MICROSECONDS:
        return wording_time(value);
    case MEASURE_BYTES:
        return value >= 0 && value < 0x1p62 ? format_size(llround(value)) : wording_number(value);
    case MEASURE_PERCENT:
        return wording_percent(value);
    case MEASURE_FRACTION:
        return wording_percent(100 * value);
    default:
        return wording_number(value);
    }
}

struct label wording_id(int64_t id)
{
    return figure_known(id) ? label_of("%" PRId64, id) : label_of("?");
}

struct label wording_core_kind(const char *heading)
{
    const size_t word = strspn(heading, "abcdefghijklmnopqrstuvwxyz"
                                        "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    const bool numbered = text_starts_with(heading, "duration ");
    return label_of("%.*s", (int)(numbered ? strlen("duration 999") : word), heading);
}

const char *wording_or_missing(const char *text)
{
    return text ? text : "?";
}

const char *wording_section_title(enum profile_section section)
{
    return SECTIONS[section].title;
}

const char *wording_section_hint(enum profile_section section)
{
    return SECTIONS[section].hint;
}

const char *wording_cost_title(enum spot_cost cost)
{
    static const char *const TITLES[COST_COUNT] = {[COST_CYCLES] = "cycles",
                                                   [COST_STALLS] = "stall samples",
                                                   [COST_TIME] = "time",
                                                   [COST_EXECUTED] = "executions"};
    return TITLES[cost];
}

enum measure wording_cost_measure(enum spot_cost cost)
{
    return cost == COST_TIME ? MEASURE_MICROSECONDS : MEASURE_PLAIN;
}

/* Takes ownership of the text. */
static void add_line(summary_lines *lines, const char *label, char *text)
{
    ARRAY_PUSH(lines, (struct summary_line){.label = label});
    ARRAY_LAST(lines).text = text;
}

static void add_figure(struct buffer *text, const char *name, int64_t figure)
{
    if (figure_known(figure))
        buffer_format(text, ", %s %" PRId64, name, figure);
}

static char *describe_chip(const struct profile *profile)
{
    struct buffer text = {0};
    buffer_add_text(&text, wording_or_missing(profile->kernel.soc));
    add_figure(&text, "device", profile_device(profile));
    add_figure(&text, "launch", profile->origin.launch);
    add_figure(&text, "pid", profile->kernel.pid);
    return buffer_release(&text);
}

static char *describe_duration(const struct profile *profile)
{
    const double duration = profile_duration(profile);
    const bool from_timeline = isnan(profile->kernel.duration) && !isnan(duration);
    return memory_format("%s%s", wording_measure(duration, MEASURE_MICROSECONDS).text,
                         from_timeline ? " (the length of the timeline)" : "");
}

char *wording_bound(const struct roofline *roofline)
{
    const struct roofline_point *const best = roofline_best(roofline);
    if (roofline->charts.count == 0 && !roofline->bound)
        return memory_copy_text("? (needs --aic-metrics=Roofline)");
    if (!best)
        return memory_copy_text(wording_or_missing(roofline->bound));
    return memory_format("%s; at best %s of a roof", wording_or_missing(roofline->bound),
                         wording_measure(best->ratio, MEASURE_FRACTION).text);
}

static void add_frequency(summary_lines *lines, const struct kernel_details *kernel)
{
    const double share = measurement_share(kernel->frequency, kernel->rated_frequency);
    struct buffer text = {0};
    buffer_format(&text, "%s%s", wording_number(kernel->frequency).text,
                  isnan(kernel->frequency) ? "" : " MHz");
    if (!isnan(kernel->rated_frequency))
        buffer_format(&text, " of %s MHz rated (%s)", wording_number(kernel->rated_frequency).text,
                      wording_measure(share, MEASURE_FRACTION).text);
    buffer_add_text(&text, share <= THROTTLED ? ": slowed down" : "");
    ARRAY_PUSH(lines,
               (struct summary_line){"frequency", buffer_release(&text), share <= THROTTLED});
}

summary_lines wording_summary(const struct profile *profile)
{
    const struct kernel_details *const kernel = &profile->kernel;
    summary_lines lines = {0};
    add_line(&lines, "kernel", memory_copy_text(wording_or_missing(profile_name(profile))));
    add_line(&lines, "chip", describe_chip(profile));
    add_line(&lines, "duration", describe_duration(profile));
    if (kernel->present) {
        add_line(&lines, "blocks",
                 memory_format("%s, of type %s", format_exact(profile_block_count(profile)).text,
                               wording_or_missing(kernel->op_type)));
        add_frequency(&lines, kernel);
    }
    if (kernel->present || profile_has(profile, SECTION_ROOFLINE))
        add_line(&lines, "bound", wording_bound(&profile->roofline));
    ARRAY_EACH (scope, &profile->onchip.scopes) {
        if (scope->failed)
            ARRAY_PUSH(&lines,
                       (struct summary_line){"compiler",
                                             memory_format("failed for %s: %s", scope->name,
                                                           wording_or_missing(scope->error)),
                                             true});
    }
    return lines;
}

void summary_lines_free(summary_lines *lines)
{
    ARRAY_EACH (line, lines)
        free(line->text);
    ARRAY_FREE(lines);
}

struct phrase wording_timeline(const struct lanes *timeline)
{
    const int64_t events = (int64_t)timeline->event_count;
    const int64_t lanes = (int64_t)timeline->lanes.count;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.26s event%s on %.26s lane%s, over %s",
             format_exact(events).text, text_plural(events), format_exact(lanes).text,
             text_plural(lanes),
             wording_measure(lanes_length(timeline), MEASURE_MICROSECONDS).text);
    return phrase;
}

struct phrase wording_onchip_peak(const struct onchip_scope *scope)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text,
             "peak %.16s live, at IR position %.20s; addresses used up to %.16s",
             format_size(scope->peak).text, wording_id(scope->peak_at).text,
             format_size(scope->footprint).text);
    return phrase;
}

struct phrase wording_offsets(const struct allocation *allocation)
{
    struct buffer text = {0};
    for (size_t i = 0; i < allocation->offsets.count && i < OFFSETS_SHOWN; i++) {
        const int64_t offset = allocation->offsets.items[i];
        buffer_format(&text, "%s%s", i > 0 ? ", " : "",
                      figure_known(offset) ? label_of("0x%" PRIx64, (uint64_t)offset).text : "?");
    }
    if (allocation->offsets.count > OFFSETS_SHOWN)
        buffer_format(&text, " and %zu more", allocation->offsets.count - OFFSETS_SHOWN);
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s", wording_or_missing(text.bytes));
    buffer_free(&text);
    return phrase;
}

struct label wording_lifetime(const struct allocation *allocation)
{
    return label_of("%s-%s", wording_id(allocation->start).text, wording_id(allocation->end).text);
}

char *wording_spot_extras(const struct spot_list *list, const struct hot_spot *spot)
{
    struct buffer text = {0};
    ARRAY_EACH (extra, &spot->extras)
        buffer_format(&text, "%s%s %s", text.length > 0 ? ", " : "",
                      catalog_text(&list->column_names, extra->column),
                      wording_number(extra->value).text);
    return buffer_release(&text);
}
