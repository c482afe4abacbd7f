/*
 * A grid of cells in memory, and rectangles of it to draw on. Every write is clipped to its
 * canvas, and a part never reaches outside its parent, so nothing can be drawn out of bounds.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/integer.h"
#include "tui/widget/style.h"

struct cell {
    uint32_t glyph; /* 0 in the right half of a wide one */
    enum style style;
};

struct grid {
    struct cell *cells; /* row by row */
    int width;
    int height;
    bool ascii;
};

struct canvas {
    struct grid *grid;
    int left;
    int top;
    int width; /* either may be 0 */
    int height;
};

enum align {
    ALIGN_LEFT,
    ALIGN_RIGHT,
    ALIGN_CENTER,
    ALIGN_END, /* left, but too long a text loses its start: for paths and sites */
};

/* Sizes the grid, blanks it and returns all of it. A zeroed grid is an empty one. */
struct canvas grid_reset(struct grid *grid, int width, int height);
void grid_free(struct grid *grid);

struct canvas canvas_part(struct canvas canvas, int x, int y, int width, int height);
struct canvas canvas_row(struct canvas canvas, int y);
struct canvas canvas_inset(struct canvas canvas, int columns, int rows); /* on each side */

/* Each cuts a strip off `canvas`, as much as there is, and returns it. */
struct canvas canvas_take_top(struct canvas *canvas, int rows);
struct canvas canvas_take_bottom(struct canvas *canvas, int rows);
struct canvas canvas_take_left(struct canvas *canvas, int columns);
struct canvas canvas_take_right(struct canvas *canvas, int columns);

void canvas_put(struct canvas canvas, int x, int y, enum style style, uint32_t character);
void canvas_fill(struct canvas canvas, enum style style, uint32_t character);
void canvas_restyle(struct canvas canvas, enum style style);
bool canvas_is_blank(struct canvas canvas, int x, int y);

/* Text is UTF-8. What doesn't fit ends in an ellipsis. Both return the column after it. */
int canvas_text(struct canvas canvas, int x, int y, enum style style, const char *text);
int canvas_print(struct canvas canvas, int x, int y, enum style style, const char *format, ...)
    PRINTF_LIKE(5);

/* On the canvas's first row. */
void canvas_align(struct canvas canvas, enum align align, enum style style, const char *text);

int canvas_measure(struct canvas canvas, const char *text); /* in columns */
