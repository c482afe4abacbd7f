#include "output/settled_runs.h"

#define SETTLING_TIME (3 * SECOND) /* a polled duration waits 2 s for the log's */

/* Together these stay below the fewest runs that a series keeps. */
enum {
    SETTLING_RUNS = 24,
    EVENTS_PER_LOOK = 32
};

static bool is_settled(const struct source *source, const struct timed_run *timed, size_t later)
{
    const struct run *const run = source_find_run(source, (uint64_t)timed->timing.number);
    if (later >= SETTLING_RUNS && timed->counted)
        return true;
    if (run && !run->ended && later < SETTLING_RUNS)
        return false;
    const int64_t end = figure_sum(timed->timing.started, timed->timing.duration);
    return source->last_seen - figure_max(end, run ? run->last_seen : UNKNOWN) >= SETTLING_TIME ||
           (later >= SETTLING_RUNS && !figure_known(source->last_seen)) ||
           (source->gone && (timed->timing.exact || !source->series.has_exact));
}

static struct settled_cursor *cursor_of(struct settled_runs *settled, const struct source *source,
                                        size_t hint)
{
    for (size_t i = 0; i < settled->cursors.count; i++) {
        struct settled_cursor *const cursor =
            &settled->cursors.items[(hint + i) % settled->cursors.count];
        if (cursor->source == source->first_key)
            return cursor;
    }
    if (settled->cursors.count == (size_t)2 * SOURCE_LIMIT) {
        size_t kept = 0;
        ARRAY_EACH (cursor, &settled->cursors)
            ARRAY_EACH (other, &settled->session->sources)
                if ((*other)->first_key == cursor->source)
                    settled->cursors.items[kept++] = *cursor;
        settled->cursors.count = kept;
    }
    ARRAY_PUSH(&settled->cursors, (struct settled_cursor){source->first_key, 0});
    return &ARRAY_LAST(&settled->cursors);
}

void settled_runs_flush(struct settled_runs *settled, bool is_final)
{
    size_t timed_sources = 0;
    ARRAY_EACH (source, &settled->session->sources) {
        const struct run_series *const series = &(*source)->series;
        if (series->runs.count == 0)
            continue;
        struct settled_cursor *const cursor = cursor_of(settled, *source, timed_sources++);
        size_t at = series->runs.count;
        while (at > 0 && series->runs.items[at - 1].timing.number > cursor->number)
            at--;
        for (; at < series->runs.count; at++) {
            const struct timed_run *const run = &series->runs.items[at];
            if (!is_final && !is_settled(*source, run, series->runs.count - 1 - at))
                break;
            cursor->number = run->timing.number;
            settled->take(settled->context, *source, run);
        }
    }
    settled->events = 0;
}

void settled_runs_take(struct settled_runs *settled, const struct feed_event *event)
{
    settled->events += event->kind == EVENT_LOGGED_RUN || event->kind == EVENT_RUN_TIMED ||
                       event->kind == EVENT_RUN_ENDED;
    if (settled->events >= EVENTS_PER_LOOK)
        settled_runs_flush(settled, false);
}

void settled_runs_free(struct settled_runs *settled)
{
    ARRAY_FREE(&settled->cursors);
}
