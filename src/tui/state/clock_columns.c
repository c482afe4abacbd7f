#include "tui/state/clock_columns.h"

#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/integer.h"
#include "model/run/session.h"
#include "tui/state/runs.h"

enum {
    TURNS_IN_A_SPAN = 6,
    LEAST_FRAMES_IN_A_SPAN = 32,
    MOST_CELLS = 4, /* for one column */
};

static const int64_t USUAL_SPAN = 45 * SECOND; /* or up to twice that: steps are round */
static const int64_t LEAST_SPAN = 6 * SECOND;
static const int64_t LEAST_STEP = SECOND / 16; /* a live source is looked at about this often */
static const int64_t SETTLING_TIME = SECOND;   /* an event can be a little older than the last */

void clock_columns_roll(struct clock_columns *chart, int64_t began, int64_t now, int width)
{
    const int64_t refresh = figure_min(chart->refresh, 2 * SECOND);
    const int64_t least_span = figure_max(LEAST_SPAN, LEAST_FRAMES_IN_A_SPAN * refresh);
    const int64_t span = figure_min(figure_max(now - began, least_span), USUAL_SPAN);
    chart->step = LEAST_STEP;
    while (chart->step * int_max(width, 1) < span)
        chart->step *= 2;

    /* A frame adds at most one column. Where that is too slow to fill the graph, they are wider. */
    chart->cells = 1;
    for (; chart->step < refresh; chart->step *= 2)
        chart->cells = int_min(2 * chart->cells, MOST_CELLS);
    chart->count = int_max(width / chart->cells, 1);
    chart->step = chart->zoom < 0 ? chart->step << -chart->zoom
                                  : figure_max(chart->step >> chart->zoom, LEAST_STEP);

    /* It moves several columns at a time: each move has to send every column to the terminal. */
    const int64_t turn = int_max(chart->count / TURNS_IN_A_SPAN, 1);
    const int64_t beyond = now / chart->step - began / chart->step + 1 - chart->count;
    chart->first = began / chart->step + (figure_max(beyond, 0) + turn - 1) / turn * turn;
}

void clock_columns_span(struct clock_columns *chart, int64_t began, int64_t ended, int width)
{
    chart->cells = 1;
    chart->count = int_max(width, 1);
    chart->step = (ended - began) / int_max(width - 1, 1) + 1;
    chart->first = began / chart->step;
}

static void widen(struct extent *extent, struct extent other)
{
    if (!figure_known(other.max))
        return;
    extent->min = figure_min(figure_or(extent->min, INT64_MAX), other.min);
    extent->max = figure_max(extent->max, other.max);
}

/* One column's times, both included, and the extent of each series in it. */
struct column_range {
    int64_t from;
    int64_t to;
    const struct series *series;
    size_t series_count;
    struct extent *extents;
};

/* The record before the column counts too: its level held until the next one came. */
static void add_records(const struct column_range *range, const struct run *run)
{
    const int64_t first = figure_max(timeline_records_at(&run->timeline, range->from - 1) - 1, 0);
    const int64_t end =
        range->to >= run->last_seen ? run->records : timeline_records_at(&run->timeline, range->to);
    struct extent extents[POOL_LIMIT];
    if (end <= first)
        return;
    history_columns(run, (struct window){first, end - first, end, 1}, range->series,
                    range->series_count, extents);
    for (size_t i = 0; i < range->series_count; i++)
        widen(&range->extents[i], extents[i]);
}

static void add_readings(const struct column_range *range, const struct run *run)
{
    const struct observation *const last = timeline_observation_at(&run->timeline, range->to);
    const struct observation *const before = timeline_observation_at(&run->timeline, range->from);
    for (const struct observation *seen = before ? before : run->timeline.observations.items;
         last && seen <= last; seen++) {
        for (size_t i = 0; i < range->series_count; i++) {
            const struct pool pool = range->series[i].pool;
            const int64_t level = level_clamp(reading_level(&seen->reading, pool),
                                              capacity_of(&run->capacities, pool));
            widen(&range->extents[i], (struct extent){level, level});
        }
    }
}

static void measure_column(const struct column_range *range, const struct source *source)
{
    for (size_t i = 0; i < range->series_count; i++)
        range->extents[i] = (struct extent){UNKNOWN, UNKNOWN};
    const struct run *const first = source_run_at(source, range->from);
    for (size_t at = first ? runs_index(first) : 0;
         at < source->runs.count && range->from <= range->to; at++) {
        const struct run *const run = source->runs.items[at];
        if (run->first_seen > range->to)
            break;
        if (run_is_timed(run) && (run->last_seen >= range->from || !run->ended)) {
            add_records(range, run);
            add_readings(range, run);
        }
    }
}

static uint64_t identity_of(const struct clock_columns *chart, const struct source *source,
                            const struct series *series, size_t series_count)
{
    uint64_t hash = hash_number(hash_number(HASH_START, source->key), (uint64_t)chart->step);
    hash = hash_number(hash, (uint64_t)chart->count);
    for (size_t i = 0; i < series_count; i++)
        hash = hash_byte(hash, (uint8_t)pool_index(series[i].pool));
    return hash;
}

void clock_columns_measure(struct clock_columns *chart, const struct source *source, int64_t now,
                           const struct series *series, size_t series_count)
{
    const uint64_t identity = identity_of(chart, source, series, series_count);
    const int64_t shift = chart->first - chart->measured_first;
    const int64_t kept = identity == chart->identity && shift >= 0
                             ? figure_min(chart->settled, now / chart->step) - chart->first
                             : 0;
    ARRAY_RESERVE(&chart->extents, series_count * (size_t)chart->count + 1);
    struct extent *const extents = chart->extents.items;
    if (kept > 0)
        memmove(extents, &extents[(size_t)shift * series_count],
                (size_t)kept * series_count * sizeof *extents);

    for (int64_t column = figure_max(kept, 0); column < chart->count; column++) {
        const int64_t from = (chart->first + column) * chart->step;
        measure_column(&(struct column_range){from, figure_min(from + chart->step - 1, now), series,
                                              series_count,
                                              &extents[(size_t)column * series_count]},
                       source);
    }
    chart->identity = identity;
    chart->series_count = series_count;
    chart->measured_first = chart->first;
    chart->settled = figure_min((now - SETTLING_TIME) / chart->step, chart->first + chart->count);
}

struct extent clock_columns_extent(const struct clock_columns *chart, size_t series, int cell)
{
    const int column = cell / chart->cells;
    if (cell < 0 || column >= chart->count)
        return (struct extent){UNKNOWN, UNKNOWN};
    return chart->extents.items[(size_t)column * chart->series_count + series];
}

int clock_columns_cell_of(const struct clock_columns *chart, int64_t time)
{
    return (int)(time / chart->step - chart->first + 1) * chart->cells - 1;
}

void clock_columns_free(struct clock_columns *chart)
{
    ARRAY_FREE(&chart->extents);
}
