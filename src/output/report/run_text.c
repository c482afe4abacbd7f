#include "output/report/run_text.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "output/report/tasks_report.h"
#include "output/report/text_wrap.h"

void run_text_write_name(FILE *out, const struct run *run)
{
    char *const name = run_name(run);
    fprintf(out, "%s\n", name);
    free(name);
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
    if (advice->sizing.resize)
        text_write_sizes(out, "Sizes for CallConfig.runtime_env or RunConfig", &advice->sizing);
}

static void write_alerts(FILE *out, const struct run_report *report)
{
    const struct alert *const alerts = report->alerts;
    const size_t count = report->alert_count;
    if (count > 0)
        fputs("\nAlerts\n", out);
    for (size_t i = 0; i < count; i++) {
        char *const text = alert_describe(&alerts[i]);
        text_wrap(out, alerts[i].level == ALERT_CRITICAL ? "  CRIT " : "  WARN ", text);
        free(text);
    }
}

static void write_peaks(FILE *out, const struct run_report *report)
{
    const struct gauge *const gauges = report->peaks;
    const size_t count = report->peak_count;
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
            fputs(gauge->logged ? "at the failure, from the log\n"
                                : "between records, read directly\n",
                  out);
        else
            fprintf(out, "%s #%" PRId64 "\n", run_site_label(report->run, peak.site),
                    run_record_number(report->run, peak.record));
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

static bool is_turned_off(const struct run_report *report, const struct ledger *ledger)
{
    return ledger->collector == COLLECTOR_SCOPE_STATS && !figure_known(ledger->total) &&
           report->run->visibility == VISIBILITY_STATS_OFF && !ledger_has_loss(ledger);
}

static void write_records(FILE *out, const struct run_report *report)
{
    const char *heading = "\nRecords\n";
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger ledger = report->ledgers[collector];
        if (ledger.present && !is_turned_off(report, &ledger)) {
            fputs(heading, out);
            heading = "";
            write_ledger(out, &ledger);
        }
    }
    if (report->snapshot.totals.records == 0)
        return;
    struct buffer scopes = {0};
    buffer_format(&scopes, "%s closed", format_exact(report->snapshot.totals.scopes).text);
    for (int i = 0; i < report->snapshot.totals.open_count; i++)
        buffer_format(&scopes, "%s%s", i ? " > " : "; open: ",
                      run_scope_label(report->run, report->snapshot.totals.open[i].site,
                                      report->snapshot.totals.open[i].depth));
    text_wrap(out, "  scopes        ", buffer_text(&scopes));
    buffer_free(&scopes);
}

void run_text_write(FILE *out, const struct run_report *report)
{
    const struct verdict *const verdict = &report->verdict;
    run_text_write_name(out, report->run);
    write_verdict(out, verdict);
    text_write_section(out, "Warnings", &report->advice.warnings);
    text_write_section(out, "What to do", &verdict->next);
    write_sizes(out, &report->advice);
    text_write_section(
        out, verdict->kind == VERDICT_DIED_IN_SCOPE ? "Candidates" : "Other causes that fit",
        &verdict->candidates);
    text_write_section(out, "Evidence", &verdict->evidence);
    tasks_write_text(out, report);
    write_alerts(out, report);
    text_write_section(out, "Pressure", &report->advice.pressure);
    write_peaks(out, report);
    write_records(out, report);
}
