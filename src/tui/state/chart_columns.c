#include "tui/state/chart_columns.h"

#include <string.h>

#include "base/hash.h"
#include "base/integer.h"
#include "model/run/source.h"

enum {
    EXACT_WIDTH_LIMIT = BUFFER_RECORDS / 4,
};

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

/* A run that still grows gets room for that, so that its columns are seldom laid out anew. */
static int64_t records_to_span(const struct run *run)
{
    const int64_t records = figure_max(run->records, 1);
    const int64_t still_for = timeline_still_for(&run->timeline, run->last_seen);
    const bool grows = !run->ended && still_for < run->settings->stall_after;
    return grows ? power_of_two_from(records) : records;
}

void chart_columns_place(struct chart_columns *chart, const struct run *run, int64_t cursor,
                         int width)
{
    struct window *const window = &chart->window;
    const int64_t records = records_to_span(run);
    width = int_max(width, 1);
    chart->fit = width_for(records, width);
    const bool whole = chart->zoom == 0 || chart->zoom >= chart->fit;
    chart->cells = width;
    window->width = whole ? chart->fit : chart->zoom;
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

void chart_columns_measure(struct chart_columns *chart, const struct run *run, int64_t end,
                           const struct series *series, size_t series_count)
{
    struct window *const window = &chart->window;
    const uint64_t identity = identity_of(window, run, series, series_count);
    const bool same = identity == chart->identity;
    if (same && end == window->end)
        return;
    const int64_t settled = same ? figure_min(end, window->end) - window->first : 0;
    const size_t kept =
        (size_t)figure_min(figure_max(settled, 0) / window->width, (int64_t)window->columns);
    chart->identity = identity;
    window->end = end;
    ARRAY_RESERVE(&chart->extents, series_count * window->columns + 1);

    const struct window rest = {window->first + (int64_t)kept * window->width, window->width, end,
                                window->columns - kept};
    struct extent *const fresh = memory_new(series_count * rest.columns + 1, sizeof *fresh);
    history_columns(run, rest, series, series_count, fresh);
    for (size_t i = 0; i < series_count; i++)
        memcpy(&chart->extents.items[i * window->columns + kept], &fresh[i * rest.columns],
               rest.columns * sizeof *fresh);
    free(fresh);
}

struct extent chart_columns_extent(const struct chart_columns *chart, size_t series, int cell)
{
    const size_t columns = chart->window.columns;
    if (cell < 0 || cell >= chart->cells)
        return (struct extent){UNKNOWN, UNKNOWN};
    return chart->extents.items[series * columns + (size_t)cell * columns / (size_t)chart->cells];
}

int64_t chart_columns_highest(const struct chart_columns *chart, size_t series)
{
    int64_t highest = UNKNOWN;
    for (size_t column = 0; column < chart->window.columns; column++)
        highest =
            figure_max(highest, chart->extents.items[series * chart->window.columns + column].max);
    return highest;
}

int chart_columns_cell_of(const struct chart_columns *chart, int64_t record)
{
    const int64_t columns = (int64_t)chart->window.columns;
    const int64_t column = (record - chart->window.first) / chart->window.width;
    if (record < chart->window.first || column >= columns)
        return -1;
    const int64_t first = divide_up(column * chart->cells, columns);
    return (int)((first + divide_up((column + 1) * chart->cells, columns) - 1) / 2);
}

void chart_columns_zoom(struct chart_columns *chart, int direction, int64_t cursor)
{
    const int64_t width = figure_max(chart->window.width, 1);
    chart->zoom = direction > 0 ? figure_max(power_of_two_from(width) / 2, 1) : 2 * width;
    chart->window.first =
        figure_max(cursor - chart->zoom * (int64_t)(chart->window.columns / 2), 0);
    if (chart->zoom >= chart->fit)
        chart->zoom = 0;
}

void chart_columns_free(struct chart_columns *chart)
{
    ARRAY_FREE(&chart->extents);
}
