/* Moving about a timeline: zoom, pan, and the event under the cursor. */
#pragma once

#include "tui/profile/page.h"

/* A time window, laid out over a number of columns. Times are microseconds, as the trace has them.
 */
struct time_scale {
    double from;
    double step; /* of one column */
    int width;
    int cursor; /* a column */
};

/* Pans the window if need be, so that it holds its cursor. */
struct time_scale time_window_fit(struct time_window *window, const struct lanes *timeline,
                                  int width);

/* Where a column begins; `width` gives the end of the last. */
double time_scale_edge(const struct time_scale *scale, int column);

/* Work comes before waiting. NULL if the lane is idle there. */
const struct interval *time_window_event(const struct time_window *window,
                                         const struct time_scale *scale, const struct lane *lane);

/* `lane` is the selected one, or NULL. False for an action that is not about time. */
bool time_window_act(struct time_window *window, const struct lanes *timeline,
                     const struct lane *lane, int width, int action);
