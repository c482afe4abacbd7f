#include "output/html/plot.h"

#include "model/run/ledger.h"

enum {
    /* A record samples one ring, and alone it takes fewer bytes than a step of several. */
    RECORDS_FOR_A_STEP = 8,
    END_SHARE = 4, /* of the step limit: how many records at the run's end stay single */
    NEAR_SHARE = 64
};

static const struct mark NO_MARK = {.value = UNKNOWN, .record = UNKNOWN};

struct builder {
    struct plot *plot;
    const struct snapshot *snapshot;
    int64_t focus;
    int64_t limit;
    int64_t width;                 /* of a step, in records */
    int64_t next_step[POOL_LIMIT]; /* a record from this one on begins a new step */
    int64_t highest[POOL_LIMIT];   /* since the pool last drained */
};

static void note_gap(const struct builder *builder, int64_t record)
{
    struct plot *const plot = builder->plot;
    if (plot->gaps.count == 0 ||
        ARRAY_LAST(&plot->gaps) / builder->width != record / builder->width)
        ARRAY_PUSH(&plot->gaps, record);
}

static bool is_near(const struct builder *builder, int64_t record, int64_t other)
{
    return figure_known(other) && llabs(record - other) <= builder->limit / NEAR_SHARE;
}

static bool stays_single(const struct builder *builder, int index, int64_t record)
{
    return record >= builder->plot->records - builder->limit / END_SHARE ||
           is_near(builder, record, builder->focus) ||
           is_near(builder, record,
                   builder->snapshot->totals.pools[index].best[METRIC_LEVEL].record);
}

static void count_drain(struct builder *builder, int index, int64_t level)
{
    int64_t *const highest = &builder->highest[index];
    const bool drained = *highest > 0 && level <= *highest / 2;
    builder->plot->rows[index].drains += drained;
    *highest = drained ? level : figure_max(*highest, level);
}

static void add_sample(struct builder *builder, int index, struct mark level, int64_t allocation)
{
    struct plot *const plot = builder->plot;
    struct plot_row *const row = &plot->rows[index];
    const int64_t record = level.record;
    const bool single = stays_single(builder, index, record);
    if (single || record >= builder->next_step[index] ||
        (plot->gaps.count > 0 && ARRAY_LAST(&plot->gaps) > ARRAY_LAST(&row->steps).last)) {
        ARRAY_PUSH(&row->steps,
                   (struct plot_step){
                       .first = record, .top = NO_MARK, .largest = NO_MARK, .low = level.value});
        builder->next_step[index] = single ? 0 : (record / builder->width + 1) * builder->width;
    }
    struct plot_step *const step = &ARRAY_LAST(&row->steps);
    step->last = record;
    step->exit = level.value;
    step->low = figure_min(step->low, level.value);
    if (level.value > step->top.value) {
        step->top = level;
        step->allocation = allocation;
    }
    if (allocation > step->largest.value)
        step->largest = (struct mark){allocation, record, level.site};
    count_drain(builder, index, level.value);
}

static bool add_record(void *context, const struct run_totals *totals, const struct sample *sample)
{
    struct builder *const builder = context;
    const int64_t record = totals->records - 1;
    const bool any_edge = builder->snapshot->gaps_unplaced;
    if (totals->last_gap == record || (any_edge && record > 0 && record % BUFFER_RECORDS == 0))
        note_gap(builder, record);

    /* Across a buffer's edge that may be a gap, a begin and an end may only look like a pair. */
    const int64_t began = sample->closed ? totals->open[totals->open_count].record : record;
    const bool paired = !any_edge || began / BUFFER_RECORDS == record / BUFFER_RECORDS;
    for (enum resource resource = 0; resource < (int)RESOURCE_COUNT; resource++) {
        const int64_t *const values = sample->values[resource];
        if (figure_known(values[METRIC_LEVEL]))
            add_sample(builder, pool_index((struct pool){resource, totals->last.ring}),
                       (struct mark){values[METRIC_LEVEL], record, totals->last.site},
                       paired ? values[METRIC_SCOPE_ALLOC] : UNKNOWN);
    }
    return true;
}

