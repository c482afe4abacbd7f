/*
 * A run's past, at a few bytes a record. Records lie in delta-coded blocks; each block has a
 * checkpoint of the totals and the extent of every series, and groups of blocks have extents too.
 * So a seek decodes one block, and a range query at most two. Under memory pressure the oldest
 * blocks lose their records and then merge, but keep their extents: no peak is lost.
 */
#pragma once

#include <stddef.h>

#include "model/run/run_totals.h"
#include "model/run/series.h"

struct run;
struct history;

/* Columns of `width` records each, cut off at record `end`. Powers of two are the quickest. */
struct window {
    int64_t first;
    int64_t width;
    int64_t end;
    size_t columns;
};

/* Fills extents[s * columns + c] for each series s, in one pass. */
void history_columns(const struct run *run, struct window window, const struct series *series,
                     size_t series_count, struct extent *extents);

/* Over records [first, end). */
struct extent history_extent(const struct run *run, struct series series, int64_t first,
                             int64_t end);

/* Where the maximum of [first, end) is first reached. False if there is none, or it was folded. */
bool history_find_peak(const struct run *run, struct series series, int64_t first, int64_t end,
                       struct mark *peak);

/* Records before this one have been folded: only their extents remain. */
int64_t history_first_record(const struct run *run);

/* The totals after `count` records. False if they were folded. */
bool history_totals(const struct run *run, int64_t count, struct run_totals *totals);

/*
 * Visits the unfolded records of [first, end), with the totals after each, until `visit` returns
 * false.
 */
typedef bool history_visitor(void *context, const struct run_totals *totals,
                             const struct sample *sample);
void history_walk(const struct run *run, int64_t first, int64_t end, history_visitor *visit,
                  void *context);

/* The rest is for the run that owns the history. */
struct history *history_new(void);
void history_free(struct history *history);

/* Call with the totals before the record, then with what the record made of it. */
void history_add_record(struct history *history, const struct run_totals *before,
                        const struct record *record);
void history_add_sample(struct history *history, const struct run_totals *after,
                        const struct sample *sample);
void history_seal(struct history *history);
size_t history_bytes(const struct history *history);

/* How many times it can fold. Each fold drops the oldest records and keeps their extents. */
size_t history_foldable(const struct history *history);
int64_t history_next_fold_end(const struct history *history);
void history_fold(struct history *history);
