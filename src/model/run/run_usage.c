#include "model/run/run_usage.h"

#include "model/run/seek.h"
#include "model/run/source.h"

static struct pool_usage usage_in_run(const struct snapshot *snapshot, struct pool pool)
{
    const struct gauge gauge = snapshot_gauge(snapshot, pool);
    /* A scope that spans missing records may be paired with another's end. */
    const int64_t pinned =
        snapshot->gaps_unplaced
            ? UNKNOWN
            : figure_min(totals_pool(&snapshot->totals, pool)->pinned, gauge.peak);
    return (struct pool_usage){
        .most = {pinned, gauge.peak},
        .percent = {figure_percent(figure_min(pinned, gauge.usable), gauge.usable),
                    gauge.peak_percent}};
}

void usage_add_maxima(struct usage *usage, const struct snapshot *snapshot)
{
    usage->capacities = snapshot->run->capacities;
    for (int index = 0; index < pool_count(snapshot->totals.ring_count); index++)
        pool_usage_raise(&usage->pools[index], usage_in_run(snapshot, pool_at(index)));
}

static void add_whole_run(struct usage *usage, const struct snapshot *snapshot)
{
    const struct run *const run = snapshot->run;
    struct trend_step step = {.runs = 1,
                              .last_run = figure_sum(run->number, run->source->runs_missed),
                              .time = figure_or(run->info.started, run->first_seen)};
    for (int index = 0; index < TREND_POOLS; index++) {
        const struct pool_usage used = usage_in_run(snapshot, pool_at(index));
        for (int measure = 0; measure < USAGE_MEASURES; measure++)
            step.most[measure][index] = used.most[measure];
    }
    usage->whole_runs++;
    usage->latest_whole = run->number;
    trend_add(&usage->trend, &step);
}

void usage_add_ended_run(struct usage *usage, const struct run *run)
{
    struct snapshot snapshot;
    snapshot_latest(&snapshot, run);
    usage_add_maxima(usage, &snapshot);
    if (run->end_kind == VERDICT_FINISHED && snapshot.totals.root_closed &&
        run->number > usage->latest_whole)
        add_whole_run(usage, &snapshot);
}
