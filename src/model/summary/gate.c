#include "model/summary/gate.h"

#include "model/diagnosis/verdict.h"

double gate_percent(const struct snapshot *snapshot, const struct gauge *gauge)
{
    if (gauge->pool.resource != RESOURCE_DEP_POOL)
        return gauge->peak_percent;
    const int64_t pinned = tally_pool(&snapshot->tally, gauge->pool)->pinned;
    return figure_percent(figure_min(pinned, gauge->peak), gauge->usable);
}

bool gate_fullest(const struct snapshot *snapshot, struct pool *pool, double *percent)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    *pool = NO_POOL;
    *percent = -1;
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        if (gate_percent(snapshot, gauge) > *percent) {
            *pool = gauge->pool;
            *percent = gate_percent(snapshot, gauge);
        }
    }
    return *percent >= 0;
}

bool gate_is_over(const struct snapshot *snapshot, double limit)
{
    struct pool pool;
    double percent = 0;
    return limit >= 0 && gate_fullest(snapshot, &pool, &percent) && percent > limit;
}

static bool source_passes(const struct source *source, double limit)
{
    if (limit >= 0 && source->fullest_let_go > limit)
        return false;
    for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        if (verdict_kind_is_bad(kind) && source->runs_let_go[kind] > 0)
            return false;
    ARRAY_EACH (run, &source->runs) {
        struct snapshot snapshot;
        snapshot_latest(&snapshot, *run);
        if (verdict_kind_is_bad(verdict_kind_of(*run)) || gate_is_over(&snapshot, limit))
            return false;
    }
    return true;
}

bool gate_passes(const struct session *session, double limit)
{
    ARRAY_EACH (source, &session->sources)
        if (!source_passes(*source, limit))
            return false;
    return !session->lost_input;
}
