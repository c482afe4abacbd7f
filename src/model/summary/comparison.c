#include "model/summary/comparison.h"

#include <inttypes.h>
#include <string.h>

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"

static void compare_pools(struct comparison *comparison)
{
    for (int index = 1; index <= POOL_LIMIT; index++) {
        struct pool_change change = {.pool = pool_at(index % POOL_LIMIT)}; /* the tensormap last */
        bool known = false;
        for (int side = 0; side < SIDES; side++) {
            change.sides[side] = snapshot_gauge(&comparison->snapshots[side], change.pool);
            known |=
                figure_known(change.sides[side].peak) || figure_known(change.sides[side].capacity);
        }
        if (known)
            ARRAY_PUSH(&comparison->pools, change);
    }
}

static int by_site(const void *left, const void *right)
{
    const struct site_change *const a = left;
    const struct site_change *const b = right;
    const int order = strcmp(a->site, b->site);
    return order ? order : pool_index(a->pool) - pool_index(b->pool);
}

static double relative_change(const int64_t values[SIDES])
{
    const int64_t larger = figure_max(values[BEFORE], values[AFTER]);
    const int64_t smaller = figure_max(figure_min(values[BEFORE], values[AFTER]), 0);
    return figure_percent(larger - smaller, larger);
}

/* An allocation changes with the code; a level also changes with timing, so it counts second. */
static int by_change(const void *left, const void *right)
{
    const struct site_change *const a = left;
    const struct site_change *const b = right;
    double gap = relative_change(b->largest) - relative_change(a->largest);
    if (a->largest[BEFORE] == a->largest[AFTER] && b->largest[BEFORE] == b->largest[AFTER])
        gap = relative_change(b->peak) - relative_change(a->peak);
    return gap != 0 ? (gap > 0) - (gap < 0) : by_site(a, b);
}

static void add_sites(struct comparison *comparison, int side)
{
    const struct run *const run = comparison->snapshots[side].run;
    size_t count = 0;
    struct site_row *const rows = site_tree_rows(&run->site_tree, &count);
    for (const struct site_row *row = rows; row < rows + count; row++) {
        for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
            struct site_change change = {run_site(run, row->site),
                                         {resource, row->ring},
                                         {UNKNOWN, UNKNOWN},
                                         {UNKNOWN, UNKNOWN}};
            change.largest[side] = row->totals.largest[resource];
            change.peak[side] = row->totals.peak[resource];
            ARRAY_PUSH(&comparison->sites, change);
        }
    }
    free(rows);
}

static bool has_changed(const struct site_change *change)
{
    return figure_or(change->largest[BEFORE], 0) != figure_or(change->largest[AFTER], 0) ||
           figure_or(change->peak[BEFORE], 0) != figure_or(change->peak[AFTER], 0);
}

static void compare_sites(struct comparison *comparison)
{
    add_sites(comparison, BEFORE);
    add_sites(comparison, AFTER);
    struct site_change *const items = comparison->sites.items;
    const size_t count = comparison->sites.count;
    if (count == 0)
        return;

    qsort(items, count, sizeof *items, by_site);
    comparison->sites.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct site_change change = items[i];
        if (i + 1 < count && by_site(&change, &items[i + 1]) == 0) {
            i++;
            for (int side = 0; side < SIDES; side++) {
                change.largest[side] = figure_max(change.largest[side], items[i].largest[side]);
                change.peak[side] = figure_max(change.peak[side], items[i].peak[side]);
            }
        }
        if (has_changed(&change))
            items[comparison->sites.count++] = change;
    }
    qsort(items, comparison->sites.count, sizeof *items, by_change);
}

static bool has_failed(const struct verdict *verdict)
{
    return verdict_kind_severity(verdict->kind) >= SEVERITY_STALL;
}

static bool has_larger_ring(const struct comparison *comparison)
{
    const struct verdict *const verdicts = comparison->verdicts;
    const struct pool failed = verdicts[BEFORE].pool;
    ARRAY_EACH (change, &comparison->pools) {
        const bool concerned = failed.resource == RESOURCE_NONE ? change->pool.ring == failed.ring
                                                                : pool_equal(change->pool, failed);
        const int64_t before = change->sides[BEFORE].capacity;
        if (concerned && figure_known(before) && change->sides[AFTER].capacity > before)
            return true;
    }
    return pool_equal(failed, verdicts[AFTER].pool) && figure_known(verdicts[BEFORE].size) &&
           verdicts[AFTER].size > verdicts[BEFORE].size;
}

