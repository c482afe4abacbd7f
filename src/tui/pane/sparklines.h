/* The pools' sparklines on the main screen: their common axis, their scale, and their keys. */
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
    int64_t now; /* where an axis of time ends */
};

/* One for each of the pools, `width` cells wide. */
struct sparklines sparklines_measure(struct ui_state *ui, const struct frame_data *frame,
                                     const struct pools *pools, int width);

/* The peak that stands beside a sparkline: of all that it shows, and of the run. */
int64_t sparkline_peak(const struct sparklines *sparklines, int index, const struct gauge *gauge);

/* Whether the pool fills and drains within most columns. */
bool sparkline_swings(const struct sparklines *sparklines, int index);

/* As tall as the canvas. */
void sparkline_draw(const struct sparklines *sparklines, int index, const struct gauge *gauge,
                    struct canvas canvas);

struct label sparklines_describe_axis(const struct sparklines *sparklines); /* "last 60 s" */

/* Takes the keys for zoom, scale and axis. */
bool sparklines_act(struct ui_state *ui, const struct frame_data *frame, int action);
