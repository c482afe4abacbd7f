#include "model/diagnosis/verdict_inputs.h"

#include "model/diagnosis/blame.h"
#include "model/diagnosis/kernels.h"
#include "model/event/error_code.h"
#include "model/run/log_group.h"

/* A sample is taken before the allocation that fails, so a full pool reads a little short. */
static const double FULL_PERCENT = 95;

/*
 * Under back-pressure a full ring's head moves only when its tail does, so one rise without that is
 * evidence of a stall. A dep pool is often full while its ring has room, so there it takes several.
 */
static const int64_t RISES_OF_A_STILL_TAIL[RING_RESOURCES] = {1, 1, 4};

enum {
    FAR_BEHIND = 16 * BUFFER_RECORDS
};

static const struct suspect NO_SUSPECT = {NO_RING, UNKNOWN, {UNKNOWN, 0, 0}, SCOPE_STATE_UNKNOWN};

/* A pool's report spans several lines, each with a figure or two. */
static int64_t logged(const struct verdict_inputs *inputs, enum log_kind kind, enum log_field field)
{
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(inputs->snapshot, &at));)
        if (entry->kind == kind && figure_known(entry->fields[field]))
            return entry->fields[field];
    return UNKNOWN;
}

static int as_ring(int64_t ring)
{
    return figure_known(ring) && ring < RING_LIMIT ? (int)ring : NO_RING;
}

static void take_code(struct verdict_inputs *inputs, int64_t code)
{
    int64_t *const slot = code >= CODE_SCHEDULER_TIMEOUT ? &inputs->scheduler_code : &inputs->code;
    if (code > 0 && *slot == 0)
        *slot = code;
}

static void take_result(struct verdict_inputs *inputs, int64_t result)
{
    int64_t *const slot =
        result >= CODE_FIRST_OF_DRIVER ? &inputs->driver_code : &inputs->host_code;
    if (result_is_latched_code(result))
        take_code(inputs, result);
    else if (result > 0 && *slot == 0)
        *slot = result;
}

/* It latches the codes of the ring deadlocks, but on the host, before anything is launched. */
static bool graph_is_full(const struct verdict_inputs *inputs)
{
    const int64_t code = inputs->code;
    const bool of_capacity =
        (code >= CODE_HEAP_DEADLOCK && code <= CODE_DEP_POOL) || code == CODE_TENSORMAP;
    return inputs->entries[LOG_GRAPH_FULL] || code == CODE_SUBMIT_CAPACITY ||
           (of_capacity &&
            (inputs->entries[LOG_GRAPH_REFUSED] || inputs->errors.stage == STAGE_PREPARE));
}

/* Returns the ring that the log names. */
static int gather_codes(struct verdict_inputs *inputs)
{
    const struct snapshot *const snapshot = inputs->snapshot;
    int ring = NO_RING;
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(snapshot, &at));) {
        const struct log_group *const group = snapshot->run->log_groups.items[at.group];
        if (!inputs->entries[entry->kind])
            inputs->entries[entry->kind] = entry;
        take_code(inputs, group->agreed[FIELD_CODE]);
        take_code(inputs, group->agreed[FIELD_SCHEDULER_CODE]);
        ring = ring == NO_RING ? as_ring(group->agreed[FIELD_RING]) : ring;
    }
    take_code(inputs, snapshot->observed.reading.code);
    take_code(inputs, snapshot->observed.reading.scheduler_code);
    inputs->errors = log_errors_of(snapshot);
    inputs->host_code = inputs->errors.host_code;
    inputs->driver_code = inputs->errors.driver_code;
    if (snapshot->ended) {
        take_result(inputs, snapshot->run->end.code);
        take_result(inputs, snapshot->run->status.driver_code);
    }
    inputs->graph_full = graph_is_full(inputs);
    inputs->succeeded = inputs->pace.outcome == OUTCOME_SUCCEEDED;
    inputs->stall_class = logged(inputs, LOG_SCHEDULER_STALL, FIELD_STALL_CLASS);
    if (!figure_known(inputs->stall_class) && snapshot->observed.reading.stall_class > 0)
        inputs->stall_class = snapshot->observed.reading.stall_class;
    return ring;
}

