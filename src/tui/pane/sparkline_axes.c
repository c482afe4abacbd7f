#include "tui/pane/sparkline_axes.h"

#include "base/clock.h"
#include "base/text.h"
#include "tui/keys.h"
#include "tui/state/runs.h"
#include "tui/widget/chrome.h"

/* What the user asked for with `m`, as view_state.mode. */
enum {
    MODE_AUTOMATIC,
    MODE_CLOCK,
    MODE_RUN
};

enum {
    MOST_ZOOM_IN = 4,
    MOST_ZOOM_OUT = 10,
    LEAST_WIDTH_FOR_HALVES = 24,
    FRAMES_FOR_A_SHAPE = 8, /* one run stays in the left half for so long, to be read */
    OUTLINE_COLUMNS = 48,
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

/* Runs from before that, which only the log tells of, have no place on the clock. */
static int64_t time_watched_from(const struct frame_data *frame)
{
    ARRAY_EACH (run, &frame->source->runs) {
        if (run_is_timed(*run))
            return (*run)->first_seen;
    }
    return UNKNOWN;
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

/* The run for the left half: the one that is shown, or while they go by, a recent whole one. */
static const struct run *choose_recent(struct ui_state *ui, const struct sparklines *sparklines)
{
    const struct frame_data *const frame = sparklines->frame;
    const struct run *const run = frame->run;
    if (sparklines->axis != AXIS_CLOCK || sparklines->state->mode == MODE_CLOCK ||
        sparklines->width < LEAST_WIDTH_FOR_HALVES || run_lacks_stats(run) ||
        !runs_are_brief(frame->source))
        return NULL;
    if (!player_is_going(&ui->player) || verdict_kind_is_bad(frame_verdict(frame)->kind) ||
        sparklines->now - run->first_seen >= RUN_WITH_SHAPE)
        return run;

    struct recent_shape *const shape = &ui->recent_shape;
    const int64_t shown_for = sparklines->now - shape->chosen_at;
    if (shape->source != frame->source->key || shown_for < 0 ||
        shown_for >= FRAMES_FOR_A_SHAPE * sparklines->state->clock.refresh) {
        const struct run *const whole = frame->now.ended ? run : runs_beside(run, -1);
        *shape = (struct recent_shape){frame->source->key, (whole ? whole : run)->number,
                                       sparklines->now};
    }
    return runs_find(frame->source, shape->run);
}

static void measure_run(struct chart_columns *chart, const struct frame_data *frame,
                        const struct run *run, const struct series *series, size_t count, int width)
{
    const int64_t records = run == frame->run ? frame->now.totals.records : run->records;
    chart_columns_place(chart, run, records - 1, width);
    chart_columns_measure(chart, run, records, series, count);
}

/* A pool that reaches about the same level in nearly every column has nothing more to show. */
static bool outline_has_shape(const struct chart_columns *outline, size_t series)
{
    const int64_t peak = chart_columns_highest(outline, series);
    int lower = 0;
    for (int x = 0; x < OUTLINE_COLUMNS; x++)
        lower += chart_columns_extent(outline, series, x).max < peak - peak / 8;
    return lower > OUTLINE_COLUMNS / 8;
}

/* By the whole run, and for good while runs go by, so that the rows don't jump. */
static void find_shapes(struct sparklines *sparklines, struct ui_state *ui,
                        const struct series *series, int count)
{
    const struct run *const run = sparklines->recent ? sparklines->recent : sparklines->frame->run;
    const bool has_outline = run->ended && run->records > 0;
    if (has_outline) {
        chart_columns_place(&ui->outline, run, 0, OUTLINE_COLUMNS);
        chart_columns_measure(&ui->outline, run, run->records, series, (size_t)count);
    }
    for (int i = 0; i < count; i++) {
        bool *const known = &ui->pool_interest.has_shape[pool_index(series[i].pool)];
        const int64_t level = snapshot_gauge(sparklines->frame->levels, series[i].pool).level;
        if (has_outline)
            *known |= outline_has_shape(&ui->outline, (size_t)i);
        else if (!sparklines->recent)
            *known |= !sparkline_is_constant(sparklines, i, level);
        sparklines->has_shape[i] = *known;
    }
}

struct sparklines sparklines_measure(struct ui_state *ui, const struct frame_data *frame,
                                     const struct pools *pools, int width)
{
    struct view_state *const state = &ui->views[VIEW_MAIN];
    const struct run *const run = frame->run;
    const size_t count = (size_t)pools->count;
    struct sparklines sparklines = {
        .frame = frame, .state = state, .axis = axis_of(ui, frame), .width = width};
    struct series series[POOL_LIMIT];
    for (size_t i = 0; i < count; i++)
        series[i] = (struct series){pools->rows[i].pool, METRIC_LEVEL};
    sparklines.now =
        sparklines.axis == AXIS_CLOCK ? time_shown(&ui->player, frame) : frame->now.time;
    sparklines.recent = choose_recent(ui, &sparklines);

    if (sparklines.recent) {
        sparklines.first = width / 2 + 1;
        state->chart.zoom = 0;
        measure_run(&state->chart, frame, sparklines.recent, series, count, sparklines.first - 1);
    }
    if (sparklines.axis == AXIS_RECORDS)
        measure_run(&state->chart, frame, run, series, count, width);
    else if (sparklines.axis == AXIS_CLOCK)
        clock_columns_roll(&state->clock, time_watched_from(frame), sparklines.now,
                           width - sparklines.first);
    else
        clock_columns_span(&state->clock, run->first_seen, run->last_seen, width);
    if (sparklines.axis != AXIS_RECORDS)
        clock_columns_measure(&state->clock, frame->source, sparklines.now, series, count);
    find_shapes(&sparklines, ui, series, pools->count);
    return sparklines;
}

struct extent sparkline_extent(const struct sparklines *sparklines, int index, int cell)
{
    const struct view_state *const state = sparklines->state;
    return sparklines->axis == AXIS_RECORDS || cell < sparklines->first
               ? chart_columns_extent(&state->chart, (size_t)index, cell)
               : clock_columns_extent(&state->clock, (size_t)index, cell - sparklines->first);
}

int sparklines_last_cell(const struct sparklines *sparklines)
{
    if (sparklines->axis != AXIS_RECORDS)
        return sparklines->first +
               clock_columns_cell_of(&sparklines->state->clock, sparklines->now);
    int x = sparklines->width - 1;
    while (x > 0 && !figure_known(sparkline_extent(sparklines, 0, x).max))
        x--;
    return x;
}

bool sparkline_is_constant(const struct sparklines *sparklines, int index, int64_t level)
{
    for (int x = 0; x < sparklines->width; x++) {
        const struct extent extent = sparkline_extent(sparklines, index, x);
        if (figure_known(extent.max) && (extent.min != level || extent.max != level))
            return false;
    }
    return true;
}

static struct label describe_axis(const struct sparklines *sparklines)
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

void sparklines_draw_spans(const struct sparklines *sparklines, struct canvas *rule)
{
    const char *const scale = sparklines->state->scale == SCALE_CAPACITY ? ", to capacity" : "";
    const int halves_meet = rule->width - (sparklines->width - sparklines->first) - 1;
    chrome_rule_note(rule, label_of("%s%s", describe_axis(sparklines).text, scale).text);
    if (!sparklines->recent)
        return;
    *rule = canvas_part(*rule, 0, 0, halves_meet, 1);
    chrome_rule_note(rule, label_of("run %lld", (long long)sparklines->recent->number).text);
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
