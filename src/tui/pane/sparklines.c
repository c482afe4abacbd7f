#include "tui/pane/sparklines.h"

#include "base/clock.h"
#include "base/text.h"
#include "tui/keys.h"
#include "tui/state/runs.h"
#include "tui/view/status_style.h"
#include "tui/widget/graph.h"

/* What the user asked for with `m`, as view_state.mode. */
enum {
    MODE_AUTOMATIC,
    MODE_CLOCK,
    MODE_RUN
};

enum {
    MOST_ZOOM_IN = 4,
    MOST_ZOOM_OUT = 10,
};

static const int64_t LONG_STANDSTILL = 30 * SECOND;
static const int64_t BRIEF_REPLAY = 3 * SECOND;

static int64_t time_shown(const struct player *player, const struct frame_data *frame)
{
    if (player->state == PLAY_FOLLOWING && !frame->run->failed)
        return figure_max(frame->source->last_seen, frame->now.time);
    return player->state == PLAY_PLAYING ? figure_max(player->time, frame->now.time)
                                         : frame->now.time;
}

static int64_t time_watched_from(const struct frame_data *frame)
{
    return figure_or(frame->source->runs.items[0]->first_seen, frame->run->first_seen);
}

/* The clock suits a job that goes on. A run that is being examined is shown from end to end. */
static bool suits_the_clock(const struct player *player, const struct frame_data *frame)
{
    const struct snapshot *const now = &frame->now;
    if (player->state == PLAY_PARKED ||
        (player->state == PLAY_PAUSED && player->rewound && !figure_known(player->time)))
        return false;
    if (now->ended && (frame->run->failed ||
                       (!runs_beside(frame->run, 1) && (frame->source->gone || !player->live))))
        return false;
    if (!player->live && frame->source->last_seen - time_watched_from(frame) < BRIEF_REPLAY)
        return false;

    /* By then the clock would show mostly a flat line, and not how the rings got there. */
    const int64_t still_for = now->ended ? time_shown(player, frame) - now->time : now->still_for;
    return still_for < LONG_STANDSTILL;
}

static enum sparkline_axis axis_of(const struct ui_state *ui, const struct frame_data *frame)
{
    const int mode = ui->views[VIEW_MAIN].mode;
    if (!run_is_timed(frame->run))
        return AXIS_RECORDS;
    if (mode == MODE_CLOCK || (mode == MODE_AUTOMATIC && suits_the_clock(&ui->player, frame)))
        return AXIS_CLOCK;
    return frame->run->records > 0 ? AXIS_RECORDS : AXIS_READINGS;
}

struct sparklines sparklines_measure(struct ui_state *ui, const struct frame_data *frame,
                                     const struct pools *pools, int width)
{
    struct view_state *const state = &ui->views[VIEW_MAIN];
    const struct run *const run = frame->run;
    struct sparklines sparklines = {frame, state, axis_of(ui, frame), width, frame->now.time};
    struct series series[POOL_LIMIT];
    for (int i = 0; i < pools->count; i++)
        series[i] = (struct series){pools->rows[i].pool, METRIC_LEVEL};

    if (sparklines.axis == AXIS_RECORDS) {
        chart_columns_place(&state->chart, run, frame_record(frame), width);
        chart_columns_measure(&state->chart, run, frame->now.totals.records, series,
                              (size_t)pools->count);
        return sparklines;
    }
    if (sparklines.axis == AXIS_CLOCK) {
        sparklines.now = time_shown(&ui->player, frame);
        clock_columns_roll(&state->clock, time_watched_from(frame), sparklines.now, width);
    } else {
        clock_columns_span(&state->clock, run->first_seen, run->last_seen, width);
    }
    clock_columns_measure(&state->clock, frame->source, sparklines.now, series,
                          (size_t)pools->count);
    return sparklines;
}

static struct extent extent_at(const struct sparklines *sparklines, int index, int x)
{
    const struct view_state *const state = sparklines->state;
    return sparklines->axis == AXIS_RECORDS ? chart_columns_extent(&state->chart, (size_t)index, x)
                                            : clock_columns_extent(&state->clock, (size_t)index, x);
}

int64_t sparkline_peak(const struct sparklines *sparklines, int index, const struct gauge *gauge)
{
    int64_t peak = gauge->peak;
    for (int x = 0; x < sparklines->width && sparklines->axis == AXIS_CLOCK; x++)
        peak = figure_max(peak, extent_at(sparklines, index, x).max);
    return peak;
}

/* The cell that shows the present moment. */
static int last_cell(const struct sparklines *sparklines)
{
    const struct clock_columns *const clock = &sparklines->state->clock;
    if (sparklines->axis != AXIS_RECORDS)
        return (int)(sparklines->now / clock->step - clock->first);
    int x = sparklines->width - 1;
    while (x > 0 && !figure_known(extent_at(sparklines, 0, x).max))
        x--;
    return x;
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
    int measured = 0;
    int swinging = 0;
    for (int x = 0; x < sparklines->width; x++) {
        const struct extent extent = extent_at(sparklines, index, x);
        measured += extent.max > 0;
        swinging += extent.max > 0 && extent.min < extent.max - extent.min;
    }
    return measured > 2 && swinging * 4 > measured * 3;
}

