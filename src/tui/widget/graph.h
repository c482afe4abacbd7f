/* Amounts as shapes. A share runs from 0 to 1; a negative one is unknown and draws nothing. */
#pragma once

#include "tui/widget/canvas.h"

/* A bar across the first row, with a tick at the share `mark` if that lies beyond it. */
void graph_bar(struct canvas canvas, double share, double mark, enum style style);

/*
 * One column of a sparkline, as tall as the canvas. Zero is a dim floor, anything more shows,
 * and only a full share reaches the top.
 */
void graph_column(struct canvas canvas, int x, double share, enum style style);

/*
 * The same for a level that ranged from `low` to `high` within the column. If it swung widely, it
 * is dotted: the left half goes up to `high` and the right half to `low`, like one tooth of a saw.
 */
void graph_range(struct canvas canvas, int x, double low, double high, enum style style);

/* The highest share at which a column leaves a gap above it. */
double graph_share_below_top(struct canvas canvas);

/* The row, from the top, in which a column of this share ends. */
int graph_row_of(struct canvas canvas, double share);
