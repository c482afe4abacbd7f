/* Building a history, and folding it. */
#include "model/run/history.h"
#include "model/run/history_store.h"
#include "model/run/packing.h"

/* Only this much of each stage of folding is kept, so that memory is left for recent records. */
enum {
    GROUPS_WITH_BLOCKS_ONLY = 16,
    GROUPS_WITH_EXTENTS_ONLY = 256
};

struct history *history_new(void)
{
    return memory_new(1, sizeof(struct history));
}

static size_t block_bytes(const struct block *block)
{
    return sizeof *block + block->packed.room + ARRAY_BYTES(&block->summary.extents);
}

static void drop_records(struct history *history, struct group *group)
{
    ARRAY_EACH (block, &group->blocks) {
        history->bytes -= block->packed.room;
        buffer_free(&block->packed);
    }
    history->bytes -= group->checkpoint.room;
    buffer_free(&group->checkpoint);
}

static void drop_blocks(struct history *history, struct group *group)
{
    ARRAY_EACH (block, &group->blocks) {
        history->bytes -= block_bytes(block);
        ARRAY_FREE(&block->summary.extents);
    }
    ARRAY_FREE(&group->blocks);
}

void history_free(struct history *history)
{
    if (!history)
        return;
    ARRAY_EACH (group, &history->groups) {
        drop_records(history, group);
        drop_blocks(history, group);
        ARRAY_FREE(&group->summary.extents);
    }
    ARRAY_FREE(&history->groups);
    free(history->group_start);
    free(history);
}

static void widen(struct summary *summary, size_t series_count)
{
    ARRAY_RESERVE(&summary->extents, series_count);
    while (summary->extents.count < series_count)
        summary->extents.items[summary->extents.count++] = NO_EXTENT;
}

static void absorb(struct summary *summary, const struct summary *next)
{
    widen(summary, next->extents.count);
    for (size_t i = 0; i < next->extents.count; i++)
        extent_merge(&summary->extents.items[i], next->extents.items[i]);
    summary->end = next->end;
}

static void close_block(struct history *history)
{
    if (!history->block_open)
        return;
    struct group *const group = &ARRAY_LAST(&history->groups);
    struct block *const block = &ARRAY_LAST(&group->blocks);
    block->packed.room = block->packed.length + 1;
    block->packed.bytes = memory_resize(block->packed.bytes, block->packed.room, 1);
    absorb(&group->summary, &block->summary);
    history->bytes += block_bytes(block);
    history->block_open = false;
}

static void open_group(struct history *history, const struct run_totals *before)
{
    if (!history->group_start)
        history->group_start = memory_new(1, sizeof *history->group_start);
    struct group group = {.summary = {.first = before->records, .end = before->records}};
    run_totals_init(history->group_start);
    pack_totals(&group.checkpoint, history->group_start, before);
    *history->group_start = *before;
    history->bytes += group.checkpoint.room;
    ARRAY_PUSH(&history->groups, group);
}

static void open_block(struct history *history, const struct run_totals *before)
{
    if (!history->group_start || ARRAY_LAST(&history->groups).blocks.count == GROUP_BLOCKS)
        open_group(history, before);
    struct block block = {.summary = {.first = before->records, .end = before->records}};
    pack_totals(&block.packed, history->group_start, before);
    ARRAY_PUSH(&ARRAY_LAST(&history->groups).blocks, block);
    history->block_open = true;
}

static struct block *last_block(const struct history *history)
{
    return &ARRAY_LAST(&ARRAY_LAST(&history->groups).blocks);
}

void history_add_record(struct history *history, const struct run_totals *before,
                        const struct record *record)
{
    if (!history->block_open)
        open_block(history, before);
    pack_record(&last_block(history)->packed, before, record);
}

void history_add_sample(struct history *history, const struct run_totals *after,
                        const struct sample *sample)
{
    struct summary *const summary = &last_block(history)->summary;
    const size_t pools = (size_t)pool_count(after->ring_count);
    widen(summary, pools * METRIC_COUNT);
    if (summary->end++ == summary->first)
        for (size_t pool = 0; pool < pools; pool++)
            extent_include(&summary->extents.items[pool * METRIC_COUNT], after->pools[pool].level);

    const int metrics = sample->closed ? METRIC_COUNT : 1;
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const struct series level = {{resource, after->last.ring}, METRIC_LEVEL};
        struct extent *const extents = &summary->extents.items[series_index(level)];
        for (int metric = 0; metric < metrics; metric++)
            extent_include(&extents[metric], sample->values[resource][metric]);
    }
    if (summary->end % BLOCK_RECORDS == 0)
        close_block(history);
}

void history_seal(struct history *history)
{
    close_block(history);
    free(history->group_start);
    history->group_start = NULL;
}

size_t history_bytes(const struct history *history)
{
    if (history->groups.count == 0)
        return sizeof *history;
    const size_t group_extents = ARRAY_BYTES(&ARRAY_LAST(&history->groups).summary.extents);
    return history->bytes + ARRAY_BYTES(&history->groups) + history->groups.count * group_extents +
           (history->group_start ? sizeof *history->group_start : 0);
}

/* The narrowest neighbours merge, which keeps the buckets about even. */
static void merge_two_groups(struct history *history)
{
    struct group *const groups = history->groups.items;
    size_t best = 0;
    for (size_t i = 1; i + 1 < history->first_with_blocks; i++)
        if (groups[i + 1].summary.end - groups[i].summary.first <
            groups[best + 1].summary.end - groups[best].summary.first)
            best = i;
    absorb(&groups[best].summary, &groups[best + 1].summary);
    ARRAY_FREE(&groups[best + 1].summary.extents);
    ARRAY_REMOVE(&history->groups, best + 1, 1);
    history->first_with_blocks--;
    history->first_with_records--;
}

size_t history_foldable(const struct history *history)
{
    const size_t growing = history->group_start ? 1 : 0;
    return history->groups.count - growing - history->first_with_records;
}

int64_t history_next_fold_end(const struct history *history)
{
    return history->groups.items[history->first_with_records].summary.end;
}

void history_fold(struct history *history)
{
    drop_records(history, &history->groups.items[history->first_with_records++]);
    if (history->first_with_records - history->first_with_blocks > GROUPS_WITH_BLOCKS_ONLY)
        drop_blocks(history, &history->groups.items[history->first_with_blocks++]);
    if (history->first_with_blocks > GROUPS_WITH_EXTENTS_ONLY)
        merge_two_groups(history);
}