static struct suspect suspect_of(const struct snapshot *snapshot, int ring, int64_t task)
{
    struct suspect suspect = {ring, task, NO_HOLDER, SCOPE_STATE_UNKNOWN};
    if (ring != NO_RING && figure_known(task))
        suspect.holder = blame_task(snapshot, ring, (uint64_t)task);
    if (figure_known(suspect.holder.record))
        suspect.scope = totals_is_open(&snapshot->totals, suspect.holder.record)
                            ? SCOPE_STATE_OPEN
                            : SCOPE_STATE_CLOSED;
    return suspect;
}

static struct suspect find_stuck(const struct verdict_inputs *inputs)
{
    static const enum log_kind NAMERS[] = {LOG_PRODUCER_TIMEOUT, LOG_CONSUMER_TIMEOUT,
                                           LOG_SCHEDULER_STALL};
    for (size_t i = 0; i < COUNT_OF(NAMERS); i++) {
        const struct log_entry *const entry = inputs->entries[NAMERS[i]];
        if (entry && figure_known(entry->fields[FIELD_TASK]))
            return suspect_of(inputs->snapshot, as_ring(entry->fields[FIELD_RING]),
                              entry->fields[FIELD_TASK]);
    }
    const int64_t id = inputs->snapshot->observed.reading.stuck_task;
    if (!figure_known(id) || inputs->scheduler_code == 0)
        return NO_SUSPECT;
    return suspect_of(inputs->snapshot, as_ring(id >> 32), id & UINT32_MAX);
}

static enum resource resource_of_code(int64_t code)
{
    switch (code) {
    case CODE_SCOPE_DEADLOCK:
    case CODE_WINDOW_DEADLOCK:
        return RESOURCE_TASK_WINDOW;
    case CODE_HEAP_DEADLOCK:
        return RESOURCE_HEAP;
    case CODE_DEP_POOL:
        return RESOURCE_DEP_POOL;
    case CODE_TENSORMAP:
        return RESOURCE_TENSORMAP;
    default:
        return RESOURCE_NONE;
    }
}

static void consider(const struct snapshot *snapshot, struct pool pool, struct gauge *fullest)
{
    const struct gauge gauge = snapshot_gauge(snapshot, pool);
    /* A dep pool is often full in a healthy run, so a full window or heap says more. */
    const bool outranked = pool.resource == RESOURCE_DEP_POOL && fullest->percent >= FULL_PERCENT;
    if (gauge.percent > fullest->percent && !outranked)
        *fullest = gauge;
}

/* Only the innermost scope's ring can block the orchestrator. With no records, any ring may. */
static struct pool find_full_pool(const struct verdict_inputs *inputs, enum resource wanted,
                                  int ring)
{
    const struct snapshot *const snapshot = inputs->snapshot;
    const bool any_ring = snapshot->totals.records == 0 && snapshot_has_reading(snapshot);
    struct gauge fullest = {.pool = NO_POOL, .percent = -1};
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++)
        for (int candidate = 0; candidate < RING_LIMIT; candidate++)
            if ((any_ring || candidate == ring) && (wanted == RESOURCE_NONE || wanted == resource))
                consider(snapshot, (struct pool){resource, candidate}, &fullest);
    const bool a_ring_is_blamed = inputs->entries[LOG_HEAD_OF_LINE];
    if (wanted == RESOURCE_NONE && !a_ring_is_blamed && (any_ring || ring != NO_RING))
        consider(snapshot, TENSORMAP_POOL, &fullest);
    return fullest.percent >= FULL_PERCENT ? fullest.pool : NO_POOL;
}