static bool is_constant(const struct sparklines *sparklines, int index, int64_t level)
{
    for (int x = 0; x < sparklines->width; x++) {
        const struct extent extent = extent_at(sparklines, index, x);
        if (figure_known(extent.max) && (extent.min != level || extent.max != level))
            return false;
    }
    return true;
}

void sparkline_draw(const struct sparklines *sparklines, int index, const struct gauge *gauge,
                    struct canvas canvas)
{
    const struct frame_data *const frame = sparklines->frame;
    const bool to_capacity =
        sparklines->state->scale == SCALE_CAPACITY && figure_known(gauge->usable);
    const int64_t peak = sparkline_peak(sparklines, index, gauge);
    const int last = last_cell(sparklines);
    const int unsampled = first_unsampled_cell(sparklines, gauge);

    /* A peak stops just short of the top, so that the graphs of two rows don't run together. */
    const double top = to_capacity ? (double)gauge->usable
                                   : (double)figure_max(peak, 1) / graph_share_below_top(canvas);

    /* Scaled to itself, a level that never changes would be a solid block that looks full. */
    const bool is_flat = !to_capacity && peak > 0 && gauge->alert == ALERT_NONE &&
                         is_constant(sparklines, index, peak);

    for (int x = 0; x < canvas.width; x++) {
        struct extent extent = extent_at(sparklines, index, x);
        if (x == last && (x >= unsampled || gauge->logged))
            extent = (struct extent){gauge->level, gauge->level};
        else if (x >= unsampled)
            extent = (struct extent){UNKNOWN, UNKNOWN};

        const double percent = figure_percent(extent.max, gauge->usable);
        const enum alert_level alert =
            percent >= frame->run->settings->crit && gauge->alert == ALERT_CRITICAL
                ? gauge->alert
                : status_alert_level(frame->run, gauge->pool, percent);
        if (!figure_known(extent.max) && x <= last)
            canvas_put(canvas, x, canvas.height - 1, STYLE_DIM, U'·');
        else if (figure_known(extent.max) && is_flat)
            canvas_fill(canvas_part(canvas, x, 0, 1, canvas.height), status_pool_style(gauge->pool),
                        canvas.height > 1 ? U'░' : U'─');
        else if (figure_known(extent.max))
            graph_range(canvas, x, (double)extent.min / top, (double)extent.max / top,
                        status_alert_style(alert, status_pool_style(gauge->pool)));
    }
}

struct label sparklines_describe_axis(const struct sparklines *sparklines)
{
    const struct view_state *const state = sparklines->state;
    const struct window window = state->chart.window;
    const int64_t seconds = state->clock.step * state->clock.count / SECOND;
    if (sparklines->axis == AXIS_CLOCK)
        return seconds < 120 ? label_of("last %d s", (int)seconds)
                             : label_of("last %d min", (int)(seconds / 60));
    if (sparklines->axis == AXIS_RECORDS && window.width < state->chart.fit)
        return label_of("from #%s", format_exact(window.first).text);
    return label_of("this run");
}

static void zoom(struct ui_state *ui, const struct frame_data *frame, int direction)
{
    struct view_state *const state = &ui->views[VIEW_MAIN];
    if (axis_of(ui, frame) == AXIS_CLOCK) {
        state->clock.zoom = int_clamp(state->clock.zoom + direction, -MOST_ZOOM_OUT, MOST_ZOOM_IN);
        return;
    }
    chart_columns_zoom(&state->chart, direction, frame_record(frame));
    if (state->chart.zoom > 0)
        ui_say(ui, "Sparklines: %s record%s a column", format_exact(state->chart.zoom).text,
               text_plural(state->chart.zoom));
    else
        ui_say(ui, "Sparklines: the whole run");
}

bool sparklines_act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct view_state *const state = &ui->views[VIEW_MAIN];
    if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT) {
        zoom(ui, frame, action == ACTION_ZOOM_IN ? 1 : -1);
    } else if (action == ACTION_SCALE) {
        state->scale = state->scale == SCALE_CAPACITY ? SCALE_DATA : SCALE_CAPACITY;
        ui_say(ui, "Sparklines: scaled to %s",
               state->scale == SCALE_DATA ? "their own peaks" : "the capacity");
    } else if (action == ACTION_MODE && !run_is_timed(frame->run)) {
        ui_say(ui, "This input has no times, so sparklines span the run");
    } else if (action == ACTION_MODE) {
        state->mode = axis_of(ui, frame) == AXIS_CLOCK ? MODE_RUN : MODE_CLOCK;
        ui_say(ui, "Sparklines: %s",
               state->mode == MODE_RUN ? "this run" : "by the clock, across runs");
    } else {
        return false;
    }
    return true;
}
