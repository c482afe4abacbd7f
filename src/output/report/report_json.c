/* report --json. docs/report.md describes each field; none may change its name or meaning. */
#include "model/diagnosis/advice.h"
#include "model/diagnosis/alerts.h"
#include "model/diagnosis/ring_variables.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/ledger.h"
#include "model/run/seek.h"
#include "model/summary/lineup.h"
#include "model/summary/pass_fail.h"
#include "output/report/json_values.h"
#include "output/report/report.h"

static void put_open_scopes(json_object *out, const struct snapshot *snapshot)
{
    json_object *const scopes = json_put_array(out, "open_scopes");
    for (int i = 0; i < snapshot->totals.open_count; i++) {
        const struct scope *const scope = &snapshot->totals.open[i];
        json_object *const row = json_push_object(scopes);
        json_put_text(row, "site", run_site(snapshot->run, scope->site));
        json_put_figure(row, "depth", scope->depth);
        json_put_figure(row, "ring", scope->ring);
    }
}

static void put_counts(json_object *out, const struct ledger *ledger)
{
    json_put_figure(out, "total", ledger->total);
    json_put_figure(out, "collected", ledger->collected);
    json_put_figure(out, "dropped", ledger->dropped);
    json_put_figure(out, "pending", ledger->pending);
    json_put_figure(out, "lost", ledger->lost);
}

static void put_ledgers(json_object *out, const struct snapshot *snapshot)
{
    json_object *const records = json_put_object(out, "ledger");
    json_object *const collectors = json_put_array(out, "collectors");
    struct ledger shown = ledger_of(snapshot, COLLECTOR_SCOPE_STATS);
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger ledger = ledger_of(snapshot, collector);
        if (!ledger.present)
            continue;
        if (!shown.present && ledger_has_loss(&ledger))
            shown = ledger; /* a log alone may tell of another collector only */
        json_object *const row = json_push_object(collectors);
        json_put_text(row, "name", collector_name(collector));
        put_counts(row, &ledger);
        json_put_figure(row, "buffered", ledger.buffered);
        json_put_figure(row, "queued", ledger.queued);
        json_put_figure(row, "damaged", ledger.damaged);
        json_put_flag(row, "partial", ledger.partial);
        json_put_flag(row, "blocking", ledger.blocking);
    }
    json_put_text(records, "collector", collector_name(shown.collector));
    put_counts(records, &shown);
}

static void put_peaks(json_object *out, const struct snapshot *snapshot)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    json_object *const peaks = json_put_array(out, "peaks");
    json_object *const readings = json_put_array(out, "readings");
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        const struct mark peak = gauge->best[METRIC_LEVEL];
        if (gauge->direct) {
            json_object *const reading = json_push_object(readings);
            json_put_pool(reading, gauge->pool);
            json_put_figure(reading, "level", gauge->level);
        }
        if (!figure_known(peak.value))
            continue;
        json_object *const row = json_push_object(peaks);
        json_put_pool(row, gauge->pool);
        json_put_figure(row, "capacity", gauge->capacity);
        json_put_figure(row, "peak", peak.value);
        json_put_percent(row, "percent",
                         figure_percent(figure_min(peak.value, gauge->usable), gauge->usable));
        json_put_text(row, "site", run_site(snapshot->run, peak.site));
        json_put_figure(row, "record", peak.record);
        for (enum metric metric = METRIC_HIGH_WATER; metric < METRIC_COUNT; metric++)
            json_put_figure(row, metric_key(metric), gauge->best[metric].value);
    }
}

static void put_alerts(json_object *out, const struct snapshot *snapshot,
                       const struct verdict *verdict)
{
    struct alert alerts[ALERT_LIMIT];
    const size_t count = alerts_of(snapshot, verdict, alerts);
    json_object *const list = json_put_array(out, "alerts");
    for (const struct alert *alert = alerts; alert < alerts + count; alert++) {
        json_object *const row = json_push_object(list);
        json_put_text(row, "level", alert_level_key(alert->level));
        json_put_pool(row, alert->pool);
        json_put_figure(row, "record", alert->record);
        if (alert->draining == DRAINING_UNKNOWN)
            json_put_text(row, "draining", NULL);
        else
            json_put_flag(row, "draining", alert->draining == DRAINING_YES);
        json_put_figure(row, "count", alert->count);
        json_put_figure(row, "first_record", alert->first_record);
    }
}

