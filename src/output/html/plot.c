#include "output/html/plot.h"

static struct window window_over(int64_t records, size_t column_limit)
{
    int64_t width = 1;
    while ((records + width - 1) / width > (int64_t)column_limit)
        width *= 2;
    return (struct window){
        .width = width, .end = records, .columns = (size_t)((records + width - 1) / width)};
}

static void fill_extents(struct plot *plot, const struct run *run, struct pool pool)
{
    const size_t count = plot->window.columns;
    const struct series series[] = {{pool, METRIC_LEVEL}, {pool, METRIC_SCOPE_ALLOC}};
    struct extent *const extents = memory_new(COUNT_OF(series) * count, sizeof *extents);
    history_columns(run, plot->window, series, COUNT_OF(series), extents);

    struct plot_column *const row = plot_row(plot, pool);
    for (size_t i = 0; i < count; i++)
        row[i] = (struct plot_column){.top = {.value = extents[i].max, .record = UNKNOWN},

                                      .allocation = extents[count + i].max};
    free(extents);
}

/* Extents say how high a column went; only the records say where. */
struct search {
    const struct plot *plot;
    size_t column;
    struct mark latest[POOL_LIMIT];
};

static void claim_top(const struct plot *plot, struct pool pool, size_t column, struct mark mark)
{
    struct mark *const top = &plot_row(plot, pool)[column].top;
    if (top->value == mark.value && !figure_known(top->record))
        *top = mark;
}

static bool search_record(void *context, const struct run_totals *totals,
                          const struct sample *sample)
{
    struct search *const search = context;
    const struct plot *const plot = search->plot;
    const int64_t record = totals->records - 1;

    /* A ring keeps its level between samples, so an earlier record may be a column's top. */
    if (record % plot->window.width == 0) {
        search->column = (size_t)(record / plot->window.width);
        for (int i = 1; i < plot->pools; i++)
            if (plot->window.width > 1 || pool_at(i).ring != totals->last.ring)
                claim_top(plot, pool_at(i), search->column, search->latest[i]);
    }
    for (enum resource resource = 0; resource < (int)RESOURCE_COUNT; resource++) {
        const struct pool pool = {resource, totals->last.ring};
        const struct mark mark = {sample->values[resource][METRIC_LEVEL], record,
                                  totals->last.site};
        search->latest[pool_index(pool)] = mark;
        claim_top(plot, pool, search->column, mark);
    }
    return true;
}

static void find_tops(const struct plot *plot, const struct snapshot *snapshot)
{
    const int64_t first = history_first_record(snapshot->run);
    struct search search = {.plot = plot, .column = (size_t)(first / plot->window.width)};
    for (int i = 0; i < plot->pools; i++) {
        search.latest[i] = (struct mark){.value = UNKNOWN, .record = UNKNOWN};

        /* The run's own peak keeps its place even when its records were folded. */
        const struct mark peak = snapshot->totals.pools[i].best[METRIC_LEVEL];
        if (figure_known(peak.value))
            plot_row(plot, pool_at(i))[peak.record / plot->window.width].top = peak;
    }
    history_walk(snapshot->run, first, plot->window.end, search_record, &search);
}

void plot_of(struct plot *plot, const struct snapshot *snapshot, size_t column_limit)
{
    *plot = (struct plot){0};
    if (!snapshot->run->history || snapshot->totals.records == 0)
        return;
    plot->window = window_over(snapshot->totals.records, column_limit);
    plot->pools = pool_count(snapshot->totals.ring_count);
    plot->columns = memory_new((size_t)plot->pools * plot->window.columns, sizeof *plot->columns);
    for (int i = 0; i < plot->pools; i++)
        fill_extents(plot, snapshot->run, pool_at(i));
    find_tops(plot, snapshot);
}

void plot_free(struct plot *plot)
{
    free(plot->columns);
    *plot = (struct plot){0};
}
