/* One series with axes, its capacity and its peak. Each column shows its highest value. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

struct plot {
    const struct frame_data *frame;
    struct chart_columns *chart;
    struct series series;
    struct gauge gauge; /* over all that is plotted */
    bool to_data;       /* else it is scaled to the capacity */
};

/* Of the whole run, with a cursor on the playhead. */
struct plot plot_prepare(const struct frame_data *frame, struct series series,
                         struct chart_columns *chart, enum scale scale);
void plot_draw(const struct plot *plot, struct canvas canvas);
