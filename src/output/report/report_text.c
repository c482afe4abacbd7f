/* The text report: with several runs, a line for each source, then each distinct verdict once. */
#include <string.h>

#include "base/text.h"
#include "model/summary/source_ranking.h"
#include "model/summary/timing.h"
#include "output/report/headroom_report.h"
#include "output/report/job_report.h"
#include "output/report/report.h"
#include "output/report/run_text.h"
#include "output/report/text_wrap.h"
#include "output/report/timing_report.h"

enum {
    ALL_IN_FULL_UP_TO = 2,
    LISTED_LIMIT = 40,
    NAME_WIDTH_LIMIT = 40
};

static void write_source(FILE *out, const struct source_summary *summary, size_t skipped, int width)
{
    const struct source *const source = summary->source;
    const struct run_summary *const worst = &summary->worst;
    fprintf(out, "%c %-*s %5lld %4lld  %-*s", summary->differs ? '*' : ' ', width,
            source->label + skipped, (long long)source_run_count(source),
            (long long)summary->bad_runs, worst->peak.percent >= 0 ? 21 : 0,
            worst->run ? verdict_kind_key(worst->kind) : "no run seen");
    if (worst->peak.percent >= 0)
        fprintf(out, " %4s %s", format_percent(worst->peak.percent).text,
                pool_label(worst->peak.pool).text);
    fputs("\n", out);
    if (source->runs_missed > 0)
        fprintf(out, "    %s run%s came and went unseen\n", format_exact(source->runs_missed).text,
                text_plural(source->runs_missed));
    if (source->evicted.count > 0)
        fprintf(out,
                "    %s older run%s left out to stay within --history; the fullest reached %s\n",
                format_exact(source->evicted.count).text, text_plural(source->evicted.count),
                format_percent(source->evicted.fullest).text);
    if (source->info.problem && !worst->run && source->info.visibility != VISIBILITY_STATS_OFF)
        text_wrap(out, "    ", source->info.problem);
}

static void write_overview(FILE *out, const struct source_ranking *ranking)
{
    int64_t width = (int64_t)strlen("source");
    bool any_differs = false;
    bool any_peak = false;
    ARRAY_EACH (summary, &ranking->sources) {
        const size_t length = strlen(summary->source->label + ranking->shared_folder);
        width = figure_max(width, figure_min((int64_t)length, NAME_WIDTH_LIMIT));
        any_differs |= summary->differs;
        any_peak |= summary->worst.peak.percent >= 0;
    }
    fprintf(out, "  %-*s %5s %4s  %s\n", (int)width, "source", "runs", "bad",
            any_peak ? "worst verdict         its peak" : "worst verdict");
    ARRAY_EACH (summary, &ranking->sources)
        write_source(out, summary, ranking->shared_folder, (int)width);
    if (any_differs)
        fputs("\n* differs from the rest in verdict, capacities or peak\n", out);
}

static void write_run(FILE *out, const struct run *run, double fail_over)
{
    struct run_report *const report = run_report_new(run, fail_over);
    run_text_write(out, report);
    run_report_free(report);
}

struct notable_runs {
    ARRAY(uint64_t) written; /* their verdicts' signatures */
    ARRAY(struct run_summary) repeats;
    bool leads; /* nothing stands above the first */
};

static void write_if_notable(FILE *out, struct notable_runs *notable, const struct run *run,
                             double fail_over)
{
    struct run_report *const report = run_report_new(run, fail_over);
    const bool is_notable = verdict_kind_is_bad(report->verdict.kind) || report->over_limit;
    bool repeats = false;
    ARRAY_EACH (signature, &notable->written)
        repeats |= *signature == report->summary.signature;
    if (is_notable && repeats) {
        ARRAY_PUSH(&notable->repeats, report->summary);
    } else if (is_notable) {
        if (notable->written.count > 0 || !notable->leads)
            text_write_rule(out);
        ARRAY_PUSH(&notable->written, report->summary.signature);
        run_text_write(out, report);
    }
    run_report_free(report);
}

static void list_repeats(FILE *out, const struct notable_runs *notable)
{
    if (notable->repeats.count == 0)
        return;
    text_write_rule(out);
    fputs("With the same verdict as one above\n", out);
    for (size_t i = 0; i < notable->repeats.count && i < LISTED_LIMIT; i++) {
        fprintf(out, "  %-21s ", verdict_kind_key(notable->repeats.items[i].kind));
        run_text_write_name(out, notable->repeats.items[i].run);
    }
    if (notable->repeats.count > LISTED_LIMIT)
        fprintf(out, "  and %zu more; --json has them all\n",
                notable->repeats.count - LISTED_LIMIT);
}

