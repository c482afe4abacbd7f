/*
 * A stretch of a run, cut into columns for a graph. The columns stay where they are as the run
 * grows or the cursor moves, so a frame measures, and a terminal is sent, only what is new.
 */
#pragma once

#include "model/run/run.h"

/* A zeroed one shows the whole run. */
struct chart_columns {
    int64_t zoom; /* records in a column; 0 to fit the run */
    int64_t fit;  /* what that would be */
    int cells;    /* on the screen: the columns are stretched to fill them */
    struct window window;

    /* What was measured. It is reused while the run, the window and the series stay the same. */
    uint64_t identity;
    ARRAY(struct extent) extents; /* as history_columns() gives them */
};

/* Lays `width` cells over the run, with record `cursor` in view. */
void chart_columns_place(struct chart_columns *chart, const struct run *run, int64_t cursor,
                         int width);

/* Fills in the extents of records before `end`. */
void chart_columns_measure(struct chart_columns *chart, const struct run *run, int64_t end,
                           const struct series *series, size_t series_count);

/* Of the column that a cell shows; unknown for one outside the chart. */
struct extent chart_columns_extent(const struct chart_columns *chart, size_t series, int cell);

int64_t chart_columns_highest(const struct chart_columns *chart, size_t series);

/* The middle cell of a record's column, or -1 if that is not in view. */
int chart_columns_cell_of(const struct chart_columns *chart, int64_t record);

/* In (1) or out (-1), by a factor of two, around `cursor`. */
void chart_columns_zoom(struct chart_columns *chart, int direction, int64_t cursor);
void chart_columns_free(struct chart_columns *chart);
