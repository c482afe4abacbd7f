#include "tui/pane/sparklines.h"

#include <math.h>

#include "tui/view/status_style.h"
#include "tui/widget/graph.h"

int64_t sparkline_peak(const struct sparklines *sparklines, int index, const struct gauge *gauge)
{
    int64_t peak = gauge->peak;
    for (int x = 0; x < sparklines->width && sparklines->axis == AXIS_CLOCK; x++)
        peak = figure_max(peak, sparkline_extent(sparklines, index, x).max);
    return peak;
}

int64_t sparkline_recent_high(const struct sparklines *sparklines, int index)
{
    const int cells = sparklines->state->clock.cells;
    int64_t high = UNKNOWN;
    int columns = 0;
    for (int x = sparklines_last_cell(sparklines); x >= sparklines->first && columns < 2;
         x -= cells) {
        const int64_t level = sparkline_extent(sparklines, index, x).max;
        columns += figure_known(level);
        high = figure_max(high, level);
    }
    return high;
}

/* From this cell on, the records say nothing true of a pool whose level came from elsewhere. */
static int first_unsampled_cell(const struct sparklines *sparklines, const struct gauge *gauge)
{
    const struct pool_totals *const totals =
        totals_pool(&sparklines->frame->now.totals, gauge->pool);
    const bool filled_unseen = gauge->alert != ALERT_NONE && gauge->level != totals->level;
    if (sparklines->axis != AXIS_RECORDS || !filled_unseen)
        return sparklines->width;
    return chart_columns_cell_of(&sparklines->state->chart, totals->sampled) + 1;
}

bool sparkline_swings(const struct sparklines *sparklines, int index)
{
    /* Across runs every pool fills and drains, so only the recent run says anything. */
    const int end = sparklines->recent ? sparklines->first : sparklines->width;
    int measured = 0;
    int swinging = 0;
    for (int x = 0; x < end; x++) {
        const struct extent extent = sparkline_extent(sparklines, index, x);
        measured += extent.max > 0;
        swinging += extent.max > 0 && extent.min < extent.max - extent.min;
    }
    return measured > 2 && swinging * 4 > measured * 3;
}

/* Up by a quarter at most, so that a peak that creeps does not rescale the graph in each frame. */
static double round_up(int64_t peak)
{
    int exponent = 0;
    const double fraction = frexp((double)peak, &exponent);
    return ldexp(ceil(fraction * 8) / 8, exponent);
}

/* The level at the top of the graph. */
static double top_of(const struct sparklines *sparklines, const struct gauge *gauge, int64_t peak,
                     struct canvas canvas)
{
    if (sparklines->state->scale == SCALE_CAPACITY && figure_known(gauge->usable))
        return (double)gauge->usable;
    peak = figure_max(peak, 1);

    /* A peak stops just short of the top, so that the graphs of two rows don't run together. */
    return (sparklines->axis == AXIS_CLOCK ? round_up(peak) : (double)peak) /
           graph_share_below_top(canvas);
}

static enum style style_at(const struct run *run, const struct gauge *gauge, int64_t level)
{
    const double percent = figure_percent(level, gauge->usable);
    const enum alert_level alert = percent >= run->settings->crit && gauge->alert == ALERT_CRITICAL
                                       ? gauge->alert
                                       : status_alert_level(run, gauge->pool, percent);
    return status_alert_style(alert, status_pool_style(gauge->pool));
}

void sparkline_draw(const struct sparklines *sparklines, int index, const struct gauge *gauge,
                    struct canvas canvas)
{
    const int64_t peak = sparkline_peak(sparklines, index, gauge);
    const double top = top_of(sparklines, gauge, peak, canvas);
    const int last = sparklines_last_cell(sparklines);
    const int unsampled = first_unsampled_cell(sparklines, gauge);

    /* Scaled to itself, a level that never changes would be a solid block that looks full. */
    const bool is_flat = sparklines->state->scale != SCALE_CAPACITY && peak > 0 &&
                         gauge->alert == ALERT_NONE &&
                         sparkline_is_constant(sparklines, index, peak);

    for (int x = 0; x < canvas.width; x++) {
        const struct canvas column = canvas_part(canvas, x, 0, 1, canvas.height);
        struct extent extent = sparkline_extent(sparklines, index, x);
        if (x == last && (x >= unsampled || gauge->logged))
            extent = (struct extent){gauge->level, gauge->level};
        else if (x >= unsampled)
            extent = (struct extent){UNKNOWN, UNKNOWN};

        if (x == sparklines->first - 1)
            canvas_fill(column, STYLE_DIM, U'│');
        else if (!figure_known(extent.max) && x <= last)
            canvas_put(column, 0, column.height - 1, STYLE_DIM, U'·');
        else if (figure_known(extent.max) && is_flat)
            canvas_fill(column, status_pool_style(gauge->pool), column.height > 1 ? U'░' : U'─');
        else if (figure_known(extent.max))
            graph_range(column, 0, (double)extent.min / top, (double)extent.max / top,
                        style_at(sparklines->frame->run, gauge, extent.max));
    }
}
