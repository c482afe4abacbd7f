#include "output/report/headroom_report.h"

#include "base/clock.h"
#include "output/report/text_wrap.h"

void headroom_write_text(FILE *out, const struct session *session)
{
    struct headroom headroom;
    headroom_of_session(&headroom, session);
    text_write_section(out, "Headroom", &headroom.details);
    if (headroom.smaller.resize)
        text_write_sizes(out, "Smaller sizes for CallConfig.runtime_env or RunConfig",
                         &headroom.smaller);
    headroom_free(&headroom);
}

static void put_peak(json_object *out, const char *key, struct pool_peak peak)
{
    json_object *const row = json_put_object(out, key);
    json_put_pool(row, peak.pool);
    json_put_percent(row, "percent", peak.percent);
}

static void put_growth(json_object *out, const struct headroom *headroom)
{
    const struct growth *const growth = &headroom->growth;
    if (!growth_found(growth)) {
        json_put_text(out, "growth", NULL);
        return;
    }
    json_object *const row = json_put_object(out, "growth");
    json_put_text(row, "source", headroom->growing_source ? headroom->growing_source->label : NULL);
    json_put_pool(row, growth->pool);
    json_put_flag(row, "pinned", growth->pinned);
    json_put_figure(row, "from", growth->from);
    json_put_figure(row, "to", growth->to);
    json_put_figure(row, "runs", growth->runs);
    json_object_object_add(
        row, "per_run",
        json_object_new_double_s(growth->per_run, label_of("%.9g", growth->per_run).text));
    json_put_figure(row, "full_in_runs", growth->runs_left);
    json_put_figure(row, "full_in_s",
                    figure_known(growth->time_left) ? growth->time_left / SECOND : UNKNOWN);
}

static void put_smaller_sizes(json_object *out, const struct headroom *headroom)
{
    if (!headroom->smaller.resize) {
        json_put_text(out, "smaller", NULL);
        return;
    }
    json_object *const row = json_put_object(out, "smaller");
    json_put_sizes(row, &headroom->smaller);
    json_put_figure(row, "freed_bytes", headroom->freed_bytes);
    json_put_strings(row, "reasons", &headroom->smaller.reasons);
}

/* Frees the headroom. */
static json_object *to_json(struct headroom *headroom)
{
    json_object *const out = headroom->known ? json_object_new_object() : NULL;
    if (out) {
        json_put_text(out, "summary", headroom->line);
        json_put_figure(out, "runs", headroom->runs);
        json_put_figure(out, "runs_unmeasured", headroom->runs_unmeasured);
        put_peak(out, "fullest", headroom->fullest);
        put_peak(out, "pinned", headroom->pinned);
        put_growth(out, headroom);
        put_smaller_sizes(out, headroom);
    }
    headroom_free(headroom);
    return out;
}

json_object *headroom_json_of_session(const struct session *session)
{
    struct headroom headroom;
    headroom_of_session(&headroom, session);
    return to_json(&headroom);
}

json_object *headroom_json_of_source(const struct source *source)
{
    struct headroom headroom;
    headroom_of_sources(&headroom, &source, 1);
    return to_json(&headroom);
}
