#include "output/html/outline.h"

#include <string.h>

#include "model/diagnosis/blamed_gauge.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "model/summary/pass_fail.h"
#include "model/summary/timing.h"
#include "output/html/markup.h"
#include "output/html/names.h"

static bool goes_higher(const struct gauge *gauge, const struct outline_peak *peak)
{
    if (!peak->run || gauge->peak_percent != peak->gauge.peak_percent)
        return !peak->run || gauge->peak_percent > peak->gauge.peak_percent;
    return gauge->peak > peak->gauge.peak;
}

static void measure(struct outline *outline, struct outline_run *entry)
{
    struct snapshot snapshot;
    struct verdict verdict;
    struct gauge gauges[POOL_LIMIT];
    snapshot_latest(&snapshot, entry->summary.run);
    entry->over_limit = pass_fail_is_over(&snapshot, outline->fail_over);
    outline->over_limit += entry->over_limit;
    verdict_of(&verdict, &snapshot);
    entry->summary = run_summary_from(&snapshot, &verdict);
    const size_t count = verdict_gauges(&snapshot, &verdict, gauges);
    verdict_free(&verdict);
    outline->has_peaks |= count > 0;
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        struct outline_peak *const peak = &outline->peaks[pool_index(gauge->pool)];
        if (goes_higher(gauge, peak))
            *peak = (struct outline_peak){entry, *gauge};
    }
}

struct outline_run *outline_find(const struct outline *outline, const struct run *run)
{
    ARRAY_EACH (entry, &outline->runs)
        if (entry->summary.run == run)
            return entry;
    return NULL;
}

static enum concern own_concern(const struct outline_run *entry)
{
    if (verdict_kind_is_bad(entry->summary.kind))
        return CONCERN_BAD;
    if (entry->over_limit)
        return CONCERN_OVER_LIMIT;
    if (verdict_kind_severity(entry->summary.kind) > SEVERITY_FINE || !entry->summary.run->ended)
        return CONCERN_UNCLEAR;
    return timed_run_is_slow(run_timed(entry->summary.run)) ? CONCERN_SLOW : CONCERN_NONE;
}

static void judge_alone(struct outline_run *entry)
{
    entry->concern = own_concern(entry);
    entry->banner = verdict_kind_banner(entry->summary.kind);
    entry->tone = markup_verdict_class(entry->summary.kind);
    if (entry->concern == CONCERN_OVER_LIMIT || entry->concern == CONCERN_SLOW) {
        entry->banner = entry->over_limit ? "OVER LIMIT" : "SLOW";
        entry->tone = entry->over_limit ? "crit" : "warn";
    }
}

/* By their own runs, a rank that left early finished well, and those that waited for it hung. */
static void judge_in_job(struct outline_run *entry, const struct job *job, enum rank_role role)
{
    const bool is_bad = entry->concern == CONCERN_BAD;
    entry->job = job;
    if (!job->is_bad && outline_run_fails(entry))
        return;
    if (role == ROLE_SUSPECT)
        entry->concern = job->is_bad ? CONCERN_CULPRIT : CONCERN_STRAGGLER;
    else if (job->is_bad)
        entry->concern = CONCERN_VICTIM;
    if (role == ROLE_SUSPECT ? !is_bad : job->is_bad && (job->suspects > 0 || !is_bad)) {
        entry->banner = role == ROLE_SUSPECT ? "SUSPECT" : "WAITED";
        entry->tone = role == ROLE_SUSPECT && job->is_bad ? "crit" : "warn";
    }
}

static int compare_runs(const void *left, const void *right)
{
    const struct outline_run *const a = *(const struct outline_run *const *)left;
    const struct outline_run *const b = *(const struct outline_run *const *)right;
    if (a->concern != b->concern)
        return a->concern < b->concern ? -1 : 1;
    const int64_t a_took = run_timed(a->summary.run)->timing.duration;
    const int64_t b_took = run_timed(b->summary.run)->timing.duration;
    if (a->concern == CONCERN_SLOW && a_took != b_took)
        return a_took > b_took ? -1 : 1;
    if (a->concern == CONCERN_NONE && a->summary.peak.percent == b->summary.peak.percent)
        return (a > b) - (a < b);
    return run_summary_compare(&a->summary, &b->summary);
}

