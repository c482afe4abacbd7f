#include "feed/live/live_run.h"

#include <string.h>

#include "base/clock.h"
#include "runtime/read/store.h"

#define LEVELS_INTERVAL (50 * MILLISECOND)
#define SETTLING_TIME (50 * MILLISECOND)
/* A finished run's store stays readable for about this long. */
#define LINGER_TIME (100 * MILLISECOND)

enum {
    COPY_ELEMENTS = 1024,
    COPIES_PER_SAMPLE = 8,
};

/* Shared by all runs: there is one thread, and nothing stays here between calls. */
static uint8_t scratch[COPY_ELEMENTS * ELEMENT_SIZE_LIMIT];

void live_run_send(struct live_run *run, struct feed_event event)
{
    event.source = run->source;
    event.prefix = run->prefix;
    event.run = (uint64_t)run->number;
    event_sender_send(run->sender, event);
}

struct live_run *live_run_begin(struct event_sender *sender, uint64_t source,
                                const struct run_mark *mark, int64_t number)
{
    struct live_run *run = memory_new(1, sizeof *run);
    run->sender = sender;
    run->source = source;
    run->mark = *mark;
    run->number = number;
    run->caught_up = run->orchestrated_at = UNKNOWN;
    run->scope_stats =
        (struct watched_counters){counters_new(COLLECTOR_SCOPE_STATS), UNKNOWN, false};
    run->dep_gen = (struct watched_counters){counters_new(COLLECTOR_DEP_GEN), UNKNOWN, false};
    run->device.reading = run->reading_sent = reading_new();

    /* A process in a time namespace of its own can seem to have started in the future. */
    run->info = (struct run_info){
        .epoch = (int64_t)mark->epoch,
        .started = figure_known(mark->started)
                       ? figure_min(clock_from_monotonic(mark->started), sender->now)
                       : UNKNOWN,
    };
    live_run_send(run, (struct feed_event){.kind = EVENT_RUN_BEGAN, .run_info = &run->info});
    return run;
}

void live_run_distrust_memory(struct live_run *run, const char *what_the_records_do)
{
    event_sender_warn(run->sender,
                      "run %s: the records in memory %s, so only its scope_stats.jsonl is used; "
                      "please report this, with the output of scopetop doctor",
                      format_exact(run->number).text, what_the_records_do);
    record_order_free(&run->order);
    run->order = (struct record_order){0};
    run->capacities = (struct capacities){0};
    run->scope_stats.sent = counters_new(COLLECTOR_SCOPE_STATS);
    run->dep_gen.sent = counters_new(COLLECTOR_DEP_GEN);
    run->reading_sent = reading_new();
    run->visibility = VISIBILITY_FILES_ONLY;
    live_run_send(run, (struct feed_event){
                           .kind = EVENT_RUN_BEGAN, .run_info = &run->info, .starts_over = true});
}

void live_run_free(struct live_run *run)
{
    if (!run)
        return;
    record_order_free(&run->order);
    task_watch_free(&run->tasks);
    free(run->prefix);
    free(run);
}

/* True if the store has more. Its length goes to `*stored`, if it made sense. */
static bool read_store(struct live_run *run, const struct runner *runner, int64_t *stored)
{
    struct record_order *order = &run->order;
    struct store store;
    if (!store_find(&store, runner, run->mark.epoch))
        return false;
    for (int i = 0; i < COPIES_PER_SAMPLE && order->stored < store.count; i++) {
        const uint64_t before = order->stored;
        const size_t count =
            store_copy(&store, runner, run->mark.epoch, before, scratch, COPY_ELEMENTS);
        if (count == 0 || !runner_is_still_at(runner, &run->mark))
            return false;
        record_order_take_stored(order, runner->layout, scratch, count);
        if (order->stored != before + count)
            return false;
    }
    if (order->stored <= store.count)
        *stored = (int64_t)store.count;
    return order->stored < store.count;
}

/* Takes what joins on to the known records from the buffers that the host has yet to collect. */
static void read_buffers(struct live_run *run, const struct runner *runner,
                         const struct region *region)
{
    struct record_order *order = &run->order;
    for (const struct pending_buffer *buffer = region->pending;
         buffer < region->pending + region->pending_count; buffer++) {
        const uint64_t start = (uint64_t)buffer->position;
        if (!figure_known(buffer->position) || start < order->stored ||
            start > record_order_end(order))
            continue;
        /* A buffer that is dropped is refilled at the same position. */
        const uint64_t first = region->counters.dropped > 0 ? 0 : record_order_end(order) - start;
        struct region after;
        if (first < buffer->count && buffer->count <= COPY_ELEMENTS &&
            region_copy(region, runner, buffer, first, scratch) &&
            region_read(&after, runner, COLLECTOR_SCOPE_STATS, run->mark.epoch) == REGION_READ &&
            region_kept(region, &after, buffer) && runner_is_still_at(runner, &run->mark))
            record_order_take_buffered(order, runner->layout, start + first, scratch,
                                       buffer->count - first);
    }
}