static void find_pool(struct verdict_inputs *inputs, int logged_ring)
{
    const struct snapshot *const snapshot = inputs->snapshot;
    const struct scope *const innermost = totals_innermost(&snapshot->totals, NO_RING);
    const int open_ring = innermost && !snapshot->end_unsure ? innermost->ring : NO_RING;
    const int64_t of_graph = logged(inputs, LOG_GRAPH_FULL, FIELD_RESOURCE);
    const enum resource resource = figure_known(of_graph) && of_graph <= RESOURCE_TENSORMAP
                                       ? (enum resource)of_graph
                                       : resource_of_code(inputs->code);
    const int ring = logged_ring != NO_RING ? logged_ring : open_ring;
    const struct log_entry *const waited = inputs->entries[LOG_HEAP_BLOCKED]
                                               ? inputs->entries[LOG_HEAP_BLOCKED]
                                               : inputs->entries[LOG_WINDOW_BLOCKED];

    inputs->pool_named = resource != RESOURCE_NONE;
    inputs->pool = find_full_pool(inputs, resource, inputs->pool_named ? ring : open_ring);
    inputs->pool_full = inputs->pool.resource != RESOURCE_NONE;
    if (inputs->pool_named && !inputs->pool_full)
        inputs->pool = (struct pool){resource, resource == RESOURCE_TENSORMAP ? NO_RING : ring};
    else if (waited && snapshot->run->log_only)
        inputs->pool =
            (struct pool){waited->kind == LOG_HEAP_BLOCKED ? RESOURCE_HEAP : RESOURCE_TASK_WINDOW,
                          as_ring(waited->fields[FIELD_RING])};
}

static void measure_pool(struct verdict_inputs *inputs)
{
    const struct pool pool = inputs->pool;
    const enum log_kind state = pool.resource == RESOURCE_TASK_WINDOW ? LOG_WINDOW_STATE
                                : pool.resource == RESOURCE_HEAP      ? LOG_HEAP_STATE
                                                                      : LOG_POOL_STATE;
    inputs->used =
        figure_or(logged(inputs, state, FIELD_USED), logged(inputs, LOG_GRAPH_FULL, FIELD_USED));
    inputs->size =
        figure_or(logged(inputs, state, FIELD_SIZE), logged(inputs, LOG_GRAPH_FULL, FIELD_SIZE));
    inputs->request = figure_max(logged(inputs, LOG_REQUEST, FIELD_REQUEST),
                                 logged(inputs, LOG_POOL_STATE, FIELD_REQUEST));
    if (pool.resource == RESOURCE_HEAP)
        inputs->request =
            figure_or(inputs->request, logged(inputs, LOG_GRAPH_REQUEST, FIELD_REQUEST));
    if (pool.resource == RESOURCE_NONE ||
        (pool.resource != RESOURCE_TENSORMAP && pool.ring == NO_RING))
        return;
    const struct gauge gauge = snapshot_gauge(inputs->snapshot, pool);
    inputs->size = figure_or(inputs->size, gauge.capacity);
    if (gauge.direct && gauge.age == 0)
        inputs->used = figure_or(inputs->used, gauge.level);
}

/* A site whose scopes each take half the ring can fill it with no task being slow. */
static bool site_nearly_fills(const struct snapshot *snapshot, struct pool pool)
{
    const struct scope *const innermost = totals_innermost(&snapshot->totals, pool.ring);
    const struct mark largest = totals_pool(&snapshot->totals, pool)->best[METRIC_SCOPE_ALLOC];
    return innermost && largest.site == innermost->site &&
           largest.value >= capacity_usable(&snapshot->run->capacities, pool) / 2;
}

/* With no ring full, the deepest ring's oldest task is what the outer rings wait for. */
static int deepest_busy_ring(const struct snapshot *snapshot)
{
    for (int ring = RUNTIME_RINGS - 1; ring >= 0 && snapshot_has_reading(snapshot); ring--)
        if (snapshot_gauge(snapshot, (struct pool){RESOURCE_TASK_WINDOW, ring}).level > 0)
            return ring;
    return NO_RING;
}

