#include "model/diagnosis/pressure.h"

#include "base/buffer.h"

/* Below this an outer ring counts as idle. */
static const double IDLE_PERCENT = 25;

int64_t pressure_largest_request(struct span heap, int64_t capacity)
{
    if (capacity <= 0)
        return UNKNOWN;
    if (heap.head == heap.tail)
        return capacity;
    const int64_t top = (int64_t)(heap.head % (uint64_t)capacity);
    const int64_t tail = (int64_t)(heap.tail % (uint64_t)capacity);
    if (top == tail || counter_distance(heap.tail, heap.head) >= capacity)
        return 0;
    return top > tail ? figure_max(capacity - top, tail - 1) : tail - top - 1;
}

static void explain_peak(string_list *pressure, const struct snapshot *snapshot,
                         const struct gauge *gauge)
{
    const enum resource resource = gauge->pool.resource;
    const struct pool_totals *const state = totals_pool(&snapshot->totals, gauge->pool);
    const struct mark peak = gauge->best[METRIC_LEVEL];
    const int64_t own = figure_min(state->peak_own, peak.value);
    struct buffer text = {0};
    buffer_format(&text, "%s peaked at %s in %s (record %s)", pool_label(gauge->pool).text,
                  resource_format(resource, peak.value).text,
                  run_site_label(snapshot->run, peak.site),
                  run_record_label(snapshot->run, peak.record).text);
    if (resource == RESOURCE_TENSORMAP)
        buffer_add_text(&text, "; it reads high, being cleaned about every 64 retired tasks");
    else if (figure_known(own) && !snapshot->gaps_unplaced)
        buffer_format(&text, ": that scope allocated %s, and inherited a backlog of %s",
                      resource_format(resource, own).text,
                      resource_format(resource, peak.value - own).text);
    if (resource == RESOURCE_HEAP)
        buffer_format(
            &text, "; the largest request that would fit was %s",
            format_size(pressure_largest_request(state->peak_span, gauge->capacity)).text);
    if (resource == RESOURCE_DEP_POOL)
        buffer_add_text(&text, "; a dep pool is reclaimed only when short, so full is normal");
    ARRAY_PUSH(pressure, buffer_release(&text));
}

static void explain_crowding(string_list *pressure, const struct snapshot *snapshot,
                             const struct gauge *gauge)
{
    const int shared = RUNTIME_RINGS - 1;
    if (gauge->pool.ring != shared || gauge->pool.resource == RESOURCE_DEP_POOL ||
        snapshot->totals.max_depth <= shared)
        return;
    double busiest = 0;
    for (int ring = 0; ring < shared; ring++) {
        const double percent =
            snapshot_gauge(snapshot, (struct pool){gauge->pool.resource, ring}).peak_percent;
        busiest = percent > busiest ? percent : busiest;
    }
    if (busiest <= IDLE_PERCENT)
        string_list_add(
            pressure,
            "scopes of depth %d to %d all crowd ring %d, while the other rings' %s never passed "
            "%s: nest less deeply, or enlarge ring %d alone",
            shared, snapshot->totals.max_depth, shared, resource_label(gauge->pool.resource),
            format_percent(busiest).text, shared);
}

void pressure_explain(string_list *pressure, const struct snapshot *snapshot)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    gauges_sort_by_peak(gauges, count);
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        if (figure_percent(gauge->best[METRIC_LEVEL].value, gauge->usable) >=
            snapshot->run->settings->warn) {
            explain_peak(pressure, snapshot, gauge);
            explain_crowding(pressure, snapshot, gauge);
        }
    }
}
