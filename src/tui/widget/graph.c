#include "tui/widget/graph.h"

#include <math.h>

enum {
    EIGHTHS = 8
};

/* Rounded, but never so that a little looks like none or nearly all like all. */
static int steps_of(double share, int steps)
{
    if (!(share > 0))
        return 0;
    return share >= 1 ? steps : int_clamp((int)lround(share * steps), 1, steps - 1);
}

void graph_bar(struct canvas canvas, double share, double mark, enum style style)
{
    if (!(share >= 0))
        return;
    const int filled = steps_of(share, canvas.width * EIGHTHS);
    for (int x = 0; x < canvas.width; x++) {
        const int part = int_min(filled - x * EIGHTHS, EIGHTHS);
        if (part > 0)
            canvas_put(canvas, x, 0, style, U'█' + (uint32_t)(EIGHTHS - part));
        else
            canvas_put(canvas, x, 0, style, U'·');
    }
    const int tick = (steps_of(mark, canvas.width * EIGHTHS) - 1) / EIGHTHS;
    if (tick > 0 && tick * EIGHTHS >= filled)
        canvas_put(canvas, tick, 0, style, U'│');
}

void graph_column(struct canvas canvas, int x, double share, enum style style)
{
    if (!(share >= 0))
        return;
    int left = steps_of(share, canvas.height * EIGHTHS);
    if (left == 0)
        canvas_put(canvas, x, canvas.height - 1, STYLE_DIM, U'▁');
    for (int y = canvas.height - 1; left > 0; y--, left -= EIGHTHS)
        canvas_put(canvas, x, y, style, U'▁' + (uint32_t)int_min(left, EIGHTHS) - 1);
}

/* A Braille cell whose left and right halves are filled to so many eighths. */
static uint32_t dots_for(int left, int right)
{
    static const uint32_t LEFT[] = {0, 0x40, 0x44, 0x46, 0x47};
    static const uint32_t RIGHT[] = {0, 0x80, 0xa0, 0xb0, 0xb8};
    return U'⠀' + LEFT[(int_clamp(left, 0, EIGHTHS) + 1) / 2] +
           RIGHT[(int_clamp(right, 0, EIGHTHS) + 1) / 2];
}

void graph_range(struct canvas canvas, int x, double low, double high, enum style style)
{
    const int bottom = steps_of(low, canvas.height * EIGHTHS);
    const int top = steps_of(high, canvas.height * EIGHTHS);
    const int swing = top - bottom;
    if (top <= 1 || (swing < EIGHTHS && swing <= bottom)) {
        graph_column(canvas, x, high, style);
        return;
    }
    for (int y = canvas.height - 1, below = 0; below < top; y--, below += EIGHTHS)
        canvas_put(canvas, x, y, style,
                   below + EIGHTHS <= bottom ? U'█'
                                             : dots_for(top - below, int_max(bottom, 1) - below));
}

double graph_share_below_top(struct canvas canvas)
{
    return canvas.height > 1 ? 1 - 2.0 / (canvas.height * EIGHTHS) : 1 - 1.0 / EIGHTHS;
}

int graph_row_of(struct canvas canvas, double share)
{
    return canvas.height - 1 - (steps_of(share, canvas.height * EIGHTHS) - 1) / EIGHTHS;
}
