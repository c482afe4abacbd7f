#include "output/html/chart_paths.h"

enum {
    HEIGHT = 200,     /* units of the <svg>; a unit across is a column */
    LEAST_SWING = 10, /* a smaller range within a column is drawn as its highest level */
    SWING_SPACING = 3,
    NO_HEIGHT = -1
};

/* Heights in units, or NO_HEIGHT where nothing is known. */
struct column {
    int low;
    int high;
    int allocation;
    bool has_gap;
};

struct columns {
    struct column *of;
    size_t count;
    int64_t width; /* in records */
    int64_t ceiling;
};

/* What is not zero never looks like zero. */
static int height_of(const struct columns *columns, int64_t level)
{
    if (!figure_known(level))
        return NO_HEIGHT;
    const double share = (double)figure_min(level, columns->ceiling) / (double)columns->ceiling;
    return (int)figure_max((int64_t)(share * HEIGHT + 0.5), level > 0);
}

static void cover(const struct columns *columns, int64_t first, int64_t last, int64_t low,
                  int64_t high, int64_t allocation)
{
    const struct column heights = {height_of(columns, low), height_of(columns, high),
                                   height_of(columns, allocation), false};
    for (int64_t i = first / columns->width; first <= last && i <= last / columns->width; i++) {
        struct column *const column = &columns->of[i];
        if (column->low == NO_HEIGHT || heights.low < column->low)
            column->low = heights.low;
        column->high = (int)figure_max(column->high, heights.high);
        column->allocation = (int)figure_max(column->allocation, heights.allocation);
    }
}

/* A level holds until the pool's next record, but not across records that may be missing. */
static void fill_columns(const struct columns *columns, const struct plot *plot, struct pool pool)
{
    const struct plot_row *const row = &plot->rows[pool_index(pool)];
    for (size_t i = 0; i < columns->count; i++)
        columns->of[i] = (struct column){NO_HEIGHT, NO_HEIGHT, NO_HEIGHT, false};
    ARRAY_EACH (gap, &plot->gaps)
        if (*gap < plot->records)
            columns->of[*gap / columns->width].has_gap = true;

    size_t gap = 0;
    int64_t allocation = UNKNOWN;
    ARRAY_EACH (step, &row->steps) {
        int64_t end = step == &ARRAY_LAST(&row->steps) ? plot->records : step[1].first;
        while (gap < plot->gaps.count && plot->gaps.items[gap] <= step->last)
            gap++;
        if (gap < plot->gaps.count)
            end = figure_min(end, plot->gaps.items[gap]);
        allocation = figure_or(step->largest.value, allocation);
        cover(columns, step->first, step->last, step->low, step->top.value, allocation);
        cover(columns, step->last + 1, end - 1, step->exit, step->exit, allocation);
    }
    for (struct column *column = columns->of; column < columns->of + columns->count; column++)
        if (column->high - column->low < LEAST_SWING || column->has_gap)
            column->low = column->high;
}

static void add_area(struct buffer *page, const struct columns *columns)
{
    buffer_format(page, "<path class=area d=\"M0 %d", HEIGHT);
    size_t drawn = 0;
    int height = 0;
    for (size_t i = 0; i <= columns->count; i++) {
        const int next = i < columns->count ? (int)figure_or(columns->of[i].low, 0) : 0;
        if (next != height) {
            buffer_format(page, "h%zuv%d", i - drawn, height - next);
            drawn = i;
            height = next;
        }
    }
    buffer_add_text(page, "\"/>");
}

/* Upright strokes between the lowest and highest level, where the pool fills and drains. */
static void add_swings(struct buffer *page, const struct columns *columns)
{
    buffer_add_text(page, "<path class=swings d=\"");
    for (size_t i = 1; i < columns->count; i += SWING_SPACING) {
        const struct column *const column = &columns->of[i];
        if (column->high > column->low)
            buffer_format(page, "M%zu.5 %dv%d", i, HEIGHT - column->high,
                          column->high - column->low);
    }
    buffer_add_text(page, "\"/>");
}

typedef int column_height(const struct column *column);

static int column_level(const struct column *column)
{
    return column->high;
}

static int column_allocation(const struct column *column)
{
    return column->allocation;
}

/* A staircase. It breaks at a gap, since a drop there need not be a reclaim. */
static void add_line(struct buffer *page, const struct columns *columns, const char *class,
                     column_height *height_in)
{
    buffer_format(page, "<path class=%s d=\"", class);
    size_t drawn = 0;
    int height = NO_HEIGHT;
    for (size_t i = 0; i <= columns->count; i++) {
        const int next = i < columns->count ? height_in(&columns->of[i]) : NO_HEIGHT;
        if (next == height)
            continue;
        if (height != NO_HEIGHT)
            buffer_format(page, "h%zu", i - drawn);
        if (next != NO_HEIGHT) {
            if (height == NO_HEIGHT || columns->of[i].has_gap || columns->of[i - 1].has_gap)
                buffer_format(page, "M%zu %d", i, HEIGHT - next);
            else
                buffer_format(page, "v%d", height - next);
        }
        drawn = i;
        height = next;
    }
    buffer_add_text(page, "\"/>");
}

void chart_paths_add(struct buffer *page, const struct plot *plot, struct pool pool,
                     int64_t ceiling, size_t column_limit)
{
    struct columns columns = {.ceiling = ceiling};
    columns.width = (plot->records - 1) / (int64_t)column_limit + 1;
    columns.count = (size_t)((plot->records - 1) / columns.width + 1);
    columns.of = memory_new(columns.count, sizeof *columns.of);
    fill_columns(&columns, plot, pool);

    buffer_format(page, "<svg viewBox=\"0 0 %.6g %d\" preserveAspectRatio=none>",
                  (double)plot->records / (double)columns.width, HEIGHT);
    add_area(page, &columns);
    add_swings(page, &columns);
    add_line(page, &columns, "allocation", column_allocation);
    add_line(page, &columns, "level", column_level);
    buffer_add_text(page, "</svg>");
    free(columns.of);
}
