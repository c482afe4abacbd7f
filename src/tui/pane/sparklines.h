/* Draws one pool's sparkline on the main screen, and gives the figures that stand beside it. */
#pragma once

#include "tui/pane/sparkline_axes.h"

/* The peak of all that it shows, and of the run. */
int64_t sparkline_peak(const struct sparklines *sparklines, int index, const struct gauge *gauge);

/* The highest level in the last two columns of the clock that have one; or UNKNOWN. */
int64_t sparkline_recent_high(const struct sparklines *sparklines, int index);

/* Whether the pool fills and drains within most columns. */
bool sparkline_swings(const struct sparklines *sparklines, int index);

/* As tall as the canvas. */
void sparkline_draw(const struct sparklines *sparklines, int index, const struct gauge *gauge,
                    struct canvas canvas);
