#include "model/summary/rank_series.h"

size_t rank_series_count_before(const struct rank_series *series, int64_t dispatch)
{
    size_t low = 0;
    for (size_t high = series->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (figure_or(series->runs[middle].dispatch, INT64_MAX) < dispatch)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct rank_run *rank_series_find(const struct rank_series *series, int64_t dispatch)
{
    const size_t at = rank_series_count_before(series, dispatch);
    return at < series->count && series->runs[at].dispatch == dispatch ? &series->runs[at] : NULL;
}

const struct rank_run *rank_series_before(const struct rank_series *series, int64_t dispatch)
{
    const size_t at = rank_series_count_before(series, dispatch);
    return at > 0 ? &series->runs[at - 1] : NULL;
}

int64_t rank_series_idle_before(const struct rank_series *series, const struct rank_run *run)
{
    if (run == series->runs || run[-1].dispatch != run->dispatch - 1 ||
        !figure_known(run->started) || !figure_known(rank_run_end(run - 1)))
        return UNKNOWN;
    return figure_max(run->started - rank_run_end(run - 1), 0);
}
