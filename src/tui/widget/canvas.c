#include "tui/widget/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "tui/widget/glyph.h"

enum {
    PRINT_LIMIT = 2048
};

struct canvas grid_reset(struct grid *grid, int width, int height)
{
    const size_t count = (size_t)width * (size_t)height;
    if (!grid->cells || width != grid->width || height != grid->height)
        grid->cells = memory_resize(grid->cells, count + 1, sizeof *grid->cells);
    grid->width = width;
    grid->height = height;
    for (size_t i = 0; i < count; i++)
        grid->cells[i] = (struct cell){' ', STYLE_PLAIN};
    return (struct canvas){grid, 0, 0, width, height};
}

void grid_free(struct grid *grid)
{
    free(grid->cells);
    *grid = (struct grid){.ascii = grid->ascii};
}

struct canvas canvas_part(struct canvas canvas, int x, int y, int width, int height)
{
    const int left = int_clamp(x, 0, canvas.width);
    const int top = int_clamp(y, 0, canvas.height);
    return (struct canvas){canvas.grid, canvas.left + left, canvas.top + top,
                           int_clamp(x + width, left, canvas.width) - left,
                           int_clamp(y + height, top, canvas.height) - top};
}

struct canvas canvas_row(struct canvas canvas, int y)
{
    return canvas_part(canvas, 0, y, canvas.width, 1);
}

struct canvas canvas_inset(struct canvas canvas, int columns, int rows)
{
    return canvas_part(canvas, columns, rows, canvas.width - 2 * columns, canvas.height - 2 * rows);
}

struct canvas canvas_take_top(struct canvas *canvas, int rows)
{
    const struct canvas strip = canvas_part(*canvas, 0, 0, canvas->width, rows);
    canvas->top += strip.height;
    canvas->height -= strip.height;
    return strip;
}

struct canvas canvas_take_bottom(struct canvas *canvas, int rows)
{
    const struct canvas strip = canvas_part(*canvas, 0, canvas->height - rows, canvas->width, rows);
    canvas->height -= strip.height;
    return strip;
}

struct canvas canvas_take_left(struct canvas *canvas, int columns)
{
    const struct canvas strip = canvas_part(*canvas, 0, 0, columns, canvas->height);
    canvas->left += strip.width;
    canvas->width -= strip.width;
    return strip;
}

struct canvas canvas_take_right(struct canvas *canvas, int columns)
{
    const struct canvas strip =
        canvas_part(*canvas, canvas->width - columns, 0, columns, canvas->height);
    canvas->width -= strip.width;
    return strip;
}

static bool holds(struct canvas canvas, int x, int y, int columns)
{
    return x >= 0 && x + columns <= canvas.width && y >= 0 && y < canvas.height;
}

static struct cell *cell_at(struct canvas canvas, int x, int y)
{
    return &canvas.grid->cells[(canvas.top + y) * canvas.grid->width + canvas.left + x];
}

static void put_glyph(struct canvas canvas, int x, int y, struct cell new_cell, int columns)
{
    if (columns == 0 || !holds(canvas, x, y, columns))
        return;
    struct cell *const cell = cell_at(canvas, x, y);

    /* Half of a wide glyph can't stay on its own. */
    if (cell->glyph == 0)
        cell[-1].glyph = ' ';
    if (canvas.left + x + columns < canvas.grid->width && cell[columns].glyph == 0)
        cell[columns].glyph = ' ';

    cell[0] = new_cell;
    if (columns == 2)
        cell[1] = (struct cell){0, new_cell.style};
}

void canvas_put(struct canvas canvas, int x, int y, enum style style, uint32_t character)
{
    const uint32_t glyph = glyph_for(character, canvas.grid->ascii);
    put_glyph(canvas, x, y, (struct cell){glyph, style}, glyph_width(glyph));
}

void canvas_fill(struct canvas canvas, enum style style, uint32_t character)
{
    const struct cell cell = {glyph_for(character, canvas.grid->ascii), style};
    const int columns = glyph_width(cell.glyph);
    for (int y = 0; y < canvas.height; y++) {
        for (int x = 0; x < canvas.width; x++)
            put_glyph(canvas, x, y, cell, columns);
    }
}

void canvas_restyle(struct canvas canvas, enum style style)
{
    for (int y = 0; y < canvas.height; y++) {
        for (int x = 0; x < canvas.width; x++)
            cell_at(canvas, x, y)->style = style;
    }
}

bool canvas_is_blank(struct canvas canvas, int x, int y)
{
    return holds(canvas, x, y, 1) && cell_at(canvas, x, y)->glyph == ' ';
}

static uint32_t next_glyph(struct canvas canvas, const char **text)
{
    uint32_t character = 0;
    *text += text_decode(*text, strnlen(*text, 4), &character);
    return glyph_for(character, canvas.grid->ascii);
}

int canvas_measure(struct canvas canvas, const char *text)
{
    int columns = 0;
    while (*text)
        columns += glyph_width(next_glyph(canvas, &text));
    return columns;
}

int canvas_text(struct canvas canvas, int x, int y, enum style style, const char *text)
{
    const int start = x;
    while (*text) {
        const uint32_t glyph = next_glyph(canvas, &text);
        const int columns = glyph_width(glyph);
        if (x + columns > canvas.width) {
            if (start < canvas.width)
                canvas_put(canvas, canvas.width - 1, y, style, U'…');
            return int_max(x, canvas.width);
        }
        put_glyph(canvas, x, y, (struct cell){glyph, style}, columns);
        x += columns;
    }
    return x;
}

int canvas_print(struct canvas canvas, int x, int y, enum style style, const char *format, ...)
{
    char text[PRINT_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return canvas_text(canvas, x, y, style, text);
}

void canvas_align(struct canvas canvas, enum align align, enum style style, const char *text)
{
    int spare = canvas.width - canvas_measure(canvas, text);
    int x = 0;
    if (align == ALIGN_END && spare < 0) {
        canvas_put(canvas, x++, 0, style, U'…');
        while (spare < 1 && *text)
            spare += glyph_width(next_glyph(canvas, &text));
    } else if (align == ALIGN_RIGHT || align == ALIGN_CENTER) {
        x = int_max(0, align == ALIGN_RIGHT ? spare : spare / 2);
    }
    canvas_text(canvas, x, 0, style, text);
}
