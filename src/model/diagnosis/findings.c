#include "model/diagnosis/findings.h"

#include "model/diagnosis/blame.h"
#include "model/event/error_code.h"
#include "model/run/incident.h"

/* A sample is taken before the allocation that fails, so a full pool reads a little short. */
static const double FULL_PERCENT = 95;

/*
 * Under back-pressure a full ring's head moves only when its tail does, so one rise without that
 * tells. A dep pool is often full while its ring has room, so there it takes several.
 */
static const int64_t RISES_OF_A_STILL_TAIL[RING_RESOURCES] = {1, 1, 4};

enum {
    FAR_BEHIND = 16 * BUFFER_RECORDS
};

static const struct suspect NO_SUSPECT = {NO_RING, UNKNOWN, {UNKNOWN, 0, 0}, SCOPE_STATE_UNKNOWN};

/* A pool's report spans several lines, each with a figure or two. */
static int64_t logged(const struct findings *findings, enum fact_kind kind, enum fact_field field)
{
    struct fact_cursor at = {0};
    for (const struct fact *fact; (fact = snapshot_next_fact(findings->snapshot, &at));)
        if (fact->kind == kind && figure_known(fact->fields[field]))
            return fact->fields[field];
    return UNKNOWN;
}

static int as_ring(int64_t ring)
{
    return figure_known(ring) && ring < RING_LIMIT ? (int)ring : NO_RING;
}

static void take_code(struct findings *findings, int64_t code)
{
    int64_t *const slot = code >= CODE_FIRST_OF_DRIVER     ? &findings->driver_code
                          : code >= CODE_SCHEDULER_TIMEOUT ? &findings->scheduler_code
                                                           : &findings->code;
    if (code > 0 && *slot == 0)
        *slot = code;
}

/* Returns the ring that the log names. */
static int gather_codes(struct findings *findings)
{
    const struct snapshot *const snapshot = findings->snapshot;
    int ring = NO_RING;
    struct fact_cursor at = {0};
    for (const struct fact *fact; (fact = snapshot_next_fact(snapshot, &at));) {
        const struct incident *const incident = snapshot->run->incidents.items[at.incident];
        if (!findings->facts[fact->kind])
            findings->facts[fact->kind] = fact;
        take_code(findings, incident->agreed[FIELD_CODE]);
        take_code(findings, incident->agreed[FIELD_SCHEDULER_CODE]);
        take_code(findings, fact->fields[FIELD_CODE]);
        ring = ring == NO_RING ? as_ring(incident->agreed[FIELD_RING]) : ring;
    }
    take_code(findings, snapshot->observed.reading.code);
    take_code(findings, snapshot->observed.reading.scheduler_code);
    if (snapshot->ended)
        take_code(findings, snapshot->run->end.code);
    findings->succeeded = snapshot->ended && snapshot->run->end.code == 0;
    findings->stall_class = logged(findings, FACT_SCHEDULER_STALL, FIELD_STALL_CLASS);
    if (!figure_known(findings->stall_class) && snapshot->observed.reading.stall_class > 0)
        findings->stall_class = snapshot->observed.reading.stall_class;
    return ring;
}

static struct suspect suspect_of(const struct snapshot *snapshot, int ring, int64_t task)
{
    struct suspect suspect = {ring, task, NO_HOLDER, SCOPE_STATE_UNKNOWN};
    if (ring != NO_RING && figure_known(task))
        suspect.holder = blame_task(snapshot, ring, (uint64_t)task);
    if (figure_known(suspect.holder.record))
        suspect.scope = tally_is_open(&snapshot->tally, suspect.holder.record) ? SCOPE_STATE_OPEN
                                                                               : SCOPE_STATE_CLOSED;
    return suspect;
}

