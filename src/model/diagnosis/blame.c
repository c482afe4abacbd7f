#include "model/diagnosis/blame.h"

static bool may_span_gap(const struct snapshot *snapshot, int64_t first, int64_t last)
{
    return snapshot->gaps_unplaced && first / BUFFER_RECORDS != last / BUFFER_RECORDS;
}

struct holder blame_innermost(const struct snapshot *snapshot, int ring)
{
    const struct run_totals *const totals = &snapshot->totals;
    const struct scope *const scope = totals_innermost(totals, ring);
    if (!scope || snapshot->end_unsure || scope->record < totals->last_gap ||
        may_span_gap(snapshot, scope->record, totals->records - 1))
        return NO_HOLDER;
    return holder_of(scope);
}

/* The owners' queue drops a task once it is reclaimed, so an older one is looked up in history. */
static bool find_in_history(const struct snapshot *snapshot, struct pool window, uint64_t task,
                            struct task_range *range)
{
    struct run_totals totals;
    int64_t low = history_first_record(snapshot->run);
    for (int64_t high = snapshot->totals.records; high - low > 1;) {
        const int64_t middle = low + (high - low) / 2;
        history_totals(snapshot->run, middle, &totals);
        *(totals_pool(&totals, window)->span.head > task ? &high : &low) = middle;
    }
    if (!history_totals(snapshot->run, low + 1, &totals))
        return false;
    const struct record record = totals.last;
    return history_totals(snapshot->run, low, &totals) && record.ring == window.ring &&
           task_range_of(&totals, &record, range) && task >= range->tasks.tail;
}

struct holder blame_task(const struct snapshot *snapshot, int ring, uint64_t task)
{
    if (ring < 0 || ring >= RING_LIMIT)
        return NO_HOLDER;
    const struct pool window = {RESOURCE_TASK_WINDOW, ring};
    if (task >= totals_pool(&snapshot->totals, window)->span.head)
        return blame_innermost(snapshot, ring);

    struct task_range past;
    const struct task_range *range = owners_find(&snapshot->run->owners[ring], task);
    if (!range && !snapshot->latest && find_in_history(snapshot, window, task, &past))
        range = &past;
    if (!range || may_span_gap(snapshot, range->holder.record, range->seen))
        return NO_HOLDER;
    return range->holder;
}

int64_t blame_oldest_task(const struct snapshot *snapshot, int ring)
{
    const struct pool window = {RESOURCE_TASK_WINDOW, ring};
    const struct reading *const reading = &snapshot->observed.reading;
    if (ring < 0 || ring >= RING_LIMIT)
        return UNKNOWN;
    if (snapshot_has_reading(snapshot) && figure_known(reading_level(reading, window)))
        return counter_distance(0, reading->rings[ring].tasks.tail);
    const struct pool_totals *const state = totals_pool(&snapshot->totals, window);
    return figure_known(state->sampled) ? counter_distance(0, state->span.tail) : UNKNOWN;
}