static void rank_runs(struct outline *outline)
{
    ARRAY_EACH (job, &outline->jobs) {
        ARRAY_EACH (rank, &job->ranks) {
            struct outline_run *const entry = job->kind != JOB_FINE && rank->role >= ROLE_VICTIM
                                                  ? outline_find(outline, rank->run)
                                                  : NULL;
            if (entry)
                judge_in_job(entry, job, rank->role);
        }
    }
    if (!outline->ranked.items)
        return;
    qsort(outline->ranked.items, outline->ranked.count, ARRAY_ITEM_SIZE(&outline->ranked),
          compare_runs);
    for (size_t i = 0; i < outline->ranked.count; i++) {
        const struct source *const source = outline->ranked.items[i]->summary.run->source;
        size_t at = 0;
        while (at < outline->sources.count && outline->sources.items[at] != source)
            at++;
        if (at == outline->sources.count)
            ARRAY_PUSH(&outline->sources, source);
        outline->ranked.items[i]->rank = i;
    }
}

void outline_of(struct outline *outline, const struct session *session, double fail_over)
{
    struct report_order order = report_order_of(session);
    *outline = (struct outline){
        .session = session,
        .jobs = job_list_of(session),
        .fail_over = fail_over,
        .first_error = order.first_error,
        .passes = pass_fail_passes(session, fail_over) && jobs_pass(session),
        .folder = names_shared_folder(session),
    };
    report_order_free(&order);
    memcpy(outline->by_kind, session->evicted.by_kind, sizeof outline->by_kind);
    ARRAY_EACH (source, &session->sources) {
        outline->by_kind[VERDICT_FINISHED] += (*source)->runs_folded;
        outline->slow += timing_count_slow(*source);
        ARRAY_EACH (run, &(*source)->runs)
            ARRAY_PUSH(&outline->runs, (struct outline_run){.summary.run = *run});
    }
    ARRAY_EACH (entry, &outline->runs) {
        measure(outline, entry);
        judge_alone(entry);
        outline->by_kind[entry->summary.kind]++;
        ARRAY_PUSH(&outline->ranked, entry);
    }
    rank_runs(outline);
}

void outline_free(struct outline *outline)
{
    ARRAY_FREE(&outline->runs);
    ARRAY_FREE(&outline->ranked);
    ARRAY_FREE(&outline->sources);
    ARRAY_FREE(&outline->chosen);
    job_list_free(&outline->jobs);
    free(outline->folder);
}

void outline_add_badge(struct buffer *page, const struct outline_run *entry)
{
    buffer_format(page, "<b class=\"badge %s\">%s</b>", entry->tone, entry->banner);
}

void outline_add_name(struct buffer *page, const struct outline *outline,
                      const struct outline_run *entry)
{
    if (outline->sources.count == 1 && entry->summary.run->source->info.kind != SOURCE_LOG)
        names_add_run_in_source(page, entry->summary.run);
    else
        names_add_run(page, outline->folder, entry->summary.run);
}

void outline_add_link(struct buffer *page, const struct outline *outline,
                      const struct outline_run *entry)
{
    if (entry->in_full)
        buffer_format(page, "<a href=#run%zu>", outline_anchor(outline, entry));
    outline_add_name(page, outline, entry);
    buffer_add_text(page, entry->in_full ? "</a>" : "");
}

typedef ARRAY(const struct outline_run *) choice;

/* What a run must add to those already chosen. */
enum novelty {
    NEW_VERDICT,
    NEW_SOURCE,
    ANYTHING,
};

static bool is_novel(const struct outline_run *entry, const choice *chosen, enum novelty novelty)
{
    ARRAY_EACH (other, chosen) {
        if ((novelty == NEW_VERDICT && (*other)->summary.kind == entry->summary.kind &&
             (*other)->concern == entry->concern) ||
            (novelty == NEW_SOURCE && (*other)->summary.run->source == entry->summary.run->source))
            return false;
    }
    return true;
}

/* A good run with no records has only its duration, and the table of times shows that. */
static bool has_something_to_show(const struct outline_run *entry)
{
    return entry->concern != CONCERN_NONE || entry->summary.run->records > 0;
}

/* A hundred runs that failed alike must not crowd out the one that failed otherwise. */
void outline_choose(struct outline *outline, size_t limit)
{
    choice chosen = {0};
    ARRAY_EACH (entry, &outline->runs)
        entry->in_full = false;
    for (enum novelty novelty = NEW_VERDICT; novelty <= ANYTHING; novelty++) {
        ARRAY_EACH (entry, &outline->ranked) {
            if (chosen.count < limit && !(*entry)->in_full && has_something_to_show(*entry) &&
                is_novel(*entry, &chosen, novelty)) {
                (*entry)->in_full = true;
                ARRAY_PUSH(&chosen, *entry);
            }
        }
    }
    ARRAY_FREE(&chosen);
    outline->chosen.count = 0;
    ARRAY_EACH (entry, &outline->ranked)
        if ((*entry)->in_full)
            ARRAY_PUSH(&outline->chosen, *entry);
}
