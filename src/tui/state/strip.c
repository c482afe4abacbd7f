#include "tui/state/strip.h"

#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "tui/state/runs.h"
#include "tui/widget/canvas.h"

enum {
    EXACT_WIDTH_LIMIT = BUFFER_RECORDS / 4,
    MOST_GROWTH = 14,
    LEAST_ROOM = 256,
};

static const int64_t LEAST_STEP = 250 * MILLISECOND;
static const int64_t HORIZON = 60 * SECOND;

static int64_t divide_up(int64_t amount, int64_t parts)
{
    return amount / parts + (amount % parts > 0);
}

static int64_t power_of_two_from(int64_t least)
{
    int64_t power = 1;
    while (power < least && power <= INT64_MAX / 2)
        power *= 2;
    return power;
}

/* History answers for whole blocks without decoding them, so wide columns are made of those. */
static int64_t width_for(int64_t records, int columns)
{
    const int64_t least = figure_max(divide_up(records, columns), 1);
    const int64_t grain = least <= EXACT_WIDTH_LIMIT ? 1
                          : least <= BUFFER_RECORDS
                              ? EXACT_WIDTH_LIMIT
                              : figure_max(power_of_two_from(least) / 8, BUFFER_RECORDS);
    return divide_up(least, grain) * grain;
}

/* For another minute at the pace so far, or as much as the run before took. */
static int64_t room_to_grow(const struct run *run)
{
    const struct run *const previous = runs_beside(run, -1);
    const int64_t records = figure_max(run->records, 1);
    const int64_t age = run->last_seen - figure_or(run->info.started, run->first_seen);
    if (previous && previous->records > records)
        return previous->records;
    const int64_t factor = 2 + HORIZON / figure_max(age, HORIZON / MOST_GROWTH);
    return figure_max(records * factor, LEAST_ROOM);
}

static int64_t records_to_span(struct strip *strip, const struct run *run)
{
    const int64_t records = figure_max(run->records, 1);
    const int64_t still_for = timeline_still_for(&run->timeline, run->last_seen);
    if (run->ended || still_for >= run->settings->stall_after)
        return records;
    if (!strip->leaves_room || !run_is_timed(run))
        return power_of_two_from(records);
    if (strip->room_for != run->order || strip->room < records)
        strip->room = room_to_grow(run);
    strip->room_for = run->order;
    return strip->room;
}

void strip_place(struct strip *strip, const struct run *run, int64_t cursor, int width)
{
    struct window *const window = &strip->window;
    const int64_t records = records_to_span(strip, run);
    width = int_max(width, 1);
    strip->fit = width_for(records, width);
    const bool whole = strip->zoom == 0 || strip->zoom >= strip->fit;
    strip->cells = width;
    window->width = whole ? strip->fit : strip->zoom;
    window->columns = (size_t)figure_min(divide_up(records, window->width), width);

    /* It turns half a page at a time: scrolling by columns would resend every one of them. */
    const int64_t columns = (int64_t)window->columns;
    const int64_t at = figure_max(cursor, 0) / window->width;
    int64_t first = window->first / window->width;
    if (at < first || at >= first + columns)
        first = at - columns / 2;
    first = figure_max(figure_min(first, divide_up(records, window->width) - columns), 0);
    window->first = whole ? 0 : first * window->width;
}

static uint64_t identity_of(const struct window *window, const struct run *run,
                            const struct series *series, size_t series_count)
{
    const uint64_t parts[] = {run->source->key, (uint64_t)run->number, (uint64_t)window->first,
                              (uint64_t)window->width, window->columns};
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_number(hash, parts[i]);
    for (size_t i = 0; i < series_count; i++) {
        hash = hash_byte(hash, (uint8_t)pool_index(series[i].pool));
        hash = hash_byte(hash, (uint8_t)series[i].metric);
        hash = hash_number(hash, (uint64_t)capacity_of(&run->capacities, series[i].pool));
    }
    return hash;
}

