/* A device's cores as a grid: a column for each cluster, and a row for each kind of core. */
#pragma once

#include "model/diagnosis/unfinished.h"
#include "tui/widget/canvas.h"

bool core_grid_has_cores(const struct unfinished *unfinished);

/* Takes a title row and three more off `canvas`, or none if no core's cluster is known. */
void core_grid_draw(const struct unfinished *unfinished, int64_t selected_task,
                    struct canvas *canvas);
