/* Draws one pool of the rings pane, or a whole ring on one row. */
#pragma once

#include "tui/pane/sparklines.h"
#include "tui/widget/table.h"

enum gauge_column {
    GAUGE_NAME,
    GAUGE_AMOUNT,
    GAUGE_BAR,
    GAUGE_PERCENT,
    GAUGE_PEAK,
    GAUGE_SPARKLINE,
    GAUGE_COLUMN_COUNT
};

/* It points into itself, so it stays where gauge_rows_prepare() filled it in. */
struct gauge_rows {
    const struct frame_data *frame;
    const struct pools *pools;
    bool racing; /* records pass faster than frames, so what differs with each is left out */

    /*
     * While records or runs race by, the level at the instant of a frame is a matter of chance.
     * Each row then has the highest of its sparkline's last two columns.
     */
    bool shows_highs;
    struct column columns[GAUGE_COLUMN_COUNT];
    struct table_layout layout;
    struct sparklines sparklines;
};

void gauge_rows_prepare(struct gauge_rows *rows, struct ui_state *ui,
                        const struct frame_data *frame, const struct pools *pools, int width);

/* Rows beyond the first go to a taller sparkline, and to notes under the figures. */
void gauge_rows_draw_pool(const struct gauge_rows *rows, int index, struct canvas canvas);

/* The `count` pools from `first` on, which are those of one ring. */
void gauge_rows_draw_ring(const struct gauge_rows *rows, int first, int count, struct canvas row);