static void put_sizing(json_object *out, const struct advice *advice)
{
    json_object *const sizing = json_put_object(out, "sizing");
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        const int rings = sizing_ring_count(&advice->sizing, resource);
        if (rings == 0) {
            json_put_text(sizing, ring_knob_name(resource), NULL);
            continue;
        }
        json_object *const sizes = json_put_array(sizing, ring_knob_name(resource));
        for (int ring = 0; ring < rings; ring++)
            json_object_array_add(
                sizes, json_object_new_int64(
                           advice->sizing.sizes[pool_index((struct pool){resource, ring})]));
    }
    json_put_figure(sizing, "extra_bytes", advice->sizing.extra_bytes);
    json_put_flag(sizing, "lower_bound", advice->sizing.lower_bound);
    json_put_strings(sizing, "reasons", &advice->sizing.reasons);
}

static void put_advice(json_object *out, const struct snapshot *snapshot,
                       const struct verdict *verdict)
{
    struct advice advice;
    advice_of(&advice, snapshot, verdict);
    json_put_strings(out, "pressure", &advice.pressure);
    json_put_strings(out, "warnings", &advice.warnings);
    if (advice.sizing.resize)
        put_sizing(out, &advice);
    else
        json_put_text(out, "sizing", NULL);
    advice_free(&advice);
}

static void put_identity(json_object *out, const struct source_info *info)
{
    json_put_text(out, "host", info->host);
    json_put_figure(out, "pid", info->pid);
    json_put_figure(out, "device", info->device);
    json_put_text(out, "platform", info->platform);
}

static json_object *run_json(const struct run *run, double fail_over)
{
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_latest(&snapshot, run);
    verdict_of(&verdict, &snapshot);

    json_object *const out = json_object_new_object();
    char *const name = lineup_run_name(run);
    json_put_text(out, "source", name);
    free(name);
    put_identity(out, &run->source->info);
    json_put_figure(out, "rank", lineup_run_rank(run));
    json_put_figure(out, "run", run->number);
    json_put_figure(out, "epoch", run->info.epoch);
    json_put_figure(out, "records", run->records);
    json_put_figure(out, "scopes", snapshot.totals.scopes);
    put_open_scopes(out, &snapshot);
    put_ledgers(out, &snapshot);
    put_peaks(out, &snapshot);
    put_alerts(out, &snapshot, &verdict);
    json_put_verdict(out, &verdict, run);
    put_advice(out, &snapshot, &verdict);
    json_put_flag(out, "over_limit", pass_fail_is_over(&snapshot, fail_over));
    verdict_free(&verdict);
    return out;
}

static json_object *sources_json(const struct lineup *lineup)
{
    json_object *const sources = json_object_new_array();
    ARRAY_EACH (standing, &lineup->standings) {
        const struct source *const source = standing->source;
        json_object *const row = json_push_object(sources);
        json_put_text(row, "name", source->label);
        put_identity(row, &source->info);
        json_put_figure(row, "rank", source->info.rank);
        json_put_figure(row, "runs", (int64_t)source->runs.count);
        json_put_figure(row, "runs_missed", source->runs_missed);
        json_put_figure(row, "runs_let_go", standing->runs_evicted);
        json_put_text(row, "worst", standing->worst ? verdict_kind_key(standing->kind) : NULL);
        json_put_flag(row, "differs", standing->differs);
        json_put_text(row, "problem", source->info.problem);
    }
    return sources;
}

/* Run by run, so that thousands of them take no more memory than one. */
void report_json_write(FILE *out, const struct session *session, double fail_over)
{
    struct lineup lineup;
    lineup_of(&lineup, session);
    fputs("{\"schema\": 1, \"runs\": [", out);
    for (size_t i = 0; i < lineup.runs.count && !ferror(out); i++) {
        fputs(i ? ", " : "", out);
        json_print(out, run_json(lineup.runs.items[i], fail_over));
    }
    fputs("], \"sources\": ", out);
    json_print(out, sources_json(&lineup));
    fputs("}\n", out);
    lineup_free(&lineup);
}
