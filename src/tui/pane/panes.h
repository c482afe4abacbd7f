/* A frame around whichever panes have something to show. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

/* Fills the canvas. The frame has a source. */
void panes_draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas);
