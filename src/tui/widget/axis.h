/* Axes with labels in round units. */
#pragma once

#include "base/format.h"
#include "tui/widget/canvas.h"

/* The smallest of 1, 2 or 5 times a power of ten that cuts `span` into at most `parts`. */
double axis_step(double span, int parts);

/* The same in powers of two, for bytes and ring sizes. At least 1. */
double axis_step_binary(double span, int parts);

/* A line down the canvas's last column; each tick has its label to the left of it. */
void axis_draw_left(struct canvas canvas);
void axis_tick_left(struct canvas canvas, int y, const char *label);

/* A line along the canvas's first row, with labels below. A label with no room is left out. */
void axis_draw_bottom(struct canvas canvas);
void axis_tick_bottom(struct canvas canvas, int x, const char *label);
