/*
 * A stretch of a run, cut into columns for a graph. The columns stay where they are as the run
 * grows or the cursor moves, so a frame measures, and a terminal is sent, only what is new.
 */
#pragma once

#include "model/run/run.h"

/* A zeroed one shows the whole run. */
struct strip {
    int64_t zoom; /* records in a column; 0 to fit the run */
    int64_t fit;  /* what that would be */
    int cells;    /* on the screen: the columns are stretched to fill them */
    struct window window;

    bool leaves_room;  /* for a live run to grow into, so that it is seldom laid out anew */
    int64_t room;      /* in records */
    uint64_t room_for; /* the run's `order` */

    /* What was measured, for as long as it holds. */
    uint64_t identity;
    ARRAY(struct extent) extents; /* as history_columns() gives them */
};

/* Lays `width` cells over the run, with record `cursor` in view. */
void strip_place(struct strip *strip, const struct run *run, int64_t cursor, int width);

/* Fills in the extents of records before `end`. */
void strip_measure(struct strip *strip, const struct run *run, int64_t end,
                   const struct series *series, size_t series_count);

/* Both at once for a run with no records: its direct readings up to `time`, along that axis. */
void strip_of_readings(struct strip *strip, const struct run *run, int64_t time, int width,
                       const struct series *series, size_t series_count);

/* Of the column that a cell shows; unknown for one outside the strip. */
struct extent strip_extent(const struct strip *strip, size_t series, int cell);

int64_t strip_highest(const struct strip *strip, size_t series);

/* The middle cell of a record's column, or -1 if that is not in view. */
int strip_cell_of(const struct strip *strip, int64_t record);

/* In (1) or out (-1), by a factor of two, around `cursor`. */
void strip_zoom(struct strip *strip, int direction, int64_t cursor);
void strip_free(struct strip *strip);
