/* The first row of every view: which job, source and run is shown, and where the playhead is. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

void title_row_draw(const struct ui_state *ui, const struct frame_data *frame, struct canvas row);
