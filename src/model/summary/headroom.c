#include "model/summary/headroom.h"

#include "base/clock.h"
#include "base/text.h"

/* Two significant digits are as many as an extrapolation deserves. */
static int64_t roughly(int64_t value)
{
    int64_t unit = 1;
    while (value / unit >= 100)
        unit *= 10;
    return (value + unit / 2) / unit * unit;
}

static struct label rough_duration(int64_t time)
{
    static const struct {
        int64_t length;
        const char *name;
    } UNITS[] = {
        {86400 * SECOND, "days"}, {3600 * SECOND, "h"}, {60 * SECOND, "min"}, {SECOND, "s"}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(UNITS) && time < 2 * UNITS[i].length)
        i++;
    const int64_t count = figure_max((time + UNITS[i].length / 2) / UNITS[i].length, 1);
    return label_of("%s %s", format_exact(roughly(count)).text, UNITS[i].name);
}

static struct label runs_label(int64_t runs)
{
    return label_of("%s run%s", format_exact(runs).text, text_plural(runs));
}

static void add_rate(struct buffer *text, const struct growth *growth)
{
    const enum resource resource = growth->pool.resource;
    if (growth->per_run < 0.95)
        buffer_format(text, "%s in %s", resource_format(resource, 1).text,
                      runs_label(roughly((int64_t)(1 / growth->per_run + 0.5))).text);
    else
        buffer_format(text, "%s a run",
                      resource_format(resource, (int64_t)(growth->per_run + 0.5)).text);
}

static void add_when_full(struct buffer *text, const struct growth *growth)
{
    buffer_format(text, "full in about %s", runs_label(roughly(growth->runs_left)).text);
    if (figure_known(growth->time_left))
        buffer_format(text, " (%s)", rough_duration(growth->time_left).text);
}

static char *describe_growth(const struct headroom *headroom, bool several_sources)
{
    const struct growth *const growth = &headroom->growth;
    const enum resource resource = growth->pool.resource;
    struct buffer text = {0};
    buffer_add_text(&text, pool_label(growth->pool).text);
    if (several_sources && headroom->growing_source)
        buffer_format(&text, " of %s", headroom->growing_source->label);
    buffer_format(&text, " grew from %s to %s over %s, by about ",
                  resource_format(resource, growth->from).text,
                  resource_format(resource, growth->to).text, runs_label(growth->runs).text);
    add_rate(&text, growth);
    buffer_add_text(&text, ". At that rate it is ");
    add_when_full(&text, growth);
    buffer_add_text(&text, growth->pinned ? ". Open scopes pin it, so a run would then fail."
                                          : ". The orchestration would then wait for room.");
    return buffer_release(&text);
}

/* Whether the fullest pool got that full only with work that was waiting to run. */
static bool fills_and_drains(const struct headroom *headroom, const struct settings *settings)
{
    return headroom->fullest.percent >= settings->warn && headroom->pinned.percent >= 0 &&
           headroom->pinned.percent < settings->warn;
}

/* So that it adds up to 100 with the share in use, as that is printed. */
static int percent_free(double percent)
{
    return 100 - (int)strtol(format_percent(percent < 1 ? 1 : percent).text, NULL, 10);
}

static char *describe_room(const struct headroom *headroom, const struct settings *settings)
{
    struct buffer text = {0};
    buffer_format(&text, "The fullest pool, %s, reached %s",
                  pool_label(headroom->fullest.pool).text,
                  format_percent(headroom->fullest.percent).text);
    if (headroom->runs > 1)
        buffer_format(&text, " over %s", runs_label(headroom->runs).text);
    if (fills_and_drains(headroom, settings))
        buffer_add_text(&text, ", with work that was waiting to run, which does no harm");
    buffer_add_text(&text, ".");
    if (headroom->pinned.percent >= 1)
        buffer_format(&text, " Open scopes pinned at most %s of any pool (%s).",
                      format_percent(headroom->pinned.percent).text,
                      pool_label(headroom->pinned.pool).text);
    return buffer_release(&text);
}

static char *make_line(const struct headroom *headroom, const struct settings *settings)
{
    struct buffer text = {0};
    if (growth_found(&headroom->growth)) {
        buffer_format(&text, "%s grows by ", pool_label(headroom->growth.pool).text);
        add_rate(&text, &headroom->growth);
        buffer_add_text(&text, ": ");
        add_when_full(&text, &headroom->growth);
        return buffer_release(&text);
    }
    const struct pool_peak tightest =
        headroom->pinned.percent > headroom->fullest.percent ? headroom->pinned : headroom->fullest;
    if (fills_and_drains(headroom, settings))
        buffer_format(&text, "%s fills and drains; up to %s pinned", pool_label(tightest.pool).text,
                      format_percent(headroom->pinned.percent).text);
    else
        buffer_format(&text, "%d%% headroom in %s, the tightest", percent_free(tightest.percent),
                      pool_label(tightest.pool).text);
    if (headroom->smaller.resize)
        buffer_format(&text, "; smaller rings free %s", format_size(headroom->freed_bytes).text);
    return buffer_release(&text);
}

static void explain_sizes(struct headroom *headroom)
{
    string_list *const reasons = &headroom->smaller.reasons;
    string_list_add(reasons, "They would free about %s of memory on each device.",
                    format_size(headroom->freed_bytes).text);
    string_list_add(
        reasons,
        "Each ring that shrinks still holds twice what open scopes pinned in the %s seen, and "
        "a quarter more than its peak.",
        headroom->runs == 1 ? "run" : runs_label(headroom->runs).text);
    string_list_add(reasons, "They hold only for those inputs: larger ones, other programs or "
                             "slower kernels may need more.");
    if (headroom->runs_unmeasured > 0)
        string_list_add(reasons, "The records of %s were not seen whole, and may have shown more.",
                        runs_label(headroom->runs_unmeasured).text);
}

void headroom_describe(struct headroom *headroom, const struct settings *settings,
                       bool several_sources)
{
    headroom->line = make_line(headroom, settings);
    if (growth_found(&headroom->growth))
        ARRAY_PUSH(&headroom->details, describe_growth(headroom, several_sources));
    ARRAY_PUSH(&headroom->details, describe_room(headroom, settings));
    if (headroom->smaller.resize)
        explain_sizes(headroom);
}

void headroom_free(struct headroom *headroom)
{
    sizing_free(&headroom->smaller);
    string_list_free(&headroom->details);
    free(headroom->line);
}
