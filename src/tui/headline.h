/* The top of every view: what is being shown, the verdict, and what limits it. */
#pragma once

#include "tui/state/desk.h"
#include "tui/state/scene.h"

void headline_draw_title(const struct desk *desk, const struct scene *scene, struct canvas row);

/* Takes its rows off the top of `canvas`: as many for any verdict, so that the view stays put. */
void headline_draw_verdict(const struct desk *desk, const struct scene *scene,
                           struct canvas *canvas);

/* In place of a view, while there is no run to show: why not, and what to do about it. */
void headline_draw_wait(const struct desk *desk, const struct scene *scene, struct canvas canvas);
