#include "output/report/run_text.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "model/diagnosis/advice.h"
#include "model/diagnosis/alerts.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/ledger.h"
#include "model/run/seek.h"
#include "model/summary/lineup.h"
#include "model/summary/pass_fail.h"
#include "output/report/text_wrap.h"

static bool shares_its_file(const struct run *run)
{
    ARRAY_EACH (other, &run->source->runs)
        if (*other != run && (*other)->info.path &&
            strcmp((*other)->info.path, run->info.path) == 0)
            return true;
    return false;
}

void run_text_write_name(FILE *out, const struct run *run)
{
    char *const name = lineup_run_name(run);
    fputs(name, out);
    free(name);
    if (!run->log_only && (!run->info.path || shares_its_file(run)))
        fprintf(out, " run %" PRId64,
                run->info.path ? run->number : figure_or(run->info.epoch, run->number));
}

static void write_verdict(FILE *out, const struct verdict *verdict)
{
    static const char *const RESIZES[] = {
        [RESIZE_UNKNOWN] = "",
        [RESIZE_NO] = "; a larger ring will not help",
        [RESIZE_MAYBE] = "; a larger ring may not help",
        [RESIZE_YES] = "; a larger ring will help",
    };
    const struct label lead = label_of("%s  ", verdict_kind_banner(verdict->kind));
    text_wrap(out, lead.text, verdict->summary);
    fprintf(out, "%*s%s (%s%s)%s\n", (int)strlen(lead.text), "", verdict_kind_key(verdict->kind),
            verdict->confidence == CONFIDENCE_UNKNOWN ? "confidence " : "",
            confidence_key(verdict->confidence),
            verdict_kind_severity(verdict->kind) >= SEVERITY_STALL ? RESIZES[verdict->resize] : "");
}

static void write_sizes(FILE *out, const struct advice *advice)
{
    if (!advice->sizing.resize)
        return;
    fprintf(out, "\nSizes for CallConfig.runtime_env or RunConfig%s\n",
            advice->sizing.lower_bound ? " (a lower bound)" : "");
    ARRAY_EACH (setting, &advice->sizing.settings)
        fprintf(out, "    %s\n", *setting);
    ARRAY_EACH (reason, &advice->sizing.reasons)
        text_wrap(out, "  - ", *reason);
}

static void write_alerts(FILE *out, const struct snapshot *snapshot, const struct verdict *verdict)
{
    struct alert alerts[ALERT_LIMIT];
    const size_t count = alerts_of(snapshot, verdict, alerts);
    if (count > 0)
        fputs("\nAlerts\n", out);
    for (size_t i = 0; i < count; i++) {
        char *const text = alert_describe(&alerts[i]);
        text_wrap(out, alerts[i].level == ALERT_CRITICAL ? "  CRIT " : "  WARN ", text);
        free(text);
    }
}

static void write_peaks(FILE *out, const struct snapshot *snapshot)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    gauges_sort_by_peak(gauges, count);
    if (count > 0)
        fprintf(out, "\n%-15s %10s %10s %5s  %s\n", "Peaks", "peak", "capacity", "use",
                "first reached");
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        const enum resource resource = gauge->pool.resource;
        const struct mark peak = gauge->best[METRIC_LEVEL];
        fprintf(out, "  %-13s %10s %10s %5s  ", pool_label(gauge->pool).text,
                resource_format(resource, gauge->peak).text,
                resource_format(resource, gauge->capacity).text,
                format_percent(gauge->peak_percent).text);
        if (gauge->peak > peak.value)
            fputs("between records, read directly\n", out);
        else
            fprintf(out, "%s #%" PRId64 "\n", run_site_label(snapshot->run, peak.site),
                    peak.record);
    }
}

static void add_count(struct buffer *text, int64_t count, const char *what)
{
    if (figure_known(count))
        buffer_format(text, "%s%s %s", text->length ? ", " : "", format_exact(count).text, what);
}

static void write_ledger(FILE *out, const struct ledger *ledger)
{
    struct buffer text = {0};
    add_count(&text, ledger->total, "in all");
    add_count(&text, ledger->collected, "collected");
    add_count(&text, ledger->dropped, "dropped");
    add_count(&text, ledger->pending > 0 ? ledger->pending : UNKNOWN, "on their way");
    add_count(&text, ledger->lost, "lost");
    buffer_add_text(&text, figure_known(ledger->total) ? ""
                           : text.length               ? "; total unknown"
                                                       : "counts unknown");
    text_wrap(out, label_of("  %-13s ", collector_name(ledger->collector)).text,
              buffer_text(&text));
    buffer_free(&text);
}

static void write_records(FILE *out, const struct snapshot *snapshot)
{
    const char *heading = "\nRecords\n";
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger ledger = ledger_of(snapshot, collector);
        if (ledger.present) {
            fputs(heading, out);
            heading = "";
            write_ledger(out, &ledger);
        }
    }
    if (snapshot->totals.records == 0)
        return;
    struct buffer scopes = {0};
    buffer_format(&scopes, "%s closed", format_exact(snapshot->totals.scopes).text);
    for (int i = 0; i < snapshot->totals.open_count; i++)
        buffer_format(&scopes, "%s%s", i ? " > " : "; open: ",
                      run_site_label(snapshot->run, snapshot->totals.open[i].site));
    text_wrap(out, "  scopes        ", buffer_text(&scopes));
    buffer_free(&scopes);
}

static void add_limit_warning(string_list *warnings, const struct snapshot *snapshot,
                              double fail_over)
{
    struct pool pool;
    double percent = 0;
    const bool measured = pass_fail_fullest(snapshot, &pool, &percent);
    if (pass_fail_is_over(snapshot, fail_over))
        string_list_add(warnings, "%s reached %.1f%%, over the limit of %g%%",
                        pool_label(pool).text, percent, fail_over);
    else if (fail_over >= 0 && !measured)
        string_list_add(warnings,
                        "--fail-over checked nothing: this run has no level with a capacity");
}

void run_text_write(FILE *out, const struct run *run, double fail_over)
{
    struct snapshot snapshot;
    struct verdict verdict;
    struct advice advice;
    snapshot_latest(&snapshot, run);
    verdict_of(&verdict, &snapshot);
    advice_of(&advice, &snapshot, &verdict);
    add_limit_warning(&advice.warnings, &snapshot, fail_over);
    if (run->source->info.problem)
        string_list_add(&advice.warnings, "%s", run->source->info.problem);

    run_text_write_name(out, run);
    fputs("\n", out);
    write_verdict(out, &verdict);
    text_write_section(out, "Warnings", &advice.warnings);
    text_write_section(out, "What to do", &verdict.next);
    write_sizes(out, &advice);
    text_write_section(
        out, verdict.kind == VERDICT_DIED_IN_SCOPE ? "Candidates" : "Other causes that fit",
        &verdict.candidates);
    text_write_section(out, "Evidence", &verdict.evidence);
    write_alerts(out, &snapshot, &verdict);
    text_write_section(out, "Pressure", &advice.pressure);
    write_peaks(out, &snapshot);
    write_records(out, &snapshot);
    advice_free(&advice);
    verdict_free(&verdict);
}
