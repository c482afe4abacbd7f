/*
 * What the main screen's sparklines span, and the levels in each of their cells.
 *
 * A brief run is a sliver of one column of the clock, so its shape is lost there. While runs are
 * brief, the left half of each sparkline therefore spans one recent run, and the right half rolls.
 */
#pragma once

#include "tui/view/pools.h"

enum sparkline_axis {
    AXIS_RECORDS,  /* the records of one run */
    AXIS_READINGS, /* the time of one run, which has direct readings and no records */
    AXIS_CLOCK,    /* the last minute or so, across runs */
};

struct sparklines {
    const struct frame_data *frame;
    const struct view_state *state;
    enum sparkline_axis axis;
    int width;
    int64_t now;                /* where an axis of time ends */
    const struct run *recent;   /* the run in the left half, or NULL */
    int first;                  /* the cell at which `axis` starts: 0, unless there is such a run */
    bool has_shape[POOL_LIMIT]; /* for each pool: a taller graph would show more */
};

/* One for each of the pools, `width` cells wide. */
struct sparklines sparklines_measure(struct ui_state *ui, const struct frame_data *frame,
                                     const struct pools *pools, int width);

struct extent sparkline_extent(const struct sparklines *sparklines, int index, int cell);

/* The cell that shows the present moment. */
int sparklines_last_cell(const struct sparklines *sparklines);

/* Whether a pool has just this level in every cell that has one. */
bool sparkline_is_constant(const struct sparklines *sparklines, int index, int64_t level);

/* Says what they span, on the end of a rule that lies above them, and takes that room. */
void sparklines_draw_spans(const struct sparklines *sparklines, struct canvas *rule);

/* Takes the keys for zoom, scale and axis. */
bool sparklines_act(struct ui_state *ui, const struct frame_data *frame, int action);
