#include "tui/profile/time_window.h"

enum {
    ZOOM_LIMIT = 32
};

/* A timeline of one instant still needs some width. */
static double length_of(const struct lanes *timeline)
{
    return lanes_length(timeline) > 0 ? lanes_length(timeline) : 1;
}

static double span_of(const struct time_window *window, const struct lanes *timeline)
{
    return ldexp(length_of(timeline), -window->zoom);
}

static double clamp(double value, double low, double high)
{
    return fmax(low, fmin(value, high));
}

struct time_scale time_window_fit(struct time_window *window, const struct lanes *timeline,
                                  int width)
{
    const double span = span_of(window, timeline);
    const double step = span / int_max(width, 1);
    window->cursor = clamp(window->cursor, 0, length_of(timeline));
    if (window->cursor < window->from || window->cursor > window->from + span)
        window->from = window->cursor - span / 2;
    window->from = clamp(window->from, 0, length_of(timeline) - span);
    const int column = page_scale((window->cursor - window->from) / span, width);
    return (struct time_scale){timeline->start + window->from, step, width,
                               int_clamp(column, 0, width - 1)};
}

/* The last column reaches a little further, to take in what starts at the very end. */
double time_scale_edge(const struct time_scale *scale, int column)
{
    return scale->from + scale->step * (column + (column == scale->width ? 1e-3 : 0));
}

static bool holds(const struct track *track, const struct interval *interval)
{
    return (uintptr_t)interval - (uintptr_t)track->intervals.items <
           track->intervals.count * sizeof *interval;
}

const struct interval *time_window_event(const struct time_window *window,
                                         const struct time_scale *scale, const struct lane *lane)
{
    if (holds(&lane->work, window->chosen) || holds(&lane->waits, window->chosen))
        return window->chosen;
    const double from = time_scale_edge(scale, scale->cursor);
    const double to = time_scale_edge(scale, scale->cursor + 1);
    const struct interval *const work = track_find(&lane->work, from, to);
    return work ? work : track_find(&lane->waits, from, to);
}

/* The interval next to `current`, or next to `time` if `current` is not on this track. */
static const struct interval *neighbour(const struct track *track, const struct interval *current,
                                        double time, bool forward)
{
    const size_t index = holds(track, current)
                             ? (size_t)(current - track->intervals.items) + forward
                             : track_count_before(track, time);
    if (forward)
        return index < track->intervals.count ? &track->intervals.items[index] : NULL;
    return index > 0 ? &track->intervals.items[index - 1] : NULL;
}

/* Events go in order of their starts; at the same instant, work comes before waiting. */
static const struct interval *step_from(const struct lane *lane, const struct interval *current,
                                        double cursor, bool forward)
{
    const double time = current ? current->start : cursor;
    const struct interval *const work =
        neighbour(&lane->work, current, current ? nextafter(time, INFINITY) : time, forward);
    const struct interval *const wait = neighbour(&lane->waits, current, time, forward);
    if (!work || !wait)
        return work ? work : wait ? wait : current;
    return (work->start <= wait->start) == forward ? work : wait;
}

/* The cursor stays in its column. */
static void zoom_to(struct time_window *window, int zoom)
{
    zoom = int_clamp(zoom, 0, ZOOM_LIMIT);
    window->from = window->cursor - ldexp(window->cursor - window->from, window->zoom - zoom);
    window->zoom = zoom;
}

static void choose(struct time_window *window, const struct lanes *timeline,
                   const struct interval *event)
{
    window->chosen = event;
    if (event)
        window->cursor = event->start - timeline->start;
}

static void frame_event(struct time_window *window, const struct lanes *timeline,
                        const struct interval *event)
{
    choose(window, timeline, event);
    if (!event)
        return;
    const double halvings = log2(length_of(timeline) / (event->end - event->start)) - 1;
    zoom_to(window, isinf(halvings) ? window->zoom + 1 : (int)halvings);
    window->from = window->cursor - span_of(window, timeline) / 4;
}

bool time_window_act(struct time_window *window, const struct lanes *timeline,
                     const struct lane *lane, int width, int action)
{
    const struct time_scale scale = time_window_fit(window, timeline, width);
    const struct interval *const event = lane ? time_window_event(window, &scale, lane) : NULL;
    const double half = span_of(window, timeline) / 2;
    switch (action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        window->cursor =
            window->from + scale.step * (scale.cursor + (action == ACTION_RIGHT ? 1.5 : -0.5));
        break;
    case PAGE_PAN_LEFT:
    case PAGE_PAN_RIGHT:
        window->from += action == PAGE_PAN_RIGHT ? half : -half;
        window->cursor += action == PAGE_PAN_RIGHT ? half : -half;
        break;
    case ACTION_FIRST:
    case ACTION_LAST:
        window->cursor = action == ACTION_LAST ? length_of(timeline) : 0;
        break;
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
        zoom_to(window, window->zoom + (action == ACTION_ZOOM_IN ? 1 : -1));
        return true;
    case PAGE_NEXT_EVENT:
    case PAGE_PREVIOUS_EVENT:
        if (lane)
            choose(window, timeline,
                   step_from(lane, event, timeline->start + window->cursor,
                             action == PAGE_NEXT_EVENT));
        return true;
    case ACTION_OPEN:
        frame_event(window, timeline, event);
        return true;
    case ACTION_BACK:
        if (window->zoom == 0)
            return false;
        zoom_to(window, 0);
        return true;
    default:
        return false;
    }
    window->chosen = NULL;
    return true;
}
