#include "profile/onchip.h"

#include <string.h>

#include "base/figure.h"

struct copy {
    const struct allocation *allocation;
    int64_t offset; /* UNKNOWN if the compiler gave it no address */
};

typedef ARRAY(struct copy) copy_list;

bool allocation_has_lifetime(const struct allocation *allocation)
{
    return figure_known(allocation->start) && allocation->end >= allocation->start;
}

/* Compared as unsigned numbers, so that unknown offsets come last. */
static int compare_figures(int64_t a, int64_t b)
{
    return ((uint64_t)a > (uint64_t)b) - ((uint64_t)a < (uint64_t)b);
}

static int64_t first_offset(const struct allocation *allocation)
{
    return allocation->offsets.count > 0 ? allocation->offsets.items[0] : UNKNOWN;
}

static int compare_allocations(const void *left, const void *right)
{
    const struct allocation *const a = left;
    const struct allocation *const b = right;
    int order = compare_figures(first_offset(a), first_offset(b));
    if (order == 0)
        order = compare_figures(a->start, b->start);
    return order ? order : strcmp(a->buffer, b->buffer);
}

static int compare_copies(const void *left, const void *right)
{
    return compare_figures(((const struct copy *)left)->offset,
                           ((const struct copy *)right)->offset);
}

/* The addresses in a plan that failed mean nothing, so there every copy counts in full. */
static copy_list list_copies(const struct onchip_scope *scope)
{
    copy_list copies = {0};
    ARRAY_EACH (allocation, &scope->allocations) {
        ARRAY_EACH (offset, &allocation->offsets)
            ARRAY_PUSH(&copies, (struct copy){allocation, scope->failed ? UNKNOWN : *offset});
        if (allocation->offsets.count == 0)
            ARRAY_PUSH(&copies, (struct copy){allocation, UNKNOWN});
    }
    if (copies.count > 0)
        qsort(copies.items, copies.count, sizeof(struct copy), compare_copies);
    return copies;
}

/* A result that overwrites its operand shares its bytes, and they count once. */
static int64_t live_bytes(const copy_list *copies, int64_t position)
{
    int64_t total = 0;
    int64_t reach = 0;
    ARRAY_EACH (copy, copies) {
        const struct allocation *const allocation = copy->allocation;
        if (position < allocation->start || position > allocation->end)
            continue;
        const int64_t end = figure_sum(copy->offset, allocation->bytes);
        if (!figure_known(copy->offset)) {
            total = figure_sum(total, allocation->bytes);
        } else if (end > reach) {
            total = figure_sum(total, end - figure_max(copy->offset, reach));
            reach = end;
        }
    }
    return total;
}

static void find_peak(struct onchip_scope *scope)
{
    copy_list copies = list_copies(scope);
    ARRAY_EACH (copy, &copies) {
        const int64_t position = copy->allocation->start;
        const int64_t live = live_bytes(&copies, position);
        if (live > scope->peak || (live == scope->peak && position < scope->peak_at)) {
            scope->peak = live;
            scope->peak_at = position;
        }
    }
    ARRAY_FREE(&copies);
}

void onchip_scope_summarise(struct onchip_scope *scope)
{
    scope->peak = scope->peak_at = scope->footprint = scope->first = scope->last = UNKNOWN;
    if (scope->allocations.count == 0)
        return;
    qsort(scope->allocations.items, scope->allocations.count, sizeof(struct allocation),
          compare_allocations);
    /* If a buffer's figures are missing, the totals stay unknown: they would be too low. */
    bool sized = true;
    bool complete = true;
    ARRAY_EACH (allocation, &scope->allocations) {
        sized &= figure_known(allocation->bytes);
        complete &= sized && allocation_has_lifetime(allocation);
        ARRAY_EACH (offset, &allocation->offsets) {
            if (figure_known(*offset))
                scope->footprint =
                    figure_max(scope->footprint, figure_sum(*offset, allocation->bytes));
        }
        if (allocation_has_lifetime(allocation)) {
            scope->first = figure_min(figure_or(scope->first, INT64_MAX), allocation->start);
            scope->last = figure_max(scope->last, allocation->end);
        }
    }
    if (complete)
        find_peak(scope);
    if (!sized)
        scope->footprint = UNKNOWN;
}

void onchip_free(struct onchip *onchip)
{
    ARRAY_EACH (scope, &onchip->scopes) {
        ARRAY_EACH (allocation, &scope->allocations) {
            free(allocation->buffer);
            free(allocation->location);
            ARRAY_FREE(&allocation->offsets);
        }
        ARRAY_FREE(&scope->allocations);
        free(scope->name);
        free(scope->status);
        free(scope->error);
    }
    ARRAY_FREE(&onchip->scopes);
    free(onchip->kernel);
    *onchip = (struct onchip){0};
}
