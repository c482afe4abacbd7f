#include "output/html/outline.h"

#include <string.h>

#include "model/diagnosis/blamed_gauge.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "model/summary/pass_fail.h"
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
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        struct outline_peak *const peak = &outline->peaks[pool_index(gauge->pool)];
        if (goes_higher(gauge, peak))
            *peak = (struct outline_peak){entry, *gauge};
    }
}

static int compare_runs(const void *left, const void *right)
{
    const struct outline_run *const a = *(const struct outline_run *const *)left;
    const struct outline_run *const b = *(const struct outline_run *const *)right;
    const bool either_bad =
        verdict_kind_is_bad(a->summary.kind) || verdict_kind_is_bad(b->summary.kind);
    if (!either_bad && a->over_limit != b->over_limit)
        return a->over_limit ? -1 : 1;
    return run_summary_compare(&a->summary, &b->summary);
}

void outline_of(struct outline *outline, const struct session *session, double fail_over)
{
    struct report_order order = report_order_of(session);
    *outline = (struct outline){
        .session = session,
        .fail_over = fail_over,
        .first_error = order.first_error,
        .passes = pass_fail_passes(session, fail_over),
        .folder = names_shared_folder(session),
    };
    report_order_free(&order);
    memcpy(outline->by_kind, session->evicted.by_kind, sizeof outline->by_kind);
    ARRAY_EACH (source, &session->sources) {
        outline->source_count += (*source)->runs.count > 0;
        ARRAY_EACH (run, &(*source)->runs)
            ARRAY_PUSH(&outline->runs, (struct outline_run){.summary.run = *run});
    }
    ARRAY_EACH (entry, &outline->runs) {
        measure(outline, entry);
        outline->by_kind[entry->summary.kind]++;
        ARRAY_PUSH(&outline->ranked, entry);
    }
    if (!outline->ranked.items)
        return;
    qsort(outline->ranked.items, outline->ranked.count, ARRAY_ITEM_SIZE(&outline->ranked),
          compare_runs);
    for (size_t i = 0; i < outline->ranked.count; i++)
        outline->ranked.items[i]->rank = i;
}

void outline_free(struct outline *outline)
{
    ARRAY_FREE(&outline->runs);
    ARRAY_FREE(&outline->ranked);
    free(outline->folder);
}

void outline_add_link(struct buffer *page, const struct outline *outline,
                      const struct outline_run *entry)
{
    if (entry->in_full)
        buffer_format(page, "<a href=#run%zu>", outline_anchor(outline, entry));
    names_add_run(page, outline->folder, entry->summary.run);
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
        if ((novelty == NEW_VERDICT && (*other)->summary.kind == entry->summary.kind) ||
            (novelty == NEW_SOURCE && (*other)->summary.run->source == entry->summary.run->source))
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
