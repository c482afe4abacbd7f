#include "feed/live/contradictions.h"

#include "base/clock.h"

/* The device's counts can reach the host after its records, but not this long after. */
#define COUNTER_LAG (500 * MILLISECOND)

enum {
    TOLERATED_RECORDS = 3 /* a few may have been copied while they were being written */
};

/* Not for the heap, whose positions wrap in some builds. */
static bool is_impossible(const struct record *record, enum resource resource,
                          const struct capacities *capacities)
{
    const struct span span = record->spans[resource];
    const int64_t level = counter_distance(span.tail, span.head);
    const int64_t capacity = capacity_of(capacities, (struct pool){resource, record->ring});
    return !figure_known(level) || (capacity > 0 && level - 1 > capacity);
}

const char *contradictions_find(struct contradictions *state, const struct record_order *order,
                                const struct collector_look *look)
{
    ARRAY_EACH (record, &order->fresh)
        state->impossible += is_impossible(record, RESOURCE_TASK_WINDOW, look->capacities) ||
                             is_impossible(record, RESOURCE_DEP_POOL, look->capacities);
    if (state->impossible > TOLERATED_RECORDS)
        return "have levels below zero or above their ring's size";
    if (order->unreadable > TOLERATED_RECORDS + order->sent + (int64_t)order->fresh.count)
        return "are mostly nonsense";

    const bool too_many = figure_known(look->made) && look->stored > look->made;
    const bool nowhere =
        !figure_known(look->stored) && order->stored == 0 && look->made > BUFFER_RECORDS;
    if (!(too_many || nowhere))
        state->unequal_since = 0;
    else if (state->unequal_since == 0)
        state->unequal_since = look->time;
    else if (look->time - state->unequal_since >= COUNTER_LAG)
        return too_many ? "are more than the device says that it made" : "can't be found";
    return NULL;
}
