#include "model/summary/run_report.h"

#include "model/diagnosis/blamed_gauge.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "model/summary/pass_fail.h"

static void check_limit(struct run_report *report, double fail_over)
{
    const struct pool_peak fullest = pass_fail_fullest(&report->snapshot);
    report->over_limit = fullest.percent > fail_over;
    if (report->over_limit) {
        string_list_add(&report->advice.warnings, "%s reached %.1f%%, over the limit of %g%%",
                        pool_label(fullest.pool).text, fullest.percent, fail_over);
        report->limited_pool = fullest.pool;
        report->breach = ARRAY_LAST(&report->advice.warnings);
    } else if (fullest.percent < 0) {
        string_list_add(&report->advice.warnings,
                        "--fail-over checked nothing: this run has no level with a capacity");
    }
}

struct run_report *run_report_at(const struct snapshot *snapshot, double fail_over)
{
    struct run_report *const report = memory_new(1, sizeof *report);
    report->run = snapshot->run;
    report->snapshot = *snapshot;
    verdict_of(&report->verdict, snapshot);
    report->summary = run_summary_from(snapshot, &report->verdict);
    advice_of(&report->advice, snapshot, &report->verdict);
    unfinished_of(&report->unfinished, snapshot, report->verdict.stuck.id);
    if (fail_over >= 0)
        check_limit(report, fail_over);
    /* Scope stats are off by default. They are missed only where they would name a ring's scope. */
    const struct source_info *const info = &report->run->source->info;
    const bool is_about_a_ring = report->verdict.pool.resource != RESOURCE_NONE;
    if (info->problem && (info->visibility != VISIBILITY_STATS_OFF || is_about_a_ring))
        string_list_add(&report->advice.warnings, "%s", info->problem);

    report->gauge_count = snapshot_gauges(snapshot, report->gauges);
    report->peak_count = verdict_gauges(snapshot, &report->verdict, report->peaks);
    report->alert_count = alerts_of(snapshot, &report->verdict, report->alerts);
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++)
        report->ledgers[collector] = ledger_of(snapshot, collector);
    return report;
}

struct run_report *run_report_new(const struct run *run, double fail_over)
{
    struct snapshot snapshot;
    snapshot_latest(&snapshot, run);
    return run_report_at(&snapshot, fail_over);
}

void run_report_free(struct run_report *report)
{
    advice_free(&report->advice);
    unfinished_free(&report->unfinished);
    verdict_free(&report->verdict);
    free(report);
}