static void overlay(struct capacities *capacities, const struct capacities *better)
{
    for (int i = 0; i < POOL_LIMIT; i++)
        if (better->of[i] > 0)
            capacities->of[i] = better->of[i];
}

static void send_capacities(struct live_run *run, const struct runner *runner,
                            const struct capacities *of_region)
{
    struct capacities capacities = run->capacities;
    if (!run->sampled || capacity_of(&capacities, (struct pool){RESOURCE_HEAP, 0}) <= 0)
        runner_capacities(runner, &capacities);
    overlay(&capacities, &run->device.capacities);
    overlay(&capacities, of_region);
    /* Heap positions went on wrapping for a week after records gained the dep pool. */
    capacities.heap_wraps = runner->layout->is_before_dep_pool || run->order.heap_wrapped;
    if (run->sampled && capacities.heap_wraps == run->capacities.heap_wraps &&
        memcmp(capacities.of, run->capacities.of, sizeof capacities.of) == 0)
        return;
    run->capacities = capacities;
    live_run_send(run, (struct feed_event){.kind = EVENT_CAPACITIES, .capacities = &capacities});
}

static void send_records(struct live_run *run)
{
    const struct batch batch = record_order_release(&run->order);
    if (batch.count == 0)
        return;
    live_run_send(run, (struct feed_event){.kind = EVENT_RECORDS, .batch = &batch});
}

static int64_t device_code(const struct reading *reading)
{
    return reading->code > 0 ? reading->code : reading->scheduler_code;
}

static bool is_orchestrated(const struct live_run *run)
{
    return run->order.root_closed || run->device.reading.orchestrated ||
           device_code(&run->device.reading) > 0;
}

static void send_counters(struct live_run *run, struct watched_counters *watched,
                          const struct counters *counters)
{
    const bool changed = !counters_equal(&watched->sent, counters);
    if (changed || !figure_known(watched->steady_since))
        watched->steady_since = is_orchestrated(run) ? run->sender->now : UNKNOWN;
    watched->settled =
        !run->mark.active || (figure_known(watched->steady_since) &&
                              run->sender->now - watched->steady_since >= SETTLING_TIME);
    if (!changed)
        return;
    watched->sent = *counters;
    live_run_send(run, (struct feed_event){.kind = EVENT_COUNTERS, .counters = counters});
}

static bool readings_equal(const struct reading *a, const struct reading *b)
{
    return memcmp(a->rings, b->rings, sizeof a->rings) == 0 && a->tensormap == b->tensormap &&
           a->completed == b->completed && a->code == b->code &&
           a->scheduler_code == b->scheduler_code && a->stall_class == b->stall_class &&
           a->stuck_task == b->stuck_task && a->orchestrated == b->orchestrated;
}

static void send_reading(struct live_run *run)
{
    if (readings_equal(&run->device.reading, &run->reading_sent))
        return;
    run->reading_sent = run->device.reading;
    live_run_send(run, (struct feed_event){.kind = EVENT_READING, .reading = &run->reading_sent});
}

static void read_device(struct live_run *run, const struct runner *runner, struct device device)
{
    struct device_state state = run->device;
    device_read_status(&runner->remote, device, &state);
    const bool news = device_code(&state.reading) != device_code(&run->device.reading) ||
                      state.reading.orchestrated != run->device.reading.orchestrated;
    const bool due = !state.header || run->sender->now >= run->levels_due;
    if (news || (run->mark.active && due)) {
        run->levels_due = run->sender->now + LEVELS_INTERVAL;
        device_read_levels(&runner->remote, device, &state);
        device_read_status(&runner->remote, device, &state);
    }
    if (device.layout && runner_is_still_at(runner, &run->mark))
        run->device = state;
}

static void sample_dep_gen(struct live_run *run, const struct runner *runner)
{
    struct region region;
    if (region_read(&region, runner, COLLECTOR_DEP_GEN, run->mark.epoch) != REGION_ABSENT &&
        runner_is_still_at(runner, &run->mark))
        send_counters(run, &run->dep_gen, &region.counters);
}

