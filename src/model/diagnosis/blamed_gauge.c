#include "model/diagnosis/blamed_gauge.h"

bool verdict_blames_pool(const struct verdict *verdict, struct pool pool)
{
    const bool is_one_pool = pool.resource == RESOURCE_TENSORMAP ||
                             (pool.resource != RESOURCE_NONE && pool.ring != NO_RING);
    return is_one_pool && pool_equal(verdict->pool, pool) &&
           verdict_kind_severity(verdict->kind) >= SEVERITY_STALL;
}

static void take_logged_level(struct gauge *gauge, const struct verdict *verdict)
{
    if (!figure_known(gauge->capacity) && verdict->size > 0) {
        struct capacities capacities = {0};
        capacities.of[pool_index(gauge->pool)] = gauge->capacity = verdict->size;
        gauge->usable = capacity_usable(&capacities, gauge->pool);
    }
    gauge->level = level_clamp(verdict->used, gauge->capacity);
    gauge->peak = figure_max(gauge->peak, gauge->level);
    gauge->percent = figure_percent(figure_min(gauge->level, gauge->usable), gauge->usable);
    gauge->peak_percent = figure_percent(figure_min(gauge->peak, gauge->usable), gauge->usable);
    gauge->age = 0;
    gauge->direct = false;
    gauge->logged = true;
}

struct gauge verdict_gauge(const struct snapshot *snapshot, const struct verdict *verdict,
                           struct pool pool)
{
    struct gauge gauge = snapshot_gauge(snapshot, pool);
    if (!verdict_blames_pool(verdict, pool))
        return gauge;
    gauge.alert = ALERT_CRITICAL;

    /* The level is then beside the point: the request would not fit an empty pool. */
    if (verdict->kind == VERDICT_REQUEST_TOO_LARGE)
        return gauge;
    if (figure_known(verdict->used) && verdict->used != gauge.level) {
        take_logged_level(&gauge, verdict);
    } else if (!figure_known(verdict->used) && gauge.age > 0 &&
               gauge.percent < snapshot->run->settings->warn) {
        gauge.level = UNKNOWN; /* it has filled since it was last sampled */
        gauge.percent = -1;
    }
    return gauge;
}

size_t verdict_gauges(const struct snapshot *snapshot, const struct verdict *verdict,
                      struct gauge gauges[POOL_LIMIT])
{
    size_t count = snapshot_gauges(snapshot, gauges);
    if (verdict_blames_pool(verdict, verdict->pool)) {
        const struct gauge blamed = verdict_gauge(snapshot, verdict, verdict->pool);
        size_t at = 0;
        while (at < count && !pool_equal(gauges[at].pool, blamed.pool))
            at++;
        gauges[at] = blamed;
        count += at == count && figure_known(blamed.peak);
    }
    gauges_sort_by_peak(gauges, count);
    return count;
}