static struct suspect find_stuck(const struct findings *findings)
{
    static const enum fact_kind NAMERS[] = {FACT_PRODUCER_TIMEOUT, FACT_CONSUMER_TIMEOUT,
                                            FACT_SCHEDULER_STALL};
    for (size_t i = 0; i < COUNT_OF(NAMERS); i++) {
        const struct fact *const fact = findings->facts[NAMERS[i]];
        if (fact && figure_known(fact->fields[FIELD_TASK]))
            return suspect_of(findings->snapshot, as_ring(fact->fields[FIELD_RING]),
                              fact->fields[FIELD_TASK]);
    }
    const int64_t id = findings->snapshot->observed.reading.stuck_task;
    if (!figure_known(id) || findings->scheduler_code == 0)
        return NO_SUSPECT;
    return suspect_of(findings->snapshot, as_ring(id >> 32), id & UINT32_MAX);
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
static struct pool find_full_pool(const struct findings *findings, enum resource wanted, int ring)
{
    const struct snapshot *const snapshot = findings->snapshot;
    const bool any_ring = snapshot->tally.records == 0 && snapshot_has_reading(snapshot);
    struct gauge fullest = {.pool = NO_POOL, .percent = -1};
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++)
        for (int candidate = 0; candidate < RING_LIMIT; candidate++)
            if ((any_ring || candidate == ring) && (wanted == RESOURCE_NONE || wanted == resource))
                consider(snapshot, (struct pool){resource, candidate}, &fullest);
    const bool a_ring_is_blamed = findings->facts[FACT_HEAD_OF_LINE];
    if (wanted == RESOURCE_NONE && !a_ring_is_blamed && (any_ring || ring != NO_RING))
        consider(snapshot, TENSORMAP_POOL, &fullest);
    return fullest.percent >= FULL_PERCENT ? fullest.pool : NO_POOL;
}

static void find_pool(struct findings *findings, int logged_ring)
{
    const struct snapshot *const snapshot = findings->snapshot;
    const struct scope *const innermost = tally_innermost(&snapshot->tally, NO_RING);
    const int open_ring = innermost && !snapshot->end_unsure ? innermost->ring : NO_RING;
    const enum resource resource = resource_of_code(findings->code);
    const int ring = logged_ring != NO_RING ? logged_ring : open_ring;
    const struct fact *const waited = findings->facts[FACT_HEAP_BLOCKED]
                                          ? findings->facts[FACT_HEAP_BLOCKED]
                                          : findings->facts[FACT_WINDOW_BLOCKED];

    findings->pool_named = resource != RESOURCE_NONE;
    findings->pool = find_full_pool(findings, resource, findings->pool_named ? ring : open_ring);
    findings->pool_full = findings->pool.resource != RESOURCE_NONE;
    if (findings->pool_named && !findings->pool_full)
        findings->pool = (struct pool){resource, resource == RESOURCE_TENSORMAP ? NO_RING : ring};
    else if (waited && snapshot->run->log_only)
        findings->pool =
            (struct pool){waited->kind == FACT_HEAP_BLOCKED ? RESOURCE_HEAP : RESOURCE_TASK_WINDOW,
                          as_ring(waited->fields[FIELD_RING])};
}

static void measure_pool(struct findings *findings)
{
    const struct pool pool = findings->pool;
    const enum fact_kind state = pool.resource == RESOURCE_TASK_WINDOW ? FACT_WINDOW_STATE
                                 : pool.resource == RESOURCE_HEAP      ? FACT_HEAP_STATE
                                                                       : FACT_POOL_STATE;
    findings->used = logged(findings, state, FIELD_USED);
    findings->size = logged(findings, state, FIELD_SIZE);
    findings->request = figure_max(logged(findings, FACT_REQUEST, FIELD_REQUEST),
                                   logged(findings, FACT_POOL_STATE, FIELD_REQUEST));
    if (pool.resource == RESOURCE_NONE ||
        (pool.resource != RESOURCE_TENSORMAP && pool.ring == NO_RING))
        return;
    const struct gauge gauge = snapshot_gauge(findings->snapshot, pool);
    findings->size = figure_or(findings->size, gauge.capacity);
    if (gauge.direct && gauge.age == 0)
        findings->used = figure_or(findings->used, gauge.level);
}