/* With no ring to be the fullest, the run that says most is one that goes on, or the slowest. */
static void write_good_run(FILE *out, const struct run *worst, double fail_over)
{
    const struct run *const latest = source_latest_run(worst->source);
    const struct run *const slowest = timing_slowest_run(worst->source);
    const bool is_fullest = run_fullest_pool(worst).percent >= 0 && worst->records > 0;
    const bool is_unclear = worst->ended && worst->end_kind != VERDICT_FINISHED;
    const struct run *const run = !latest->ended && !is_fullest ? latest
                                  : is_fullest || is_unclear    ? worst
                                  : slowest                     ? slowest
                                                                : latest;
    fprintf(out, "No run failed.%s\n",
            is_fullest       ? " The fullest is"
            : run == latest  ? " The latest is"
            : run == slowest ? " The slowest is"
                             : "");
    write_run(out, run, fail_over);
}

static void write_many(FILE *out, const struct report_order *order, const struct run *worst,
                       double fail_over, bool leads)
{
    struct notable_runs notable = {.leads = leads};
    write_if_notable(out, &notable, worst, fail_over);
    ARRAY_EACH (run, &order->runs)
        if (*run != worst)
            write_if_notable(out, &notable, *run, fail_over);
    list_repeats(out, &notable);
    if (notable.written.count == 0) {
        text_write_rule(out);
        write_good_run(out, worst, fail_over);
    }
    ARRAY_FREE(&notable.written);
    ARRAY_FREE(&notable.repeats);
}

/* The jobs' own tables say it all, unless a source is in none, or has peaks or gaps to show. */
static bool needs_overview(const struct source_ranking *ranking, const job_list *jobs)
{
    ARRAY_EACH (summary, &ranking->sources) {
        const struct source *const source = summary->source;
        if (!job_list_find(jobs, source) || summary->worst.peak.percent >= 0 ||
            source->runs_missed > 0 || source->evicted.count > 0 ||
            source->info.visibility == VISIBILITY_NONE)
            return true;
    }
    return false;
}

/*
 * The ranks that only waited are already summed up in one line. The job's verdict says which run to
 * read in full.
 */
static void write_job_runs(FILE *out, const job_list *jobs, const struct report_order *order,
                           double fail_over)
{
    struct notable_runs notable = {0};
    ARRAY_EACH (job, jobs)
        for (size_t i = 0; i < job->suspects; i++)
            if (job->ranks.items[i].run)
                write_if_notable(out, &notable, job->ranks.items[i].run, fail_over);
    ARRAY_EACH (run, &order->runs) {
        const bool is_good = (*run)->ended && !(*run)->failed && (*run)->records == 0;
        if (!is_good && !job_list_explains(jobs, *run))
            write_if_notable(out, &notable, *run, fail_over);
    }
    list_repeats(out, &notable);
    ARRAY_FREE(&notable.written);
    ARRAY_FREE(&notable.repeats);
}

void report_text_write(FILE *out, const struct session *session, double fail_over)
{
    struct source_ranking ranking = source_ranking_of(session, UNKNOWN);
    struct report_order order = report_order_of(session);
    char *const dropped = session_describe_dropped(session);
    const bool just_one = order.runs.count == 1 && ranking.sources.count == 1 &&
                          ranking.sources.items[0].source->runs_missed == 0;
    job_list jobs = job_list_of(session);
    const bool blames_a_rank = jobs.count > 0 && jobs.items[0].suspects > 0;
    source_ranking_mark_outliers(&ranking);
    job_list_write_text(out, &jobs);
    timing_text_write_command(out, session);
    /* With no job to speak first, a failure does, and the tables follow it. */
    const struct run_summary *const worst = source_ranking_worst(&ranking);
    const bool failure_leads =
        jobs.count == 0 && !just_one && worst && verdict_kind_is_bad(worst->kind);
    if (failure_leads) {
        write_many(out, &order, worst->run, fail_over, true);
        text_write_rule(out);
    }
    if (dropped)
        text_wrap(out, "", dropped);
    if (ranking.sources.count == 0)
        fputs("No run was seen.\n", out);
    else if (!just_one && needs_overview(&ranking, &jobs))
        write_overview(out, &ranking);
    timing_text_write_sources(out, session);
    if (order.first_error && !blames_a_rank) {
        fputs("\nThe earliest error is in ", out);
        run_text_write_name(out, order.first_error);
    }

    if (blames_a_rank) {
        write_job_runs(out, &jobs, &order, fail_over);
    } else if (!failure_leads && worst && order.runs.count > ALL_IN_FULL_UP_TO) {
        write_many(out, &order, worst->run, fail_over, false);
    } else if (!failure_leads) {
        ARRAY_EACH (run, &order.runs) {
            if (!just_one)
                text_write_rule(out);
            write_run(out, *run, fail_over);
        }
    }
    headroom_write_text(out, session);
    free(dropped);
    job_list_free(&jobs);
    report_order_free(&order);
    source_ranking_free(&ranking);
}
