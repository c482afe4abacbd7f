#include "output/html/outline.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "model/summary/lineup.h"
#include "model/summary/pass_fail.h"
#include "output/html/markup.h"

static bool goes_higher(const struct gauge *gauge, const struct outline_peak *peak)
{
    if (!peak->run || gauge->peak_percent != peak->gauge.peak_percent)
        return !peak->run || gauge->peak_percent > peak->gauge.peak_percent;
    return gauge->peak > peak->gauge.peak;
}

static void measure(struct outline *outline, struct outline_run *entry)
{
    struct snapshot snapshot;
    struct gauge gauges[POOL_LIMIT];
    snapshot_latest(&snapshot, entry->run);
    outline->over_limit += pass_fail_is_over(&snapshot, outline->fail_over);
    const size_t count = snapshot_gauges(&snapshot, gauges);
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        if (gauge->peak_percent > entry->percent && !fills_by_design(entry->run, gauge->pool)) {
            entry->percent = gauge->peak_percent;
            entry->fullest = gauge->pool;
        }
        struct outline_peak *const peak = &outline->peaks[pool_index(gauge->pool)];
        if (goes_higher(gauge, peak))
            *peak = (struct outline_peak){entry, *gauge};
    }
}

static int compare_worry(const void *left, const void *right)
{
    const struct outline_run *const a = *(const struct outline_run *const *)left;
    const struct outline_run *const b = *(const struct outline_run *const *)right;
    const int worse = (int)verdict_kind_severity(b->kind) - (int)verdict_kind_severity(a->kind);
    if (worse)
        return worse;
    if (a->failed_first != b->failed_first)
        return a->failed_first ? -1 : 1;
    if (a->percent != b->percent)
        return a->percent > b->percent ? -1 : 1;
    return (a > b) - (a < b);
}

static void add_source(struct outline *outline, const struct source *source)
{
    outline->source_count += source->runs.count > 0;
    for (int kind = 0; kind < VERDICT_KIND_COUNT; kind++) {
        outline->by_kind[kind] += source->runs_evicted[kind];
        outline->evicted += source->runs_evicted[kind];
    }
    ARRAY_EACH (run, &source->runs) {
        const enum verdict_kind kind = verdict_kind_of(*run);
        outline->by_kind[kind]++;
        ARRAY_PUSH(&outline->runs, (struct outline_run){*run, kind, NO_POOL, .percent = -1});
    }
}

void outline_of(struct outline *outline, const struct session *session, double fail_over)
{
    *outline = (struct outline){.session = session, .fail_over = fail_over};
    ARRAY_EACH (source, &session->sources)
        add_source(outline, *source);
    struct lineup lineup;
    lineup_of(&lineup, session);
    ARRAY_EACH (entry, &outline->runs) {
        measure(outline, entry);
        entry->failed_first = entry->run == lineup.first_error;
        ARRAY_PUSH(&outline->ranked, entry);
    }
    lineup_free(&lineup);
    if (!outline->ranked.items)
        return;
    qsort(outline->ranked.items, outline->ranked.count, ARRAY_ITEM_SIZE(&outline->ranked),
          compare_worry);
    for (size_t i = 0; i < outline->ranked.count; i++)
        outline->ranked.items[i]->rank = i;
}

void outline_free(struct outline *outline)
{
    ARRAY_FREE(&outline->runs);
    ARRAY_FREE(&outline->ranked);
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
        if ((novelty == NEW_VERDICT && (*other)->kind == entry->kind) ||
            (novelty == NEW_SOURCE && (*other)->run->source == entry->run->source))
            return false;
    }
    return true;
}

/* A hundred runs that failed alike must not crowd out the one that failed otherwise. */
size_t outline_choose(struct outline *outline, size_t limit)
{
    choice chosen = {0};
    ARRAY_EACH (entry, &outline->runs)
        entry->in_full = false;
    for (enum novelty novelty = NEW_VERDICT; novelty <= ANYTHING; novelty++) {
        ARRAY_EACH (entry, &outline->ranked) {
            if (chosen.count < limit && !(*entry)->in_full && is_novel(*entry, &chosen, novelty)) {
                (*entry)->in_full = true;
                ARRAY_PUSH(&chosen, *entry);
            }
        }
    }
    const size_t count = chosen.count;
    ARRAY_FREE(&chosen);
    return count;
}
