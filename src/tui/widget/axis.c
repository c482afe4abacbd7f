#include "tui/widget/axis.h"

#include <math.h>

double axis_step(double span, int parts)
{
    const double least = span / int_max(parts, 1);
    if (!(least > 0) || isinf(least))
        return 1;
    const double power = pow(10, floor(log10(least)));
    const double digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

double axis_step_binary(double span, int parts)
{
    const double least = span / int_max(parts, 1);
    return least > 1 ? exp2(ceil(log2(least))) : 1;
}

void axis_draw_left(struct canvas canvas)
{
    canvas_fill(canvas_take_right(&canvas, 1), STYLE_DIM, U'│');
}

void axis_tick_left(struct canvas canvas, int y, const char *label)
{
    struct canvas row = canvas_row(canvas, y);
    canvas_fill(canvas_take_right(&row, 1), STYLE_DIM, U'┤');
    canvas_fill(row, STYLE_PLAIN, ' ');
    canvas_align(row, ALIGN_RIGHT, STYLE_DIM, label);
}

void axis_draw_bottom(struct canvas canvas)
{
    canvas_fill(canvas_row(canvas, 0), STYLE_DIM, U'─');
}

void axis_tick_bottom(struct canvas canvas, int x, const char *label)
{
    const int width = canvas_measure(canvas, label);
    const int start = int_clamp(x - width / 2, 0, canvas.width - width);
    if (x < 0 || x >= canvas.width)
        return;
    canvas_put(canvas, x, 0, STYLE_DIM, U'┬');
    for (int column = int_max(start - 1, 0); column < start + width; column++) {
        if (!canvas_is_blank(canvas, column, 1))
            return;
    }
    canvas_text(canvas, start, 1, STYLE_DIM, label);
}