static void add_folded_step(struct plot_row *row, struct plot_step step)
{
    struct plot_step *const before = row->steps.count > 0 ? &ARRAY_LAST(&row->steps) : NULL;
    if (before && before->top.value == step.top.value && before->top.record == step.top.record &&
        before->low == step.low)
        before->last = step.last;
    else
        ARRAY_PUSH(&row->steps, step);
}

/* Of folded records only the lowest and highest levels remain, and the run's own peak. */
static void add_folded_steps(const struct builder *builder, int index, struct window window,
                             const struct run_totals *after)
{
    struct plot_row *const row = &builder->plot->rows[index];
    const struct mark peak = builder->snapshot->totals.pools[index].best[METRIC_LEVEL];
    struct extent *const extents = memory_new(window.columns, sizeof *extents);
    history_columns(builder->snapshot->run, window, &(struct series){pool_at(index), METRIC_LEVEL},
                    1, extents);
    for (size_t i = 0; i < window.columns; i++) {
        const int64_t first = (int64_t)i * window.width;
        const int64_t last = figure_min(first + window.width, window.end) - 1;
        const bool has_peak = peak.record >= first && peak.record <= last;
        if (figure_known(extents[i].max))
            add_folded_step(row,
                            (struct plot_step){
                                .first = first,
                                .last = last,
                                .top = has_peak ? peak : (struct mark){extents[i].max, UNKNOWN, 0},
                                .allocation = UNKNOWN,
                                .largest = NO_MARK,
                                .low = extents[i].min,
                                .exit = extents[i].max});
    }
    if (row->steps.count > 0)
        ARRAY_LAST(&row->steps).exit = after->pools[index].level;
    free(extents);
}

static void add_folded_records(const struct builder *builder, int64_t end)
{
    const struct snapshot *const snapshot = builder->snapshot;
    const int64_t width = figure_max(builder->width, BUFFER_RECORDS);
    const struct window window = {
        .width = width, .end = end, .columns = (size_t)((end + width - 1) / width)};
    struct run_totals after;
    if (end == 0 || !history_totals(snapshot->run, end, &after))
        return;
    for (int index = 0; index < pool_count(snapshot->totals.ring_count); index++)
        add_folded_steps(builder, index, window, &after);
    if (snapshot->gaps_unplaced)
        for (int64_t edge = width; edge < end; edge += width)
            note_gap(builder, edge);
    else if (figure_known(after.last_gap))
        note_gap(builder, after.last_gap);
}

void plot_of(struct plot *plot, const struct snapshot *snapshot, int64_t focus, size_t step_limit)
{
    const struct run *const run = snapshot->run;
    *plot = (struct plot){.records = run->history ? snapshot->totals.records : 0};
    if (plot->records == 0)
        return;
    struct builder builder = {plot, snapshot, focus, (int64_t)step_limit, .width = 1};
    if (plot->records > RECORDS_FOR_A_STEP * builder.limit)
        while (plot->records > builder.width * builder.limit)
            builder.width *= 2;

    const int64_t first = history_first_record(run);
    add_folded_records(&builder, first);
    history_walk(run, first, plot->records, add_record, &builder);

    const struct ledger ledger = ledger_of(snapshot, COLLECTOR_SCOPE_STATS);
    if (ledger_has_loss(&ledger) && !snapshot->totals.root_closed &&
        (snapshot->end_unsure || plot->gaps.count == 0))
        ARRAY_PUSH(&plot->gaps, plot->records);
}

void plot_free(struct plot *plot)
{
    for (int index = 0; index < POOL_LIMIT; index++)
        ARRAY_FREE(&plot->rows[index].steps);
    ARRAY_FREE(&plot->gaps);
}
