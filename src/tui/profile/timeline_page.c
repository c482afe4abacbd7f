/* A lane for each pipe of each core, with its busy share; and the trace's counters. */
#include <string.h>

#include "tui/profile/listing.h"
#include "tui/profile/time_window.h"
#include "tui/widget/axis.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"

enum {
    PIPE,
    CORE,
    BUSY,
    LANE,
};

enum {
    TICK_SPACING = 12,
    WIDEST_NAME = 18,
};

/* A share of a row's height. The gap above a full column keeps the lanes apart. */
static const double FULL_HEIGHT = 7.0 / 8;
static const double LEAST_HEIGHT = 1.0 / 8;

struct lanes_view {
    const struct lanes *timeline;
    struct time_window *window;
    struct canvas *last_lane; /* where one was drawn, for the axis to line up with */
};

static struct listed lane_cell(const void *context, size_t row, int column)
{
    const struct lanes *const timeline = ((const struct lanes_view *)context)->timeline;
    const struct lane *const lane = &timeline->lanes.items[row];
    if (column == PIPE || column == CORE)
        return listed_text(column == PIPE ? lane->pipe : lane->core);
    if (column == BUSY)
        return listed_measure(lanes_share(timeline, &lane->work), MEASURE_FRACTION);
    return listed_drawn(0);
}

/* Moving data, computing, and the rest. */
static enum style style_of(const char *pipe)
{
    if (strcasestr(pipe, "MTE") || strcasestr(pipe, "FIX"))
        return STYLE_BLUE;
    return strcasestr(pipe, "VEC") || strcasestr(pipe, "CUBE") ? STYLE_GOOD : STYLE_MAGENTA;
}

/* A column is as tall as the pipe was busy in it. The shortest event still shows. */
static void draw_lane(const void *context, size_t row, struct canvas canvas)
{
    const struct lanes_view *const view = context;
    const struct lane *const lane = &view->timeline->lanes.items[row];
    const struct time_scale scale = time_window_fit(view->window, view->timeline, canvas.width);
    const enum style style = style_of(lane->pipe);
    *view->last_lane = canvas;
    for (int x = 0; x < canvas.width; x++) {
        const double from = time_scale_edge(&scale, x);
        const double to = time_scale_edge(&scale, x + 1);
        if (track_touches(&lane->work, from, to)) {
            const double busy = track_covered(&lane->work, from, to) / scale.step;
            graph_column(canvas, x, fmax(busy * FULL_HEIGHT, LEAST_HEIGHT),
                         x == scale.cursor ? STYLE_STRONG : style);
        } else if (track_touches(&lane->waits, from, to)) {
            canvas_put(canvas, x, 0, STYLE_WARN, U'░');
        } else if (x == scale.cursor) {
            canvas_put(canvas, x, 0, STYLE_DIM, U'┊');
        }
    }
}

/* With enough decimals to show the difference of one `step`. */
static struct label time_label(double time, double step)
{
    return label_of("%.*f", int_clamp((int)ceil(-log10(step) - 1e-9), 0, 9), time);
}

static void draw_axis(struct canvas canvas, const struct time_scale *scale)
{
    const double span = scale->step * scale->width;
    const double spacing = axis_step(span, scale->width / TICK_SPACING);
    axis_draw_bottom(canvas);
    for (int tick = 0; tick <= scale->width / TICK_SPACING + 1; tick++) {
        const double time = (ceil(scale->from / spacing) + tick) * spacing;
        axis_tick_bottom(canvas, page_scale((time - scale->from) / span, scale->width),
                         time_label(time, spacing).text);
    }
    canvas_put(canvas, scale->cursor, 0, STYLE_WARN, U'▲');
}

static void draw_event(struct canvas canvas, const struct lanes *timeline,
                       const struct interval *event)
{
    struct interval_text text = lanes_describe(timeline, event);
    const int x = canvas_text(canvas, 1, 0, STYLE_STRONG, *text.name ? text.name : "?");
    canvas_print(canvas, x, 0, STYLE_PLAIN, " at %.3f us for %s  %s", event->start,
                 wording_measure(event->end - event->start, MEASURE_MICROSECONDS).text,
                 text.address);
    canvas_align(canvas_part(canvas, 1, 1, canvas.width - 2, 1), ALIGN_END, STYLE_PLAIN, text.code);
    canvas_text(canvas, 1, 2, STYLE_DIM, text.detail);
    interval_text_free(&text);
}

