/*
 * A stretch of time on one source, cut into columns for a graph. A column covers every run that
 * went on in it, with both its records and its direct readings.
 */
#pragma once

#include "model/run/run.h"

struct clock_columns {
    int64_t refresh; /* the time between frames; may be 0 */
    int zoom;        /* how many times the usual span is halved, or doubled if negative */
    int64_t step;    /* nanoseconds in a column */
    int64_t first;   /* the leftmost column, counted from time 0 */
    int count;
    int cells; /* that each column takes */

    /* What was measured, so that a frame measures only its newest columns. */
    uint64_t identity;
    int64_t measured_first;
    int64_t settled; /* the columns before this one can't change any more */
    size_t series_count;
    ARRAY(struct extent) extents; /* column by column */
};

/* Fills `width` cells with about a minute before `now`, or with less if `began` is later. */
void clock_columns_roll(struct clock_columns *chart, int64_t began, int64_t now, int width);

/* Fills them with a fixed stretch. */
void clock_columns_span(struct clock_columns *chart, int64_t began, int64_t ended, int width);

/* Fills in the levels up to `now`. */
void clock_columns_measure(struct clock_columns *chart, const struct source *source, int64_t now,
                           const struct series *series, size_t series_count);

/* Unknown if no run went on then. */
struct extent clock_columns_extent(const struct clock_columns *chart, size_t series, int cell);

/* The last cell of the column that holds `time`. */
int clock_columns_cell_of(const struct clock_columns *chart, int64_t time);

void clock_columns_free(struct clock_columns *chart);
