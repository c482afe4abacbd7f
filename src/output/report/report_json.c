/* report --json. docs/report.md describes each field; none may change its name or meaning. */
#include "model/summary/run_report.h"
#include "model/summary/source_ranking.h"
#include "output/report/headroom_report.h"
#include "output/report/job_report.h"
#include "output/report/json_values.h"
#include "output/report/report.h"
#include "output/report/tasks_report.h"
#include "output/report/timing_report.h"

static void put_open_scopes(json_object *out, const struct run_report *report)
{
    json_object *const scopes = json_put_array(out, "open_scopes");
    for (int i = 0; i < report->snapshot.totals.open_count; i++) {
        const struct scope *const scope = &report->snapshot.totals.open[i];
        json_object *const row = json_push_object(scopes);
        json_put_text(row, "site", run_site(report->run, scope->site));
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

static void put_ledgers(json_object *out, const struct run_report *report)
{
    json_object *const records = json_put_object(out, "ledger");
    json_object *const collectors = json_put_array(out, "collectors");
    struct ledger shown = report->ledgers[COLLECTOR_SCOPE_STATS];
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger ledger = report->ledgers[collector];
        if (!ledger.present)
            continue;
        if (!shown.present && ledger_has_loss(&ledger))
            shown = ledger; /* with only a log, another collector may be the only one known */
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

static void put_peaks(json_object *out, const struct run_report *report)
{
    const struct gauge *const gauges = report->gauges;
    const size_t count = report->gauge_count;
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
        json_put_text(row, "site", run_site(report->run, peak.site));
        json_put_figure(row, "record", run_record_number(report->run, peak.record));
        for (enum metric metric = METRIC_HIGH_WATER; metric < METRIC_COUNT; metric++)
            json_put_figure(row, metric_key(metric), gauge->best[metric].value);
    }
}

static void put_alerts(json_object *out, const struct run_report *report)
{
    const struct alert *const alerts = report->alerts;
    const size_t count = report->alert_count;
    json_object *const list = json_put_array(out, "alerts");
    for (const struct alert *alert = alerts; alert < alerts + count; alert++) {
        json_object *const row = json_push_object(list);
        json_put_text(row, "level", alert_level_key(alert->level));
        json_put_pool(row, alert->pool);
        json_put_figure(row, "record", run_record_number(report->run, alert->record));
        if (alert->draining == DRAINING_UNKNOWN)
            json_put_text(row, "draining", NULL);
        else
            json_put_flag(row, "draining", alert->draining == DRAINING_YES);
        json_put_figure(row, "count", alert->count);
        json_put_figure(row, "first_record", run_record_number(report->run, alert->first_record));
    }
}

static void put_sizing(json_object *out, const struct advice *advice)
{
    if (!advice->sizing.resize) {
        json_put_text(out, "sizing", NULL);
        return;
    }
    json_object *const sizing = json_put_object(out, "sizing");
    json_put_sizes(sizing, &advice->sizing);
    json_put_figure(sizing, "extra_bytes", advice->sizing.extra_bytes);
    json_put_flag(sizing, "lower_bound", advice->sizing.lower_bound);
    json_put_strings(sizing, "reasons", &advice->sizing.reasons);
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
    struct run_report *const report = run_report_new(run, fail_over);
    json_object *const out = json_object_new_object();
    char *const origin = run_origin(run);
    json_put_text(out, "source", origin);
    free(origin);
    put_identity(out, &run->source->info);
    json_put_figure(out, "rank", run_rank(run));
    json_put_figure(out, "run", run->number);
    json_put_figure(out, "epoch", run->info.epoch);
    timing_json_put_run(out, &report->snapshot);
    json_put_figure(out, "records", run->records);
    json_put_figure(out, "scopes", report->snapshot.totals.scopes);
    put_open_scopes(out, report);
    put_ledgers(out, report);
    put_peaks(out, report);
    put_alerts(out, report);
    json_put_verdict(out, &report->verdict, run);
    tasks_put_unfinished(out, report);
    json_put_strings(out, "pressure", &report->advice.pressure);
    json_put_strings(out, "warnings", &report->advice.warnings);
    put_sizing(out, &report->advice);
    json_put_flag(out, "over_limit", report->over_limit);
    run_report_free(report);
    return out;
}

static void put_source(json_object *row, const struct source_summary *summary)
{
    const struct source *const source = summary->source;
    const struct run_summary *const worst = &summary->worst;
    json_put_text(row, "name", source->label);
    put_identity(row, &source->info);
    json_put_figure(row, "rank", source->info.rank);
    json_put_figure(row, "runs", source_run_count(source));
    json_put_figure(row, "runs_missed", source->runs_missed);
    json_put_figure(row, "runs_let_go", source->evicted.count);
    timing_json_put_source(row, source);
    json_put_text(row, "worst", worst->run ? verdict_kind_key(worst->kind) : NULL);
    json_object *const peak = json_put_object(row, "peak");
    json_put_pool(peak, worst->peak.pool);
    json_put_percent(peak, "percent", worst->peak.percent);
    json_put_flag(row, "differs", summary->differs);
    json_put_text(row, "runtime_build", source->info.build);
    json_put_text(row, "problem", source->info.problem);
    json_object_object_add(row, "headroom", headroom_json_of_source(source));
}

static json_object *sources_json(const struct session *session)
{
    struct source_ranking ranking = source_ranking_of(session, UNKNOWN);
    json_object *const sources = json_object_new_array();
    source_ranking_mark_outliers(&ranking);
    ARRAY_EACH (summary, &ranking.sources)
        put_source(json_push_object(sources), summary);
    source_ranking_free(&ranking);
    return sources;
}

static json_object *gaps_json(const struct session *session)
{
    json_object *const gaps = json_object_new_array();
    ARRAY_EACH (gap, &session->gaps) {
        json_object *const row = json_push_object(gaps);
        json_put_text(row, "cause", gap_cause_key(gap->cause));
        json_put_seconds(row, "from", gap->from);
        json_put_seconds(row, "to", gap->to);
    }
    return gaps;
}

/* Run by run, so that thousands of them take no more memory than one. */
static void write_runs(FILE *out, const struct session *session, const struct run *const *runs,
                       size_t count, double fail_over)
{
    job_list jobs = job_list_of(session);
    fputs("{\"schema\": 1, ", out);
    job_list_write_json(out, &jobs);
    job_list_free(&jobs);
    fputs("\"command\": ", out);
    json_print(out, timing_json_of_command(session));
    fputs(", \"runs\": [", out);
    for (size_t i = 0; i < count && !ferror(out); i++) {
        fputs(i ? ", " : "", out);
        json_print(out, run_json(runs[i], fail_over));
    }
    fputs("], \"sources\": ", out);
    json_print(out, sources_json(session));
    fputs(", \"gaps\": ", out);
    json_print(out, gaps_json(session));
    fputs(", \"headroom\": ", out);
    json_print(out, headroom_json_of_session(session));
    fprintf(out, ", \"failures_dropped\": %lld, \"sources_dropped\": %lld}\n",
            (long long)session->failures_dropped, (long long)session->sources_dropped);
}

void report_json_write(FILE *out, const struct session *session, double fail_over)
{
    struct report_order order = report_order_of(session);
    write_runs(out, session, order.runs.items, order.runs.count, fail_over);
    report_order_free(&order);
}

void report_json_write_run(FILE *out, const struct session *session, const struct run *run)
{
    write_runs(out, session, &run, run ? 1 : 0, -1);
}
