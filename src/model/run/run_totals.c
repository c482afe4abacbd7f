#include "model/run/run_totals.h"

#include <string.h>

/* An alert ends this far below where it began, so a level that hovers raises it only once. */
static const double HYSTERESIS = 0.875;

/* One record on its way into the totals. */
struct step {
    const struct record *record;
    const struct capacities *capacities;
    const struct settings *settings;
    const struct scope *closed;    /* the scope that it closes, if their pairing is certain */
    const struct scope *outermost; /* of the open scopes on its ring */
    int64_t index;
};

const char *metric_key(enum metric metric)
{
    static const char *const KEYS[] = {"level", "high_water", "live_at_exit", "scope_alloc"};
    return KEYS[metric];
}

void run_totals_init(struct run_totals *totals)
{
    static const struct mark NO_MARK = {.value = UNKNOWN, .record = UNKNOWN};
    memset(totals, 0, sizeof *totals);
    totals->last_gap = UNKNOWN;
    for (struct pool_totals *pool = totals->pools; pool < totals->pools + POOL_LIMIT; pool++) {
        pool->level = pool->sampled = pool->tail_moved = pool->pinned = pool->peak_own = UNKNOWN;
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            pool->best[metric] = pool->best_within_buffer[metric] = NO_MARK;
    }
}

const struct scope *totals_innermost(const struct run_totals *totals, int ring)
{
    for (int i = totals->open_count - 1; i >= 0; i--)
        if (ring == NO_RING || totals->open[i].ring == ring)
            return &totals->open[i];
    return NULL;
}

bool totals_is_open(const struct run_totals *totals, int64_t begin_record)
{
    for (int i = 0; i < totals->open_count; i++)
        if (totals->open[i].record == begin_record)
            return true;
    return false;
}

/*
 * Pairing is last in, first out. After a gap the depth corrects it: open scopes at or below the
 * record's depth that it does not close must have ended unseen.
 */
static bool pair_scope(struct run_totals *totals, const struct record *record)
{
    const int was_open = totals->open_count;
    while (totals->open_count > 0 && totals->open[totals->open_count - 1].depth >= record->depth)
        totals->open_count--;

    struct scope *const scope = &totals->open[totals->open_count];
    const bool ends = record->flags & RECORD_END;
    const bool closes = ends && totals->open_count < was_open && scope->depth == record->depth &&
                        scope->ring == record->ring && scope->site == record->site;
    const int next_depth =
        totals->last.depth + (totals->records && !(totals->last.flags & RECORD_END));
    const bool nests = record->depth + ends == next_depth;
    if (!nests || (record->flags & RECORD_AFTER_GAP)) {
        totals->gaps++;
        totals->last_gap = totals->records;
    }
    if (!ends) {
        *scope = (struct scope){.record = totals->records,
                                .site = record->site,
                                .depth = record->depth,
                                .ring = record->ring};
        memcpy(scope->spans, record->spans, sizeof scope->spans);
        totals->open_count++;
    }
    totals->scopes += closes;
    totals->root_closed = ends && record->depth == 0;
    return closes;
}

static const struct scope *find_outermost(const struct run_totals *totals, int ring, bool closed)
{
    /* Where no scope is missing, a ring's outermost scope is as deep as the ring's number. */
    const int count = totals->open_count + closed;
    for (int i = totals->gaps == 0 && ring < count && totals->open[ring].ring == ring ? ring : 0;
         i < count; i++)
        if (totals->open[i].ring == ring && totals->open[i].record >= totals->last_gap)
            return &totals->open[i];
    return NULL;
}

void raises_add(struct raises *raises, struct mark mark)
{
    if (raises->count++ == 0)
        raises->first_record = mark.record;
    raises->latest = mark;
}

enum alert_level alert_level_for(struct pool pool, double percent, const struct settings *settings)
{
    if (pool.resource == RESOURCE_DEP_POOL || percent <= 0)
        return ALERT_NONE;
    return percent >= settings->crit   ? ALERT_CRITICAL
           : percent >= settings->warn ? ALERT_WARNING
                                       : ALERT_NONE;
}

/* A warning that grows into a critical alert counts as that alone. Returns whether it rose. */
static bool update_alert(struct pool_totals *state, struct pool pool, const struct step *step)
{
    const double percent = figure_percent(state->level, capacity_usable(step->capacities, pool));
    const enum alert_level rising = alert_level_for(pool, percent, step->settings);
    if (rising > state->alert) {
        state->alert = rising;
        state->alert_worst = rising > state->alert_worst ? rising : state->alert_worst;
        state->alert_raised = (struct mark){state->level, step->index, step->record->site};
        if (rising == ALERT_CRITICAL)
            raises_add(&state->past_alerts[ALERT_CRITICAL], state->alert_raised);
        return true;
    }

    const enum alert_level held = alert_level_for(pool, percent / HYSTERESIS, step->settings);
    state->alert = held < state->alert ? held : state->alert;
    if (state->alert == ALERT_NONE) {
        if (state->alert_worst == ALERT_WARNING)
            raises_add(&state->past_alerts[ALERT_WARNING], state->alert_raised);
        state->alert_worst = ALERT_NONE;
    }
    return false;
}