static void draw_readout(struct canvas canvas, const struct page_view *view,
                         const struct time_scale *scale)
{
    const struct lanes *const timeline = &view->profile->timeline;
    const struct lane *const lane = &timeline->lanes.items[view->state->row];
    const struct interval *const event = time_window_event(&view->state->window, scale, lane);
    const double span = scale->step * scale->width;
    const double in_view = track_covered(&lane->work, scale->from, scale->from + span) / span;
    if (canvas.height > 1) {
        const struct canvas rule = canvas_take_top(&canvas, 1);
        canvas_print(rule, chrome_rule(rule, lane->pipe), 0, STYLE_PLAIN,
                     "busy %s (%s in view), waiting %s ",
                     wording_measure(lane->work.whole.total, MEASURE_MICROSECONDS).text,
                     wording_measure(in_view, MEASURE_FRACTION).text,
                     wording_measure(lane->waits.whole.total, MEASURE_MICROSECONDS).text);
    }
    if (event)
        draw_event(canvas, timeline, event);
    else
        canvas_print(canvas, 1, 0, STYLE_DIM, "idle at %s us",
                     time_label(time_scale_edge(scale, scale->cursor), scale->step).text);
}

static void draw_lanes(const struct page_view *view, struct canvas canvas)
{
    const struct lanes *const timeline = &view->profile->timeline;
    struct column columns[] = {
        [PIPE] = {"pipe", 5, ALIGN_LEFT, 0, 0},
        [CORE] = {"core", 5, ALIGN_LEFT, 2, 0},
        [BUSY] = {"busy", 6, ALIGN_RIGHT, 1, 0},
        [LANE] = {"", int_max(canvas.width / 3, 8), ALIGN_LEFT, 0, canvas.width},
    };
    ARRAY_EACH (lane, &timeline->lanes) {
        columns[PIPE].width = int_max(columns[PIPE].width, (int)strnlen(lane->pipe, WIDEST_NAME));
        columns[CORE].width = int_max(columns[CORE].width, (int)strnlen(lane->core, WIDEST_NAME));
    }
    const struct canvas readout = page_take_panel(&canvas, canvas.height >= 14 ? 4 : 1, 1);
    const struct canvas axis = page_take_panel(&canvas, 2, 3);
    struct canvas lane = {0};
    const struct lanes_view context = {timeline, &view->state->window, &lane};
    const struct listing listing = {columns,   COUNT_OF(columns), timeline->lanes.count,
                                    lane_cell, draw_lane,         &context};
    if (!listing_draw(&listing, canvas, view->state) || lane.width == 0)
        return;
    const struct time_scale scale = time_window_fit(&view->state->window, timeline, lane.width);
    const int left = lane.left - canvas.left;
    view->state->width = lane.width;
    canvas_text(canvas_part(axis, 0, 1, left, 1), 1, 0, STYLE_DIM, "us  ░ waiting");
    draw_axis(canvas_part(axis, left, 0, lane.width, axis.height), &scale);
    draw_readout(readout, view, &scale);
}

static const struct column COUNTER_COLUMNS[] = {{"counter", 8, ALIGN_LEFT, 0, 60},
                                                {"samples", 11, ALIGN_RIGHT, 2, 0},
                                                {"mean", 11, ALIGN_RIGHT, 1, 0},
                                                {"max", 11, ALIGN_RIGHT, 0, 0}};

static struct listed counter_cell(const void *context, size_t row, int column)
{
    const struct trace_counter *const counter = (const struct trace_counter *)context + row;
    const double samples = (double)counter->samples;
    const double figures[] = {samples, counter->sum / samples, counter->max};
    return column == 0 ? listed_text(counter->name)
                       : listed_measure(figures[column - 1], MEASURE_PLAIN);
}

static size_t count_choices(const struct lanes *timeline)
{
    return timeline->lanes.count > 0 && timeline->counters.count > 0 ? 2 : 1;
}

static bool shows_lanes(const struct page_view *view)
{
    const struct lanes *const timeline = &view->profile->timeline;
    return page_choice(view->state, count_choices(timeline)) == 0 && timeline->lanes.count > 0;
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct lanes *const timeline = &view->profile->timeline;
    const int zoom = view->state->window.zoom;
    if (shows_lanes(view)) {
        page_heading(&canvas, view->state, count_choices(timeline), "Timeline: %s%s",
                     wording_timeline(timeline).text,
                     zoom > 0 ? label_of(", zoom ×%.0f", ldexp(1, zoom)).text : "");
        draw_lanes(view, canvas);
        return;
    }
    const struct listing listing = {COUNTER_COLUMNS,
                                    COUNT_OF(COUNTER_COLUMNS),
                                    timeline->counters.count,
                                    counter_cell,
                                    NULL,
                                    timeline->counters.items};
    page_heading(&canvas, view->state, count_choices(timeline), "Timeline: counters");
    listing_draw(&listing, canvas, view->state);
}

static bool act(const struct page_view *view, int action)
{
    const struct lanes *const timeline = &view->profile->timeline;
    struct page_state *const state = view->state;
    if (!shows_lanes(view))
        return false;
    const bool has_lane = (size_t)state->row < timeline->lanes.count;
    return time_window_act(&state->window, timeline,
                           has_lane ? &timeline->lanes.items[state->row] : NULL, state->width,
                           action);
}

const struct page TIMELINE_PAGE = {
    "Timeline", "/:filter|Enter:fit|n N:event|[ ]:pan|←→:cursor|+-:zoom", true, draw, act};
