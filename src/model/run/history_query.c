/* Seeking in a history, and asking it for extents. */
#include "model/run/history.h"
#include "model/run/history_store.h"
#include "model/run/packing.h"
#include "model/run/run.h"

/* Replays one block. It is kept from column to column, so that no block is decoded twice. */
struct cursor {
    const struct run *run;
    const struct block *block;
    struct unpacker in;
    struct run_totals totals;
    struct sample sample;
};

static void cursor_step(struct cursor *cursor)
{
    struct record record;
    unpack_record(&cursor->in, &cursor->totals, &record);
    run_totals_add(&cursor->totals, &record, &cursor->run->capacities, cursor->run->settings,
                   &cursor->sample);
}

/* Leaves the totals as they were after `count` records. */
static void cursor_seek(struct cursor *cursor, const struct group *group, const struct block *block,
                        int64_t count)
{
    if (cursor->block != block || cursor->totals.records > count) {
        struct unpacker base = unpacker_of(&group->checkpoint);
        cursor->block = block;
        cursor->in = unpacker_of(&block->packed);
        run_totals_init(&cursor->totals);
        unpack_totals(&base, &cursor->totals);
        unpack_totals(&cursor->in, &cursor->totals);
    }
    while (cursor->totals.records < count)
        cursor_step(cursor);
}

static int64_t cursor_value(const struct cursor *cursor, struct series series)
{
    if (series.metric == METRIC_LEVEL)
        return totals_pool(&cursor->totals, series.pool)->level;
    const bool sampled =
        series.pool.ring == NO_RING || series.pool.ring == cursor->totals.last.ring;
    return sampled ? cursor->sample.values[series.pool.resource][series.metric] : UNKNOWN;
}

static const struct group *find_group(const struct history *history, int64_t record)
{
    size_t low = 0;
    for (size_t high = history->groups.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(history->groups.items[middle].summary.first <= record ? &low : &high) = middle;
    }
    return &history->groups.items[low];
}

static const struct block *find_block(const struct group *group, int64_t record)
{
    if (group->blocks.count == 0)
        return NULL;
    return &group->blocks.items[record / BLOCK_RECORDS - group->summary.first / BLOCK_RECORDS];
}

/*
 * The widest summary that stands for the records from `first` on. One that reaches outside the
 * range serves only if its records are gone: a peak then shows too wide, but never too low.
 */
static const struct summary *find_summary(const struct group *group, int64_t first, int64_t end)
{
    const struct block *const block = find_block(group, first);
    const struct summary *const whole = &group->summary;
    if (!block || (whole->first == first && whole->end > first && whole->end <= end))
        return whole;
    const bool inside = block->summary.first == first && block->summary.end <= end;
    return inside || !block->packed.bytes ? &block->summary : NULL;
}

static void measure(struct cursor *cursor, int64_t first, int64_t end, const struct series *series,
                    size_t count, struct extent *extents, size_t stride)
{
    while (first < end) {
        const struct group *const group = find_group(cursor->run->history, first);
        const struct summary *const summary = find_summary(group, first, end);
        if (summary) {
            for (size_t s = 0; s < count; s++)
                extent_merge(&extents[s * stride], summary_extent(summary, series[s]));
            first = summary->end;
            continue;
        }
        const struct block *const block = find_block(group, first);
        cursor_seek(cursor, group, block, first);
        for (const int64_t stop = figure_min(end, block->summary.end); first < stop; first++) {
            cursor_step(cursor);
            for (size_t s = 0; s < count; s++)
                extent_include(&extents[s * stride], cursor_value(cursor, series[s]));
        }
    }
}

static int64_t records_kept(const struct run *run)
{
    return run->history ? run->records : 0;
}

void history_columns(const struct run *run, struct window window, const struct series *series,
                     size_t series_count, struct extent *extents)
{
    for (size_t i = 0; i < series_count * window.columns; i++)
        extents[i] = NO_EXTENT;

    struct cursor cursor = {.run = run};
    const int64_t end = figure_min(window.end, records_kept(run));
    int64_t first = window.first;
    for (size_t column = 0; column < window.columns && first < end; column++) {
        const int64_t next = first + figure_min(window.width, end - first);
        measure(&cursor, figure_max(first, 0), next, series, series_count, extents + column,
                window.columns);
        first = next;
    }
}

struct extent history_extent(const struct run *run, struct series series, int64_t first,
                             int64_t end)
{
    struct extent extent;
    history_columns(run, (struct window){first, end - first, end, 1}, &series, 1, &extent);
    return extent;
}

bool history_find_peak(const struct run *run, struct series series, int64_t first, int64_t end,
                       struct mark *peak)
{
    const int64_t highest = history_extent(run, series, first, end).max;
    struct cursor cursor = {.run = run};
    end = figure_known(highest) ? figure_min(end, records_kept(run)) : 0;
    for (first = figure_max(first, 0); first < end;) {
        const struct group *const group = find_group(run->history, first);
        const struct summary *const summary = find_summary(group, first, end);
        if (summary && summary_extent(summary, series).max < highest) {
            first = summary->end;
            continue;
        }
        const struct block *const block = find_block(group, first);
        if (!block || !block->packed.bytes)
            return false;
        if (summary_extent(&block->summary, series).max < highest) {
            first = block->summary.end;
            continue;
        }
        cursor_seek(&cursor, group, block, ++first);
        if (cursor_value(&cursor, series) == highest) {
            *peak = (struct mark){highest, first - 1, cursor.totals.last.site};
            return true;
        }
    }
    return false;
}

int64_t history_first_record(const struct run *run)
{
    const struct history *const history = run->history;
    if (!history || history->first_with_records == history->groups.count)
        return run->records;
    return history->groups.items[history->first_with_records].summary.first;
}

bool history_totals(const struct run *run, int64_t count, struct run_totals *totals)
{
    if (count == run->records) {
        if (run_current_totals(run, totals) != totals)
            *totals = *run->totals;
        return true;
    }
    if (count < history_first_record(run) || count > run->records)
        return false;
    struct cursor cursor = {.run = run};
    const struct group *const group = find_group(run->history, count);
    cursor_seek(&cursor, group, find_block(group, count), count);
    *totals = cursor.totals;
    return true;
}

void history_walk(const struct run *run, int64_t first, int64_t end, history_visitor *visit,
                  void *context)
{
    struct cursor cursor = {.run = run};
    end = figure_min(end, records_kept(run));
    for (first = figure_max(first, history_first_record(run)); first < end;) {
        const struct group *const group = find_group(run->history, first);
        const struct block *const block = find_block(group, first);
        cursor_seek(&cursor, group, block, first);
        for (const int64_t stop = figure_min(end, block->summary.end); first < stop; first++) {
            cursor_step(&cursor);
            if (!visit(context, &cursor.totals, &cursor.sample))
                return;
        }
    }
}
