/* The open scopes on one row, outermost first. */
#pragma once

#include "model/run/snapshot.h"
#include "tui/widget/canvas.h"

/*
 * In short, a site in the same file as the one before is only its line. A path that is too long
 * is shortened so, and then loses its start, since the innermost scopes matter most.
 */
void open_path_draw(const struct snapshot *now, bool in_short, struct canvas row);
