/* The shape of a history, shared by the file that builds it and the one that queries it. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "model/run/series.h"

enum {
    BLOCK_RECORDS = 512,
    GROUP_BLOCKS = 32
};

#define NO_EXTENT ((struct extent){UNKNOWN, UNKNOWN})

/* The extent of every series over some records, by series_index(). */
struct summary {
    int64_t first;
    int64_t end;
    ARRAY(struct extent) extents;
};

struct block {
    struct summary summary;
    struct buffer packed; /* a checkpoint against the group's, then records; empty once folded */
};

struct group {
    struct summary summary;     /* for the open group: of its full blocks only */
    struct buffer checkpoint;   /* against empty totals */
    ARRAY(struct block) blocks; /* none once folded a second time */
};

struct history {
    ARRAY(struct group) groups;
    size_t first_with_blocks;
    size_t first_with_records;
    struct run_totals *group_start; /* the last group's checkpoint, unpacked, while it grows */
    bool block_open;
    size_t bytes;
};

static inline size_t series_index(struct series series)
{
    return (size_t)pool_index(series.pool) * METRIC_COUNT + series.metric;
}

static inline void extent_include(struct extent *extent, int64_t value)
{
    /* As an unsigned number, UNKNOWN is the largest, so it never wins a minimum. */
    extent->min = (uint64_t)value < (uint64_t)extent->min ? value : extent->min;
    extent->max = figure_max(extent->max, value);
}

static inline void extent_merge(struct extent *extent, struct extent other)
{
    extent_include(extent, other.min);
    extent_include(extent, other.max);
}

static inline struct extent summary_extent(const struct summary *summary, struct series series)
{
    const size_t index = series_index(series);
    return index < summary->extents.count ? summary->extents.items[index] : NO_EXTENT;
}
