/* How long a source's runs took, as a graph, for the Runs view and the main screen. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/widget/canvas.h"

/*
 * A column is as high as the longest of its runs, and the run under way is the last one. `clipped`
 * cuts the top at a few times the median. With three rows or more, the last has run numbers.
 */
void run_chart_draw(const struct frame_data *frame, bool clipped, struct canvas canvas);
