/* What keys do in any view that doesn't take them itself: moving between views, runs and times. */
#pragma once

#include "tui/state/desk.h"
#include "tui/state/scene.h"

void navigate(struct desk *desk, const struct scene *scene, int action);

/* Shows the worst source until the user picks one, and all of them once there are several. */
void navigate_keep_up(struct desk *desk, bool may_change_view);
