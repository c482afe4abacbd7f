#include "model/summary/pass_fail.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"

double pass_fail_percent(const struct snapshot *snapshot, const struct gauge *gauge)
{
    if (gauge->pool.resource != RESOURCE_DEP_POOL)
        return gauge->peak_percent;
    const int64_t pinned = totals_pool(&snapshot->totals, gauge->pool)->pinned;
    return figure_percent(figure_min(pinned, gauge->peak), gauge->usable);
}

bool pass_fail_fullest(const struct snapshot *snapshot, struct pool *pool, double *percent)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    *pool = NO_POOL;
    *percent = -1;
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        if (pass_fail_percent(snapshot, gauge) > *percent) {
            *pool = gauge->pool;
            *percent = pass_fail_percent(snapshot, gauge);
        }
    }
    return *percent >= 0;
}

bool pass_fail_is_over(const struct snapshot *snapshot, double limit)
{
    struct pool pool;
    double percent = 0;
    return limit >= 0 && pass_fail_fullest(snapshot, &pool, &percent) && percent > limit;
}

static bool source_passes(const struct source *source, double limit)
{
    if (limit >= 0 && source->fullest_evicted > limit)
        return false;
    for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        if (verdict_kind_is_bad(kind) && source->runs_evicted[kind] > 0)
            return false;
    ARRAY_EACH (run, &source->runs) {
        struct snapshot snapshot;
        snapshot_latest(&snapshot, *run);
        if (verdict_kind_is_bad(verdict_kind_of(*run)) || pass_fail_is_over(&snapshot, limit))
            return false;
    }
    return true;
}

bool pass_fail_passes(const struct session *session, double limit)
{
    ARRAY_EACH (source, &session->sources)
        if (!source_passes(*source, limit))
            return false;
    return !session->lost_input;
}
