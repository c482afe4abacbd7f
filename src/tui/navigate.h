/* What keys do in any view that doesn't take them itself: moving between views, runs and times. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

void navigate(struct ui_state *ui, const struct frame_data *frame, int action);

/* Call before each frame. Shows the worst source until the user picks one. */
void navigate_keep_up(struct ui_state *ui, bool may_change_view);