void strip_measure(struct strip *strip, const struct run *run, int64_t end,
                   const struct series *series, size_t series_count)
{
    struct window *const window = &strip->window;
    const uint64_t identity = identity_of(window, run, series, series_count);
    const bool same = identity == strip->identity;
    if (same && end == window->end)
        return;
    const int64_t settled = same ? figure_min(end, window->end) - window->first : 0;
    const size_t kept =
        (size_t)figure_min(figure_max(settled, 0) / window->width, (int64_t)window->columns);
    strip->identity = identity;
    window->end = end;
    ARRAY_RESERVE(&strip->extents, series_count * window->columns + 1);

    const struct window rest = {window->first + (int64_t)kept * window->width, window->width, end,
                                window->columns - kept};
    struct extent *const fresh = memory_new(series_count * rest.columns + 1, sizeof *fresh);
    history_columns(run, rest, series, series_count, fresh);
    for (size_t i = 0; i < series_count; i++)
        memcpy(&strip->extents.items[i * window->columns + kept], &fresh[i * rest.columns],
               rest.columns * sizeof *fresh);
    free(fresh);
}

void strip_of_readings(struct strip *strip, const struct run *run, int64_t time, int width,
                       const struct series *series, size_t series_count)
{
    const size_t columns = (size_t)int_max(width, 1);
    const int64_t span = figure_sum(run->last_seen - run->first_seen, 1);
    const int64_t step =
        power_of_two_from(figure_max(divide_up(span, (int64_t)columns), LEAST_STEP));
    strip->cells = (int)columns;
    strip->window = (struct window){.width = 1, .columns = columns};
    strip->identity = 0;
    ARRAY_RESERVE(&strip->extents, series_count * columns);
    for (size_t i = 0; i < series_count * columns; i++)
        strip->extents.items[i] = (struct extent){UNKNOWN, UNKNOWN};

    /* A reading holds until the next. */
    ARRAY_EACH (seen, &run->timeline.observations) {
        const int64_t until = seen < &ARRAY_LAST(&run->timeline.observations) ? seen[1].time : time;
        const int64_t last = (figure_min(until, time) - run->first_seen) / step;
        for (int64_t column = figure_max(seen->time - run->first_seen, 0) / step;
             seen->time <= time && column <= last && column < (int64_t)columns; column++) {
            for (size_t i = 0; i < series_count; i++) {
                int64_t *const highest = &strip->extents.items[i * columns + (size_t)column].max;
                *highest = figure_max(*highest, reading_level(&seen->reading, series[i].pool));
            }
        }
    }
}

struct extent strip_extent(const struct strip *strip, size_t series, int cell)
{
    const size_t columns = strip->window.columns;
    if (cell < 0 || cell >= strip->cells)
        return (struct extent){UNKNOWN, UNKNOWN};
    return strip->extents.items[series * columns + (size_t)cell * columns / (size_t)strip->cells];
}

int64_t strip_highest(const struct strip *strip, size_t series)
{
    int64_t highest = UNKNOWN;
    for (size_t column = 0; column < strip->window.columns; column++)
        highest =
            figure_max(highest, strip->extents.items[series * strip->window.columns + column].max);
    return highest;
}

int strip_cell_of(const struct strip *strip, int64_t record)
{
    const int64_t columns = (int64_t)strip->window.columns;
    const int64_t column = (record - strip->window.first) / strip->window.width;
    if (record < strip->window.first || column >= columns)
        return -1;
    const int64_t first = divide_up(column * strip->cells, columns);
    return (int)((first + divide_up((column + 1) * strip->cells, columns) - 1) / 2);
}

void strip_zoom(struct strip *strip, int direction, int64_t cursor)
{
    const int64_t width = figure_max(strip->window.width, 1);
    strip->zoom = direction > 0 ? figure_max(power_of_two_from(width) / 2, 1) : 2 * width;
    strip->window.first =
        figure_max(cursor - strip->zoom * (int64_t)(strip->window.columns / 2), 0);
    if (strip->zoom >= strip->fit)
        strip->zoom = 0;
}

void strip_free(struct strip *strip)
{
    ARRAY_FREE(&strip->extents);
}
