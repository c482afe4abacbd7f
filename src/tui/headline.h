/* Under the title row of every view: the verdict, the first step, and what limits the view. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

/* Takes its rows off the top of `canvas`: enough for the cause and the whole first step. */
void headline_draw_verdict(const struct ui_state *ui, const struct frame_data *frame,
                           struct canvas *canvas);

/*
 * In place of a view, while there is no run to show: why not, and what to do about it. It takes
 * all of `canvas`, unless there is a process whose panes can be drawn below.
 */
void headline_draw_wait(const struct ui_state *ui, const struct frame_data *frame,
                        struct canvas *canvas);