static void find_oldest(struct verdict_inputs *inputs)
{
    const struct snapshot *const snapshot = inputs->snapshot;
    const bool has_pool = inputs->pool.resource != RESOURCE_NONE;
    const int ring = has_pool ? inputs->pool.ring : deepest_busy_ring(snapshot);
    const int64_t in_log = figure_max(logged(inputs, LOG_OLDEST_TASK, FIELD_TASK),
                                      figure_max(logged(inputs, LOG_WINDOW_STATE, FIELD_TAIL),
                                                 logged(inputs, LOG_POOL_STATE, FIELD_TAIL)));
    const int64_t on_core = snapshot->observed.reading.stuck_task;
    inputs->oldest_running = !has_pool && snapshot_has_reading(snapshot) && figure_known(on_core);
    inputs->oldest =
        inputs->oldest_running
            ? suspect_of(snapshot, as_ring(on_core >> 32), on_core & UINT32_MAX)
            : suspect_of(snapshot, ring, figure_or(in_log, blame_oldest_task(snapshot, ring)));
    inputs->oldest_exact = figure_known(in_log) || snapshot_has_reading(snapshot);

    const int64_t released = logged(inputs, LOG_OLDEST_TASK, FIELD_RELEASED);
    if (figure_known(released))
        inputs->oldest.scope = released ? SCOPE_STATE_CLOSED : SCOPE_STATE_OPEN;
    if (!has_pool || ring == NO_RING)
        return;

    const struct pool_totals *const window =
        totals_pool(&snapshot->totals, (struct pool){RESOURCE_TASK_WINDOW, ring});
    inputs->tail_still = window->still_grown >= RISES_OF_A_STILL_TAIL[inputs->pool.resource];
    inputs->outgrown = site_nearly_fills(snapshot, inputs->pool);
    if (!inputs->oldest_exact && window->level == 0)
        inputs->oldest.scope = SCOPE_STATE_UNKNOWN; /* there may be no such task */
}

static struct stuck_task find_root_cause(const struct verdict_inputs *inputs)
{
    const bool holds_pool =
        inputs->pool_named || (inputs->pool_full && !figure_known(inputs->stuck.task));
    const struct suspect *const start = holds_pool ? &inputs->oldest : &inputs->stuck;
    return stuck_task_find(inputs->snapshot, task_id_of(start->ring, start->task));
}

void verdict_inputs_gather(struct verdict_inputs *inputs, const struct snapshot *snapshot)
{
    *inputs = (struct verdict_inputs){.snapshot = snapshot, .pace = pace_of(snapshot)};
    find_pool(inputs, gather_codes(inputs));
    measure_pool(inputs);
    find_oldest(inputs);
    inputs->stuck = find_stuck(inputs);
    inputs->root_cause = find_root_cause(inputs);
    inputs->stalled = inputs->pace.standstill != STANDSTILL_NONE;
    inputs->orchestrated = snapshot->totals.root_closed ||
                           snapshot->observed.reading.orchestrated ||
                           logged(inputs, LOG_SCHEDULER_STALL, FIELD_ORCHESTRATED) == 1;
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        inputs->ledgers[collector] = ledger_of(snapshot, collector);
        if (!inputs->loss && ledger_has_loss(&inputs->ledgers[collector]))
            inputs->loss = &inputs->ledgers[collector];
    }
    /* Scopes that are open only because we had fallen behind say nothing of how the job ended. */
    inputs->end_seen = snapshot->ended && !run_ends_in_gap(snapshot->run) &&
                       (snapshot->run->end.ending == ENDING_SEEN || inputs->pace.killed) &&
                       inputs->ledgers[COLLECTOR_SCOPE_STATS].pending < FAR_BEHIND;
}
