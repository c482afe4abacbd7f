#include "model/summary/pass_fail.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"

static double measured_percent(const struct snapshot *snapshot, const struct gauge *gauge)
{
    if (gauge->pool.resource != RESOURCE_DEP_POOL)
        return gauge->peak_percent;
    const int64_t pinned = totals_pool(&snapshot->totals, gauge->pool)->pinned;
    return figure_percent(figure_min(pinned, gauge->peak), gauge->usable);
}

struct pool_peak pass_fail_fullest(const struct snapshot *snapshot)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    struct pool_peak fullest = NO_POOL_PEAK;
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++)
        if (measured_percent(snapshot, gauge) > fullest.percent)
            fullest = (struct pool_peak){gauge->pool, measured_percent(snapshot, gauge)};
    return fullest;
}

bool pass_fail_is_over(const struct snapshot *snapshot, double limit)
{
    return limit >= 0 && pass_fail_fullest(snapshot).percent > limit;
}

static bool evicted_runs_pass(const struct evicted_runs *evicted, double limit)
{
    for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        if (verdict_kind_is_bad(kind) && evicted->by_kind[kind] > 0)
            return false;
    return limit < 0 || evicted->fullest <= limit;
}

bool pass_fail_passes(const struct session *session, double limit)
{
    ARRAY_EACH (source, &session->sources) {
        ARRAY_EACH (run, &(*source)->runs) {
            struct snapshot snapshot;
            snapshot_latest(&snapshot, *run);
            if (verdict_kind_is_bad(verdict_kind_of(*run)) || pass_fail_is_over(&snapshot, limit))
                return false;
        }
    }
    return evicted_runs_pass(&session->evicted, limit) && !session->lost_input &&
           !command_end_is_bad(session->command);
}
