#include "tui/profile/roofline_plot.h"

#include "tui/widget/axis.h"

enum {
    AXIS_WIDTH = 7,
    DOTS_ACROSS = 2, /* in a Braille cell */
    DOTS_DOWN = 4,
};

/* In powers of ten. */
struct decades {
    double low;
    double high;
};

struct log_plot {
    struct canvas area;
    struct decades x;
    struct decades y;
};

const char *roofline_plot_mark(size_t index)
{
    static const char *const MARKS[] = {"A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L"};
    return index < COUNT_OF(MARKS) ? MARKS[index] : "o";
}

static void include(struct decades *range, double value)
{
    if (value > 0) {
        range->low = fmin(range->low, log10(value));
        range->high = fmax(range->high, log10(value));
    }
}

static struct decades padded(struct decades range, double below, double above)
{
    return isnan(range.low) ? (struct decades){0, 1}
                            : (struct decades){range.low - below, range.high + above};
}

static double share_of(struct decades range, double value)
{
    return (log10(value) - range.low) / (range.high - range.low);
}

static int column_of(const struct log_plot *plot, double x)
{
    return page_scale(share_of(plot->x, x), plot->area.width);
}

static int row_of(const struct log_plot *plot, double y)
{
    return page_scale(1 - share_of(plot->y, y), plot->area.height);
}

/* The row of dots in which the roof passes this column of dots. */
static int roof_dot(const struct log_plot *plot, const struct roofline_point *point, int dot)
{
    const double share = (dot + 0.5) / (plot->area.width * DOTS_ACROSS);
    const double x = pow(10, plot->x.low + share * (plot->x.high - plot->x.low));
    return page_scale(1 - share_of(plot->y, roofline_limit(point, x)),
                      plot->area.height * DOTS_DOWN);
}

static void draw_roof(const struct log_plot *plot, const struct roofline_point *point,
                      bool selected)
{
    static const uint32_t DOTS[DOTS_ACROSS][DOTS_DOWN] = {{0x01, 0x02, 0x04, 0x40},
                                                          {0x08, 0x10, 0x20, 0x80}};
    if (!(point->bandwidth > 0 && point->ceiling > 0))
        return;
    const enum style style = selected ? STYLE_CYAN : STYLE_DIM;
    const int knee = column_of(plot, roofline_knee(point));
    for (int x = 0; x < plot->area.width; x++) {
        const int dots[] = {roof_dot(plot, point, DOTS_ACROSS * x),
                            roof_dot(plot, point, DOTS_ACROSS * x + 1)};
        const bool one_cell = dots[0] / DOTS_DOWN == dots[1] / DOTS_DOWN;
        uint32_t glyph = U'⠀';
        for (int side = 0; side < DOTS_ACROSS && dots[side] >= 0; side++) {
            glyph = (one_cell ? glyph : U'⠀') | DOTS[side][dots[side] % DOTS_DOWN];
            const uint32_t plain = !selected ? '.' : x < knee ? '/' : '=';
            canvas_put(plot->area, x, dots[side] / DOTS_DOWN, style,
                       plot->area.grid->ascii ? plain : glyph);
        }
    }
    if (selected)
        canvas_put(plot->area, knee, row_of(plot, point->ceiling), STYLE_CYAN, U'◆');
}

static void draw_point(const struct log_plot *plot, const struct roofline_chart *chart,
                       size_t index, bool selected)
{
    const struct roofline_point *const point = &chart->points.items[index];
    if (!(point->x > 0 && point->y > 0))
        return;
    const int x = column_of(plot, point->x);
    const int y = row_of(plot, point->y);
    const double limit = roofline_limit(point, point->x);
    for (int above = y - 1; selected && limit > 0 && above > row_of(plot, limit); above--)
        canvas_put(plot->area, x, above, STYLE_WARN, U'┊');
    canvas_text(plot->area, x, y, selected ? STYLE_SELECTED : STYLE_STRONG,
                roofline_plot_mark(index));
}

static void draw_axes(const struct log_plot *plot, struct canvas left, struct canvas bottom)
{
    axis_draw_left(left);
    for (int power = (int)ceil(plot->y.low); power < plot->y.high; power++)
        axis_tick_left(left, row_of(plot, pow(10, power)), label_of("%g", pow(10, power)).text);
    canvas_text(left, 0, 0, STYLE_DIM, "TOps/s");
    canvas_text(canvas_take_left(&bottom, AXIS_WIDTH), 0, 1, STYLE_DIM, "Ops/B");
    axis_draw_bottom(bottom);
    for (int power = (int)ceil(plot->x.low); power < plot->x.high; power++)
        axis_tick_bottom(bottom, column_of(plot, pow(10, power)),
                         label_of("%g", pow(10, power)).text);
}

void roofline_plot_draw(struct canvas canvas, const struct roofline_chart *chart, size_t selected)
{
    if (canvas.height < 4 || canvas.width <= AXIS_WIDTH)
        return;
    struct decades x = {MISSING, MISSING};
    struct decades y = x;
    ARRAY_EACH (point, &chart->points) {
        include(&x, point->x);
        include(&x, roofline_knee(point));
        include(&y, point->y);
        include(&y, point->ceiling);
    }
    const struct canvas bottom = canvas_take_bottom(&canvas, 2);
    const struct canvas left = canvas_take_left(&canvas, AXIS_WIDTH);
    const struct log_plot plot = {canvas, padded(x, 1, 0.6), padded(y, 0.5, 0.25)};
    draw_axes(&plot, left, bottom);
    for (size_t i = 0; i < chart->points.count; i++)
        draw_roof(&plot, &chart->points.items[i], false);
    draw_roof(&plot, &chart->points.items[selected], true);
    for (size_t i = 0; i < chart->points.count; i++)
        draw_point(&plot, chart, i, false);
    draw_point(&plot, chart, selected, true);
}