/* Without a task's number, the same scope instance is as near as the records come. */
static bool at_same_task(const struct comparison *comparison)
{
    const struct verdict *const before = &comparison->verdicts[BEFORE];
    const struct verdict *const after = &comparison->verdicts[AFTER];
    if (!has_failed(before) || !has_failed(after) || before->pool.ring != after->pool.ring)
        return false;
    if (figure_known(before->task) && figure_known(after->task))
        return before->task == after->task;
    return figure_known(before->holder.record) && before->holder.record == after->holder.record &&
           strcmp(run_site(comparison->snapshots[BEFORE].run, before->holder.site),
                  run_site(comparison->snapshots[AFTER].run, after->holder.site)) == 0;
}

static char *conclude_on_two_failures(const struct comparison *comparison)
{
    const struct verdict *const after = &comparison->verdicts[AFTER];
    const struct label task =
        figure_known(after->task) ? label_of(" (%" PRId64 ")", after->task) : label_of("%s", "");
    if (comparison->same_task && comparison->larger_ring)
        return memory_format(
            "It failed at the same task%s despite a larger ring. %s", task.text,
            after->resize == RESIZE_YES
                ? "The same scope still holds more than fits: split it, or size the ring for all "
                  "of it."
                : "Size is not the cause: stop enlarging rings, and look at that task.");
    if (comparison->same_task)
        return memory_format("It failed at the same task%s.", task.text);

    const int64_t before_records = comparison->snapshots[BEFORE].totals.records;
    const int64_t after_records = comparison->snapshots[AFTER].totals.records;
    if (before_records == after_records || before_records == 0 || after_records == 0)
        return memory_copy_text("It still fails.");
    return memory_format("It still fails, %s: after %s records instead of %s.",
                         after_records > before_records ? "further on" : "and earlier",
                         format_exact(after_records).text, format_exact(before_records).text);
}

static char *conclude(const struct comparison *comparison)
{
    const struct verdict *const before = &comparison->verdicts[BEFORE];
    const struct verdict *const after = &comparison->verdicts[AFTER];
    if (has_failed(before) && has_failed(after))
        return conclude_on_two_failures(comparison);
    if (has_failed(before) && after->kind == VERDICT_FINISHED)
        return memory_copy_text("It failed before, and finishes now.");
    if (before->kind == after->kind)
        return memory_format("Both runs are %s.", verdict_kind_key(after->kind));
    return memory_format("It was %s, and now is %s.", verdict_kind_key(before->kind),
                         verdict_kind_key(after->kind));
}

struct comparison *comparison_new(const struct run *before, const struct run *after)
{
    struct comparison *const comparison = memory_new(1, sizeof *comparison);
    for (int side = 0; side < SIDES; side++) {
        snapshot_latest(&comparison->snapshots[side], side == BEFORE ? before : after);
        verdict_of(&comparison->verdicts[side], &comparison->snapshots[side]);
    }
    compare_pools(comparison);
    compare_sites(comparison);
    comparison->same_task = at_same_task(comparison);
    comparison->larger_ring =
        has_failed(&comparison->verdicts[BEFORE]) && has_larger_ring(comparison);
    comparison->times = timing_changes_of(before->source, after->source);
    comparison->conclusion = conclude(comparison);
    char *const on_times = timing_changes_describe(&comparison->times);
    if (on_times && !has_failed(&comparison->verdicts[BEFORE]) &&
        !has_failed(&comparison->verdicts[AFTER])) {
        char *const on_verdicts = comparison->conclusion;
        comparison->conclusion = memory_format("%s %s", on_verdicts, on_times);
        free(on_verdicts);
    }
    free(on_times);
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    for (int side = 0; side < SIDES; side++)
        verdict_free(&comparison->verdicts[side]);
    ARRAY_FREE(&comparison->pools);
    ARRAY_FREE(&comparison->sites);
    ARRAY_FREE(&comparison->times);
    free(comparison->conclusion);
    free(comparison);
}
