#include "model/run/snapshot.h"

#include "model/run/log_group.h"

const struct log_entry *snapshot_next_entry(const struct snapshot *snapshot, struct log_cursor *at)
{
    for (; at->group < snapshot->run->log_groups.count; at->group++, at->entry = 0) {
        const struct log_group *const group = snapshot->run->log_groups.items[at->group];
        const bool was_read =
            snapshot->latest || (figure_known(group->time) && group->time <= snapshot->time);
        if (was_read && at->entry < group->entries.count)
            return &group->entries.items[at->entry++];
    }
    return NULL;
}

/* An ended run's last reading may be from well before the end, unless it saw the error. */
bool snapshot_has_reading(const struct snapshot *snapshot)
{
    const struct observation *const observed = &snapshot->observed;
    if (!figure_known(observed->reading_records))
        return false;
    if (!snapshot->ended)
        return observed->reading_records == snapshot->totals.records;
    return observed->reading.code > 0 || observed->reading.scheduler_code > 0 ||
           (snapshot->run->end.code != 0 && observed->reading_records == snapshot->totals.records);
}

static double percent_of(int64_t level, int64_t usable)
{
    return figure_percent(figure_min(level, usable), usable);
}

static void apply_reading(struct gauge *gauge, const struct snapshot *snapshot)
{
    const struct observation *const observed = &snapshot->observed;
    const int index = pool_index(gauge->pool);
    if (index >= pool_count(RUNTIME_RINGS) || !figure_known(observed->reading_records))
        return;
    gauge->peak =
        figure_max(gauge->peak, level_clamp(observed->reading_peaks[index], gauge->capacity));

    const int64_t level = reading_level(&observed->reading, gauge->pool);
    const int64_t age = snapshot->totals.records - observed->reading_records;
    const bool current = snapshot_has_reading(snapshot);
    const bool newer = !figure_known(gauge->age) || age < gauge->age;
    if (figure_known(level) && (current || newer)) {
        gauge->level = level_clamp(level, gauge->capacity);
        gauge->age = current ? 0 : age;
        gauge->direct = true;
        gauge->alert = alert_level_for(gauge->pool, percent_of(gauge->level, gauge->usable),
                                       snapshot->run->settings);
    }
}

struct gauge snapshot_gauge(const struct snapshot *snapshot, struct pool pool)
{
    const struct pool_totals *const state = totals_pool(&snapshot->totals, pool);
    struct gauge gauge = {
        .pool = pool,
        .capacity = capacity_of(&snapshot->run->capacities, pool),
        .usable = capacity_usable(&snapshot->run->capacities, pool),
        .level = state->level,
        .age =
            figure_known(state->sampled) ? snapshot->totals.records - 1 - state->sampled : UNKNOWN,
        .alert = state->alert,
        .peak = state->best[METRIC_LEVEL].value,
    };
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        gauge.best[metric] = snapshot->gaps_unplaced && metric != METRIC_LEVEL
                                 ? state->best_within_buffer[metric]
                                 : state->best[metric];
    apply_reading(&gauge, snapshot);
    gauge.percent = percent_of(gauge.level, gauge.usable);
    gauge.peak_percent = percent_of(gauge.peak, gauge.usable);
    return gauge;
}

int snapshot_ring_count(const struct snapshot *snapshot)
{
    int count = snapshot->run->ring_count;
    if (figure_known(snapshot->run->observed.reading_records) && count < RUNTIME_RINGS)
        count = RUNTIME_RINGS;
    for (int index = pool_count(count); index < POOL_LIMIT; index++)
        if (snapshot->run->capacities.of[index] > 0)
            count = pool_at(index).ring + 1;
    return count;
}

size_t snapshot_gauges(const struct snapshot *snapshot, struct gauge gauges[POOL_LIMIT])
{
    const int rings = snapshot_ring_count(snapshot);
    size_t count = 0;
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        for (int ring = 0; ring < rings; ring++) {
            gauges[count] = snapshot_gauge(snapshot, (struct pool){resource, ring});
            count += figure_known(gauges[count].level);
        }
    }
    gauges[count] = snapshot_gauge(snapshot, TENSORMAP_POOL);
    return count + figure_known(gauges[count].level);
}

static int compare_peaks(const void *left, const void *right)
{
    const struct gauge *const a = left;
    const struct gauge *const b = right;
    if (a->peak_percent != b->peak_percent)
        return a->peak_percent > b->peak_percent ? -1 : 1;
    return pool_index(a->pool) - pool_index(b->pool);
}

void gauges_sort_by_peak(struct gauge *gauges, size_t count)
{
    qsort(gauges, count, sizeof *gauges, compare_peaks);
}

bool snapshot_dominant_site(const struct snapshot *snapshot, struct dominant_site *dominant)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    bool found = false;
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        const struct mark allocation = gauge->best[METRIC_SCOPE_ALLOC];
        const double percent = figure_percent(allocation.value, gauge->usable);
        const bool larger = found && percent == dominant->percent &&
                            gauge->pool.resource == dominant->pool.resource &&
                            allocation.value > dominant->allocation.value;
        if (allocation.value > 0 && (!found || percent > dominant->percent || larger)) {
            *dominant = (struct dominant_site){gauge->pool, allocation, percent};
            found = true;
        }
    }
    return found;
}
