#include "output/metrics/metrics.h"

#include <string.h>

#include "model/diagnosis/verdict_rules.h"
#include "model/run/ledger.h"
#include "model/run/seek.h"

/* Once a link is back, a run that still goes on is announced again within this time. */
#define RETURN_TIME (5 * SECOND)

struct metered_run {
    struct device *device;
    int64_t counted[LIVE_COLLECTORS][FATE_COUNT]; /* what it has added to the device's */
    struct peak held[POOL_LIMIT];                 /* the latest levels */
    bool ended;
    bool counted_end;
    enum verdict_kind end_kind;
    int64_t
        cut_off_at; /* when its link last dropped or came back; UNKNOWN unless a drop ended it */
};

static bool same_host(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static struct device *device_of(struct metrics *metrics, const struct source *source)
{
    const int64_t id = figure_or(source->info.device, UNKNOWN);
    ARRAY_EACH (device, &metrics->devices)
        if ((*device)->id == id && same_host((*device)->host, source->info.host))
            return *device;

    struct device *const device = memory_new(1, sizeof *device);
    device->host = memory_copy_text(source->info.host);
    device->id = id;
    device->still_for = UNKNOWN;
    run_times_reset_gauges(&device->times);
    for (int i = 0; i < POOL_LIMIT; i++)
        device->pools[i] =
            (struct device_pool){UNKNOWN, UNKNOWN, NO_PEAK, .last_capacity = UNKNOWN};
    ARRAY_PUSH(&metrics->devices, device);
    return device;
}

static void *begin_run(void *context, const struct run *run)
{
    struct metered_run *const state = memory_new(1, sizeof *state);
    state->device = device_of(context, run->source);
    state->cut_off_at = UNKNOWN;
    for (int i = 0; i < POOL_LIMIT; i++)
        state->held[i] = NO_PEAK;
    return state;
}

static struct peak peak_of(const struct run *run, int pool, int64_t level)
{
    const double percent = figure_percent(level, capacity_usable(&run->capacities, pool_at(pool)));
    return (struct peak){level, percent > 100 ? 100 : percent};
}

static void note_peak(const struct metrics *metrics, struct device *device, int pool,
                      struct peak peak)
{
    if (figure_known(peak.level))
        peak_window_add(&device->pools[pool].window, metrics->window, metrics->now, peak);
}

/* The old level counts too: it held until now, however long ago it was sampled. */
static void note_level(const struct metrics *metrics, struct metered_run *state, int pool,
                       struct peak level)
{
    note_peak(metrics, state->device, pool, peak_max(state->held[pool], level));
    state->held[pool] = level;
}

static void note_batch(const struct metrics *metrics, struct metered_run *state,
                       const struct run *run, const struct batch *batch)
{
    int64_t highest[POOL_LIMIT];
    for (int i = 0; i < POOL_LIMIT; i++)
        highest[i] = UNKNOWN;
    for (size_t i = 0; i < batch->count; i++) {
        const struct record *const record = &batch->records[i];
        for (enum resource resource = 0; resource <= RESOURCE_TENSORMAP; resource++) {
            int64_t *const level = &highest[pool_index((struct pool){resource, record->ring})];
            *level = figure_max(*level, record_level(record, &run->capacities, resource));
        }
    }
    struct run_totals room;
    const struct run_totals *const totals = run_current_totals(run, &room);
    for (int i = 0; i < POOL_LIMIT; i++) {
        if (figure_known(highest[i])) {
            note_peak(metrics, state->device, i, peak_of(run, i, highest[i]));
            note_level(metrics, state, i, peak_of(run, i, totals->pools[i].level));
        }
    }
}

static void count_records(struct metered_run *state, const struct snapshot *snapshot)
{
    for (int collector = 0; collector < LIVE_COLLECTORS; collector++) {
        const struct ledger ledger = ledger_of(snapshot, (enum collector)collector);
        const int64_t counts[FATE_COUNT] = {ledger.collected, ledger.dropped, ledger.lost};
        for (int fate = 0; fate < FATE_COUNT; fate++) {
            int64_t *const counted = &state->counted[collector][fate];
            int64_t *const total = &state->device->records[collector][fate];
            if (counts[fate] > *counted) {
                *total = figure_sum(*total, counts[fate] - *counted);
                *counted = counts[fate];
            }
        }
    }
}

static void count_verdict(struct metered_run *state)
{
    state->device->runs[state->end_kind] += !state->counted_end;
    state->counted_end = true;
    state->cut_off_at = UNKNOWN;
}

/* A run that a dropped link has cut off may go on, and is counted at its real end. */
static void count_end(const struct metrics *metrics, struct metered_run *state,
                      const struct run *run)
{
    struct snapshot snapshot;
    snapshot_latest(&snapshot, run);
    count_records(state, &snapshot);
    state->end_kind = verdict_kind_of(run);
    if (source_is_cut_off(metrics->tracker.session, run->source))
        state->cut_off_at = metrics->now;
    else
        count_verdict(state);
    for (int i = 0; i < POOL_LIMIT; i++)
        note_level(metrics, state, i, NO_PEAK);
}

static void take_run_event(void *context, void *own, const struct run *run,
                           const struct feed_event *event)
{
    const struct metrics *const metrics = context;
    struct metered_run *const state = own;
    if (event->kind == EVENT_RECORDS)
        note_batch(metrics, state, run, event->batch);
    for (int i = 0; event->kind == EVENT_READING && i < pool_count(RUNTIME_RINGS); i++)
        note_level(metrics, state, i, peak_of(run, i, reading_level(event->reading, pool_at(i))));
    for (int i = 0; event->kind == EVENT_CAPACITIES && i < POOL_LIMIT; i++)
        state->device->pools[i].last_capacity = capacity_of(&run->capacities, pool_at(i));
    if (run->ended && (!state->ended || event->kind == EVENT_RUN_ENDED))
        count_end(metrics, state, run);
    state->ended = run->ended;
}

static void release_run(void *context, void *own)
{
    (void)context;
    struct metered_run *const state = own;
    if (state->ended)
        count_verdict(state);
    free(state);
}

/* The tracker follows the runs that were seen in memory. A log also has those between two looks. */
static void count_settled_run(void *context, const struct source *source,
                              const struct timed_run *timed)
{
    if (source->info.kind != SOURCE_PROCESS ||
        (!timed->watched && timed->timing.number < source->info.first_run))
        return;
    struct device *const device = device_of(context, source);
    const struct run *const run = source_find_run(source, (uint64_t)timed->timing.number);
    run_times_count(&device->times, timed);
    if (timed->watched)
        return;
    const enum verdict_kind kind = run ? verdict_kind_of(run) : VERDICT_FINISHED;
    const bool failed = timed->timing.outcome == OUTCOME_FAILED && !verdict_kind_is_bad(kind);
    device->runs[failed                    ? VERDICT_RUNTIME_ERROR
                 : kind == VERDICT_RUNNING ? VERDICT_END_NOT_SEEN
                                           : kind]++;
}

struct metrics *metrics_new(const struct session *session, int64_t window)
{
    static const struct tracker_ops OPS = {begin_run, take_run_event, release_run};
    struct metrics *const metrics = memory_new(1, sizeof *metrics);
    metrics->tracker = (struct tracker){.session = session, .ops = &OPS, .context = metrics};
    metrics->settled =
        (struct settled_runs){.session = session, .take = count_settled_run, .context = metrics};
    metrics->window = window;
    return metrics;
}

void metrics_free(struct metrics *metrics)
{
    tracker_close(&metrics->tracker);
    settled_runs_free(&metrics->settled);
    ARRAY_EACH (device, &metrics->devices) {
        free((*device)->host);
        free(*device);
    }
    ARRAY_FREE(&metrics->devices);
    ARRAY_FREE(&metrics->missed);
    free(metrics);
}

static void count_missed_runs(struct metrics *metrics, const struct source *source)
{
    int64_t counted = 0;
    for (size_t i = metrics->missed.count; i-- > 0;) {
        const struct missed_runs missed = metrics->missed.items[i];
        if (missed.source == source->key)
            counted = missed.counted;
        if (missed.source == source->key ||
            !session_find_source(metrics->tracker.session, missed.source))
            ARRAY_REMOVE(&metrics->missed, i, 1);
    }
    struct device *const device = device_of(metrics, source);
    device->runs_missed = figure_sum(device->runs_missed, source->runs_missed - counted);
    ARRAY_PUSH(&metrics->missed,
               (struct missed_runs){source->key, figure_max(source->runs_missed, counted)});
}

static void note_link_change(const struct metrics *metrics, const char *host)
{
    ARRAY_EACH (tracked, &metrics->tracker.runs) {
        struct metered_run *const state = tracked->state;
        if (figure_known(state->cut_off_at) && same_host(state->device->host, host))
            state->cut_off_at = metrics->now;
    }
}

void metrics_take(struct metrics *metrics, const struct feed_event *event, int64_t now)
{
    metrics->now = now;
    tracker_take(&metrics->tracker, event);
    settled_runs_take(&metrics->settled, event);
    if (event->kind == EVENT_SOURCE_SEEN && event->source_info->kind == SOURCE_HOST)
        note_link_change(metrics, event->source_info->host);
    const struct source *const source =
        event->kind == EVENT_RUNS_MISSED
            ? session_find_source(metrics->tracker.session, event->source)
            : NULL;
    /* Where a log is read, it will soon have those runs after all. */
    if (source && !source->series.has_exact)
        count_missed_runs(metrics, source);
}

static void reset_gauges(const struct metrics *metrics, struct device *device)
{
    device->running = 0;
    run_times_reset_gauges(&device->times);
    device->still_for = UNKNOWN;
    for (struct device_pool *pool = device->pools; pool < device->pools + POOL_LIMIT; pool++) {
        pool->peak = peak_window_read(&pool->window, metrics->window, metrics->now);
        pool->capacity = figure_known(pool->peak.level) ? pool->last_capacity : UNKNOWN;
        pool->level = UNKNOWN;
    }
}

/* With no records and no readings, a busy run looks just like a stalled one. */
static bool shows_progress(const struct snapshot *snapshot)
{
    const enum visibility visibility = snapshot->run->source->info.visibility;
    return visibility == VISIBILITY_FULL || visibility == VISIBILITY_STORE_ONLY ||
           (visibility == VISIBILITY_STATS_OFF && figure_known(snapshot->observed.reading_records));
}

/* Where several runs share a device, the metric has the fullest. */
static void add_running(struct metered_run *state, const struct run *run)
{
    struct device *const device = state->device;
    struct snapshot snapshot;
    snapshot_latest(&snapshot, run);
    count_records(state, &snapshot);
    device->running++;
    run_times_add_running(&device->times, &snapshot);
    if (shows_progress(&snapshot))
        device->still_for = figure_max(device->still_for, snapshot.still_for);

    for (int i = 0; i < pool_count(snapshot_ring_count(&snapshot)); i++) {
        const struct gauge gauge = snapshot_gauge(&snapshot, pool_at(i));
        struct device_pool *const pool = &device->pools[i];
        pool->peak = peak_max(pool->peak, (struct peak){gauge.level, gauge.percent});
        if (!figure_known(pool->level) || figure_percent(gauge.level, gauge.capacity) >
                                              figure_percent(pool->level, pool->capacity)) {
            pool->level = gauge.level;
            pool->capacity = gauge.capacity;
        }
    }
}

static bool is_visible(const struct source *source)
{
    return source->info.kind == SOURCE_PROCESS && figure_known(source->info.device) &&
           source->info.visibility != VISIBILITY_NONE && !source->gone;
}

/* Between runs nothing is held and nothing waits. */
static void mark_idle(struct device *device)
{
    device->still_for = 0;
    for (struct device_pool *pool = device->pools; pool < device->pools + POOL_LIMIT; pool++)
        pool->level = figure_known(pool->peak.level) ? 0 : UNKNOWN;
}

/* It ended while the link was down, if the link is back and the run is not. */
static void settle_cut_off(const struct metrics *metrics, struct metered_run *state,
                           const struct run *run)
{
    if (figure_known(state->cut_off_at) && metrics->now - state->cut_off_at >= RETURN_TIME &&
        !source_is_cut_off(metrics->tracker.session, run->source))
        count_verdict(state);
}

void metrics_refresh(struct metrics *metrics, int64_t now)
{
    metrics->now = now;

    settled_runs_flush(&metrics->settled, false);
    ARRAY_EACH (source, &metrics->tracker.session->sources)
        if ((*source)->runs_missed > 0)
            count_missed_runs(metrics, *source);
    ARRAY_EACH (device, &metrics->devices)
        reset_gauges(metrics, *device);
    ARRAY_EACH (tracked, &metrics->tracker.runs) {
        const struct run *const run = tracker_find_run(&metrics->tracker, tracked);
        if (run && !run->ended)
            add_running(tracked->state, run);
        else if (run)
            settle_cut_off(metrics, tracked->state, run);
    }
    /* This also makes a device's counters appear, at zero, before its first run ends. */
    ARRAY_EACH (source, &metrics->tracker.session->sources) {
        struct device *const device = is_visible(*source) ? device_of(metrics, *source) : NULL;
        if (device)
            run_times_add_source(&device->times, *source);
        if (device && device->running == 0)
            mark_idle(device);
    }
}
