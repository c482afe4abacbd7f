/* The profiler's verdict, a roofline chart, and its points to step through. */
#include "tui/profile/listing.h"
#include "tui/profile/roofline_plot.h"

enum {
    MARK,
    NAME,
    INTENSITY,
    SPEED,
    KNEE,
    RATIO,
    REGION,
};

static const struct column COLUMNS[] = {
    [MARK] = {"", 1, ALIGN_LEFT, 0, 0},
    [NAME] = {"point", 8, ALIGN_LEFT, 0, 24},
    [INTENSITY] = {"Ops/B", 8, ALIGN_RIGHT, 1, 0},
    [SPEED] = {"TOps/s", 8, ALIGN_RIGHT, 2, 0},
    [KNEE] = {"knee", 8, ALIGN_RIGHT, 3, 0},
    [RATIO] = {"of roof", 8, ALIGN_RIGHT, 0, 0},
    [REGION] = {"region", 15, ALIGN_LEFT, 4, 22},
};

static struct listed cell(const void *context, size_t row, int column)
{
    const struct roofline_point *const point = (const struct roofline_point *)context + row;
    switch (column) {
    case MARK:
        return listed_text(roofline_plot_mark(row));
    case NAME:
        return listed_text(point->bandwidth_name);
    case INTENSITY:
        return listed_measure(point->x, MEASURE_PLAIN);
    case SPEED:
        return listed_measure(point->y, MEASURE_PLAIN);
    case KNEE:
        return listed_measure(roofline_knee(point), MEASURE_PLAIN);
    case RATIO:
        return listed_measure(point->ratio, MEASURE_FRACTION);
    default:
        return listed_text(roofline_region(point));
    }
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct roofline *const roofline = &view->profile->roofline;
    const size_t count = roofline->charts.count;
    const struct roofline_chart *const chart =
        &roofline->charts.items[page_choice(view->state, count)];
    page_heading(&canvas, view->state, count, "Roofline: %s", chart->title);
    char *const bound = wording_bound(roofline);
    canvas_text(canvas_take_top(&canvas, canvas.height > 2), 1, 0, STYLE_STRONG, bound);
    free(bound);

    const struct canvas readout = page_take_panel(&canvas, 1, 3);
    const int rows = int_min(1 + (int)chart->points.count, int_max(canvas.height / 3, 2));
    const struct canvas points =
        canvas_take_bottom(&canvas, canvas.height < 7 ? canvas.height : rows);
    const struct listing listing = {COLUMNS, COUNT_OF(COLUMNS),  chart->points.count, cell,
                                    NULL,    chart->points.items};
    if (!listing_draw(&listing, points, view->state))
        return;
    const struct roofline_point *const point = &chart->points.items[view->state->row];
    roofline_plot_draw(canvas, chart, (size_t)view->state->row);
    canvas_print(readout, 1, 0, STYLE_PLAIN, "limit %s TOps/s; roofs %s TB/s and %s TOps/s, %s",
                 wording_number(roofline_limit(point, point->x)).text,
                 wording_number(point->bandwidth).text, wording_number(point->ceiling).text,
                 point->compute_name);
}

static bool act(const struct page_view *view, int action)
{
    return (action == ACTION_LEFT || action == ACTION_RIGHT) &&
           list_select(&view->state->list, action == ACTION_LEFT ? ACTION_UP : ACTION_DOWN);
}

const struct page ROOFLINE_PAGE = {"Roofline", ">:sort|←→:point|Tab:chart", true, draw, act};