static void keep_best(struct mark *best, int64_t value, const struct step *step)
{
    if (value > best->value)
        *best = (struct mark){value, step->index, step->record->site};
}

static void update_scope_metrics(struct pool_totals *state, const int64_t *values,
                                 const struct step *step)
{
#pragma GCC unroll 3
    for (int metric = METRIC_HIGH_WATER; metric < METRIC_COUNT; metric++) {
        if (values[metric] <= state->best_within_buffer[metric].value)
            continue;
        keep_best(&state->best[metric], values[metric], step);
        if (step->closed->record / BUFFER_RECORDS == step->index / BUFFER_RECORDS)
            keep_best(&state->best_within_buffer[metric], values[metric], step);
    }
}

static void measure_ring(struct pool_totals *state, enum resource resource, const struct step *step,
                         int64_t *values)
{
    if (resource == RESOURCE_HEAP && step->capacities->heap_wraps)
        return; /* any number of wraps may lie between two records */
    const uint64_t head = step->record->spans[resource].head;
    if (step->outermost)
        state->pinned = figure_max(state->pinned,
                                   counter_distance(step->outermost->spans[resource].head, head));
    if (step->closed) {
        values[METRIC_HIGH_WATER] = counter_distance(step->closed->spans[resource].tail, head);
        values[METRIC_SCOPE_ALLOC] = counter_distance(step->closed->spans[resource].head, head);
    }
}

/* Returns whether the pool's alert level went up. */
static inline bool update_pool(struct run_totals *totals, enum resource resource,
                               const struct step *step, int64_t *values)
{
    const bool on_ring = resource != RESOURCE_TENSORMAP;
    const struct pool pool = {resource, on_ring ? step->record->ring : NO_RING};
    struct pool_totals *const state = &totals->pools[pool_index(pool)];
    const struct span span = on_ring ? step->record->spans[resource] : (struct span){0};
    const int64_t level = record_level(step->record, step->capacities, resource);
    const bool reclaimed = on_ring ? span.tail != state->span.tail : level < state->level;

    state->span = span;
    values[METRIC_LEVEL] = level;
    values[METRIC_LIVE_AT_EXIT] = step->closed ? level : UNKNOWN;
    values[METRIC_HIGH_WATER] = values[METRIC_SCOPE_ALLOC] = UNKNOWN;
    if (!figure_known(level))
        return false;

    /* With masks and no branch, because the processor can't predict whether a tail moves. */
    const int64_t moved = -(int64_t)(reclaimed & figure_known(state->sampled));
    const bool rose = (uint64_t)level > (uint64_t)state->level; /* never from UNKNOWN */
    state->tail_moved = figure_max(state->tail_moved, step->index | ~moved);
    if (resource == RESOURCE_TASK_WINDOW)
        state->still_grown = (state->still_grown + rose) & ~moved;
    state->level = level;
    state->sampled = step->index;
    if (on_ring)
        measure_ring(state, resource, step, values);
    if (step->closed)
        update_scope_metrics(state, values, step);
    if (level > state->best[METRIC_LEVEL].value) {
        keep_best(&state->best[METRIC_LEVEL], level, step);
        state->peak_own = step->record->flags & RECORD_END ? values[METRIC_SCOPE_ALLOC] : 0;
        state->peak_span = span;
    }
    /* Most records are far from any alert, and this test needs no division. */
    const double capacity = (double)step->capacities->of[pool_index(pool)];
    const bool near = ((double)level + 1) * 101 >= step->settings->warn * capacity;
    return resource != RESOURCE_DEP_POOL && (near || state->alert != ALERT_NONE) &&
           update_alert(state, pool, step);
}

void run_totals_add(struct run_totals *totals, const struct record *record,
                    const struct capacities *capacities, const struct settings *settings,
                    struct sample *sample)
{
    sample->closed = pair_scope(totals, record);
    const struct scope *const partner = &totals->open[totals->open_count];
    const struct step step = {
        .record = record,
        .capacities = capacities,
        .settings = settings,
        .closed = sample->closed && partner->record >= totals->last_gap ? partner : NULL,
        .outermost = find_outermost(totals, record->ring, sample->closed),
        .index = totals->records,
    };

    sample->raised = 0;
#pragma GCC unroll 4
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (update_pool(totals, resource, &step, sample->values[resource]))
            sample->raised |= 1U << resource;

    if (record->ring >= totals->ring_count)
        totals->ring_count = record->ring + 1;
    if (record->depth > totals->max_depth)
        totals->max_depth = record->depth;
    totals->last = *record;
    totals->records++;
}
