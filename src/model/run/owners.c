#include "model/run/owners.h"

/* Bounds memory when a tail never moves. The oldest ranges are the ones that name a holder. */
enum {
    RANGE_LIMIT = 1 << 17
};

struct holder holder_of(const struct scope *scope)
{
    return scope ? (struct holder){scope->record, scope->site, scope->depth} : NO_HOLDER;
}

bool task_range_of(const struct run_totals *before, const struct record *record,
                   struct task_range *range)
{
    const struct span tasks = {
        .tail = totals_pool(before, (struct pool){RESOURCE_TASK_WINDOW, record->ring})->span.head,
        .head = record->spans[RESOURCE_TASK_WINDOW].head};
    if (tasks.head <= tasks.tail || (record->flags & RECORD_AFTER_GAP))
        return false;
    const struct scope *const scope = totals_innermost(before, record->ring);
    if (!scope || scope->record < before->last_gap)
        return false;
    *range = (struct task_range){tasks, holder_of(scope), before->records};
    return true;
}

void owners_add(struct owners *owners, const struct task_range *range)
{
    if (owners->ranges.count - owners->first_live < RANGE_LIMIT)
        ARRAY_PUSH(&owners->ranges, *range);
}

void owners_prune(struct owners *owners, uint64_t tail)
{
    while (owners->first_live < owners->ranges.count &&
           owners->ranges.items[owners->first_live].tasks.head <= tail)
        owners->first_live++;
    if (owners->first_live > 32 && owners->first_live * 2 > owners->ranges.count) {
        ARRAY_REMOVE(&owners->ranges, 0, owners->first_live);
        owners->first_live = 0;
    }
}

void owners_trim(struct owners *owners)
{
    ARRAY_REMOVE(&owners->ranges, 0, owners->first_live);
    owners->first_live = 0;
    owners->ranges.room = owners->ranges.count;
    owners->ranges.items =
        memory_resize(owners->ranges.items, owners->ranges.room, sizeof(struct task_range));
}

const struct task_range *owners_find(const struct owners *owners, uint64_t task)
{
    ARRAY_EACH (range, &owners->ranges)
        if (task < range->tasks.head)
            return task >= range->tasks.tail ? range : NULL;
    return NULL;
}

void owners_free(struct owners *owners)
{
    ARRAY_FREE(&owners->ranges);
}