static bool sample_scope_stats(struct live_run *run, const struct runner *runner)
{
    struct record_order *order = &run->order;
    struct region region;
    int64_t stored = UNKNOWN;
    const bool more = read_store(run, runner, &stored);
    enum region_state state = region_read(&region, runner, COLLECTOR_SCOPE_STATS, run->mark.epoch);
    if (state == REGION_READ && !more && runner->layout->can[CAN_CURRENT_BUFFER])
        read_buffers(run, runner, &region);
    if (state == REGION_ABSENT || !runner_is_still_at(runner, &run->mark)) {
        state = REGION_ABSENT;
        region.capacities = (struct capacities){0};
    }
    const bool counts_hold = state == REGION_READ && run->mark.phase == PHASE_RUNNING;
    const struct collector_look look = {run->sender->now, stored,
                                        counts_hold ? region.counters.total : UNKNOWN,
                                        &region.capacities};
    const char *contradiction = contradictions_find(&run->contradictions, order, &look);
    if (contradiction) {
        live_run_distrust_memory(run, contradiction);
        return true;
    }
    send_capacities(run, runner, &region.capacities);
    send_records(run);
    if (state == REGION_ABSENT)
        return more;

    struct counters *counters = &region.counters;
    run->visibility = state == REGION_READ ? VISIBILITY_FULL : VISIBILITY_STORE_ONLY;
    counters->collected = figure_max(stored, run->scope_stats.sent.collected);
    counters->damaged = order->unreadable;
    const int64_t placed = figure_sum((int64_t)record_order_end(order), counters->dropped);
    if (figure_known(counters->total))
        counters->total = figure_max(counters->total, placed);
    send_counters(run, &run->scope_stats, counters);
    if (!more && (state == REGION_HIDDEN || counters->total == placed))
        run->caught_up = run->sender->now;
    return more;
}

bool live_run_sample(struct live_run *run, const struct runner *runner, struct device device)
{
    const bool was_caught_up = figure_known(run->caught_up);
    const int64_t sent = run->order.sent;
    const struct reading reading = run->reading_sent;
    /* The device first, so that the records behind any error code are read in the same pass. */
    read_device(run, runner, device);
    bool more = false;
    const bool has_records =
        run->visibility != VISIBILITY_STATS_OFF && run->visibility != VISIBILITY_FILES_ONLY;
    run->has_dep_pool = runner->layout->can[CAN_DEP_POOL];
    if (!has_records) {
        send_capacities(run, runner, &run->capacities);
    } else {
        more = sample_scope_stats(run, runner);
    }
    if (!more)
        send_reading(run);
    if (!has_records)
        run->caught_up = run->sender->now;
    task_watch_sample(run, runner, device);
    sample_dep_gen(run, runner);
    run->sampled = true;
    if (is_orchestrated(run))
        run->orchestrated_at = figure_or(run->orchestrated_at, run->sender->now);
    run->has_moved |=
        was_caught_up && (run->order.sent > sent || !readings_equal(&reading, &run->reading_sent));
    run->failure_seen |= run->caught_up == run->sender->now &&
                         (device_code(&run->device.reading) > 0 || run->scope_stats.sent.fatal);
    return more;
}

int64_t live_run_code(const struct live_run *run)
{
    const int64_t code = device_code(&run->device.reading);
    return figure_or(run->mark.result.code, code > 0 ? code : UNKNOWN);
}

/* The device hands over a buffer that is not full only when orchestration ends. */
static bool is_flushed(const struct live_run *run)
{
    const struct counters *const counters = &run->scope_stats.sent;
    return counters->total % BUFFER_RECORDS > 0 && counters->collected == counters->total &&
           run->order.sent == counters->total;
}

bool live_run_is_whole(const struct live_run *run)
{
    if (run->order.root_closed || run->visibility == VISIBILITY_STATS_OFF)
        return true;
    const bool read_to_the_end =
        figure_known(run->caught_up) && run->sender->now - run->caught_up <= LINGER_TIME;
    return run->visibility == VISIBILITY_FULL &&
           (run->failure_seen || is_flushed(run) || (run->mark.result.code > 0 && read_to_the_end));
}

/* Counts that were still moving at the last look would show records in flight as lost. */
static void send_last_counters(struct live_run *run)
{
    struct counters counters = run->dep_gen.sent;
    if (!run->dep_gen.settled &&
        counters.total > figure_sum(counters.collected, counters.dropped)) {
        counters.collected = counters.buffered = counters.queued = UNKNOWN;
        send_counters(run, &run->dep_gen, &counters);
    }
    counters = run->scope_stats.sent;
    if (!run->scope_stats.settled && figure_known(counters.total)) {
        counters.collected = (int64_t)record_order_end(&run->order);
        counters.buffered = counters.queued = 0;
        send_counters(run, &run->scope_stats, &counters);
    }
}

void live_run_end(struct live_run *run, enum ending ending)
{
    if (ending == ENDING_SEEN)
        send_last_counters(run);
    if (run->order.misread > 0)
        event_sender_warn(run->sender,
                          "run %s: %s records were read before the device had written them",
                          format_exact(run->number).text, format_exact(run->order.misread).text);
    const struct run_end end = {ending, live_run_code(run)};
    live_run_send(run, (struct feed_event){.kind = EVENT_RUN_ENDED, .run_end = &end});
}