/* A site whose scopes each take half the ring can fill it with no task being slow. */
static bool site_nearly_fills(const struct snapshot *snapshot, struct pool pool)
{
    const struct scope *const innermost = tally_innermost(&snapshot->tally, pool.ring);
    const struct mark largest = tally_pool(&snapshot->tally, pool)->best[METRIC_SCOPE_ALLOC];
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

static void find_oldest(struct findings *findings)
{
    const struct snapshot *const snapshot = findings->snapshot;
    const bool has_pool = findings->pool.resource != RESOURCE_NONE;
    const int ring = has_pool ? findings->pool.ring : deepest_busy_ring(snapshot);
    const int64_t in_log = figure_max(logged(findings, FACT_OLDEST_TASK, FIELD_TASK),
                                      figure_max(logged(findings, FACT_WINDOW_STATE, FIELD_TAIL),
                                                 logged(findings, FACT_POOL_STATE, FIELD_TAIL)));
    const int64_t on_core = snapshot->observed.reading.stuck_task;
    findings->oldest_running = !has_pool && snapshot_has_reading(snapshot) && figure_known(on_core);
    findings->oldest =
        findings->oldest_running
            ? suspect_of(snapshot, as_ring(on_core >> 32), on_core & UINT32_MAX)
            : suspect_of(snapshot, ring, figure_or(in_log, blame_oldest_task(snapshot, ring)));
    findings->oldest_exact = figure_known(in_log) || snapshot_has_reading(snapshot);

    const int64_t released = logged(findings, FACT_OLDEST_TASK, FIELD_RELEASED);
    if (figure_known(released))
        findings->oldest.scope = released ? SCOPE_STATE_CLOSED : SCOPE_STATE_OPEN;
    if (!has_pool || ring == NO_RING)
        return;

    const struct pool_tally *const window =
        tally_pool(&snapshot->tally, (struct pool){RESOURCE_TASK_WINDOW, ring});
    findings->tail_still = window->still_grown >= RISES_OF_A_STILL_TAIL[findings->pool.resource];
    findings->outgrown = site_nearly_fills(snapshot, findings->pool);
    if (!findings->oldest_exact && window->level == 0)
        findings->oldest.scope = SCOPE_STATE_UNKNOWN; /* there may be no such task */
}

static bool is_stalled(const struct snapshot *snapshot)
{
    const bool going = !snapshot->ended || snapshot->run->end.ending == ENDING_NOT_SEEN;
    const bool would_show_progress = snapshot->tally.records > 0 ||
                                     snapshot->run->sight == SIGHT_STORE_ONLY ||
                                     figure_known(snapshot->observed.reading_records);
    return going && would_show_progress &&
           snapshot->still_for >= snapshot->run->settings->stall_after;
}

void findings_gather(struct findings *findings, const struct snapshot *snapshot)
{
    *findings = (struct findings){.snapshot = snapshot};
    find_pool(findings, gather_codes(findings));
    measure_pool(findings);
    find_oldest(findings);
    findings->stuck = find_stuck(findings);
    findings->stalled = is_stalled(snapshot);
    findings->orchestrated = snapshot->tally.root_closed ||
                             snapshot->observed.reading.orchestrated ||
                             logged(findings, FACT_SCHEDULER_STALL, FIELD_ORCHESTRATED) == 1;
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        findings->ledgers[collector] = ledger_of(snapshot, collector);
        if (!findings->loss && ledger_has_loss(&findings->ledgers[collector]))
            findings->loss = &findings->ledgers[collector];
    }
    /* Scopes that are open only because we had fallen behind say nothing of how the job ended. */
    findings->end_seen = snapshot->ended && snapshot->run->end.ending != ENDING_NOT_SEEN &&
                         findings->ledgers[COLLECTOR_SCOPE_STATS].pending < FAR_BEHIND;
}
