/* One series with axes, its capacity and its peak. Each column shows its highest value. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

struct plot {
    const struct frame_data *frame;
    struct chart_columns *chart;
    struct series series;
    struct gauge gauge; /* over all that is plotted */
    int64_t end;
    bool to_data; /* else it is scaled to the capacity */
    bool has_cursor;
};

/* Of the run up to `until`, with a cursor on the playhead if that is `scene->latest`. */
struct plot plot_prepare(const struct frame_data *frame, const struct snapshot *until,
                         struct series series, struct chart_columns *chart, enum scale scale);
void plot_draw(const struct plot *plot, struct canvas canvas);
