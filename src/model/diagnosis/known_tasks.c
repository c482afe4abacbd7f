#include "model/diagnosis/known_tasks.h"

enum {
    CLASS_ASYNC_WAIT = 6 /* the scheduler's "S6" */
};

static const struct task_state *state_in_memory(const struct snapshot *snapshot)
{
    return task_history_at(&snapshot->run->tasks, snapshot->latest ? INT64_MAX : snapshot->time);
}

/* A state from before the last task completed is of an earlier pause, not of the timeout. */
static bool is_of_timeout(const struct task_state *state, const struct log_entry *timeout)
{
    const int64_t completed = timeout ? timeout->fields[FIELD_COMPLETED] : UNKNOWN;
    return state && (!figure_known(completed) || !figure_known(state->completed) ||
                     completed == state->completed);
}

/* A dump that lists a task which the ring has since reclaimed is of an earlier pause, too. */
static bool is_overtaken(const struct task_state *dump, const struct log_entry *window)
{
    ARRAY_EACH (task, &dump->tasks)
        if (task_id_ring(task->id) == window->fields[FIELD_RING] &&
            task_id_number(task->id) < window->fields[FIELD_TAIL])
            return true;
    return false;
}

/* Early builds count a task once for each time that its slot was used, which gives too many. */
static void drop_inflated_counts(struct task_state *state)
{
    int64_t counted = 0;
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        counted = figure_sum(counted, state->counts[status]);
    if (!figure_known(state->total) || figure_sum(counted, state->completed) <= state->total)
        return;
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        state->counts[status] = UNKNOWN;
}

/* Only a dump reads a core's own register, and the list of waits for transfers. */
static void overlay_dump(struct task_state *state, const struct task_state *dump)
{
    ARRAY_EACH (core, &state->cores)
        ARRAY_EACH (dumped, &dump->cores)
            if (dumped->id == core->id && dumped->task == core->task)
                core->status = dumped->status;
    ARRAY_EACH (task, &state->tasks) {
        const struct task *const dumped = task_state_find(dump, task->id);
        if (dumped && dumped->status == TASK_ASYNC_WAIT) {
            task->expected = dumped->expected;
            task->observed = dumped->observed;
        }
    }
}

/* The task that the scheduler named when it timed out. */
static void add_named(struct task_state *state, int64_t stall_class, int64_t id, int64_t core_id)
{
    if (task_id_ring(id) == NO_RING || task_state_find(state, id))
        return;
    ARRAY_PUSH(&state->tasks,
               task_new(id, stall_class == CLASS_ASYNC_WAIT ? TASK_ASYNC_WAIT : TASK_RUNNING));
    if (figure_known(core_id) && !task_state_core_of(state, id)) {
        struct core core = core_new(core_id);
        core.status = CORE_BUSY;
        core.task = id;
        ARRAY_PUSH(&state->cores, core);
    }
}

static void add_timeout(struct task_state *state, const struct log_entry *timeout)
{
    static const enum log_field COUNTS[TASK_STATUS_COUNT] = {FIELD_RUNNING, FIELD_ASYNC_WAIT,
                                                             FIELD_READY, FIELD_WAITING};
    const int64_t *const fields = timeout->fields;
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        state->counts[status] = figure_or(state->counts[status], fields[COUNTS[status]]);
    state->completed = figure_or(state->completed, fields[FIELD_COMPLETED]);
    if (fields[FIELD_TOTAL] > 0) /* it is 0 until orchestration has finished */
        state->total = figure_or(state->total, fields[FIELD_TOTAL]);
    if (fields[FIELD_RING] < RING_LIMIT)
        add_named(state, fields[FIELD_STALL_CLASS],
                  task_id_of((int)fields[FIELD_RING], fields[FIELD_TASK]), fields[FIELD_CORE]);
}

static bool has_kernel(const struct task *task)
{
    return figure_known(task->kernels[UNIT_AIC]) || figure_known(task->kernels[UNIT_AIV0]) ||
           figure_known(task->kernels[UNIT_AIV1]);
}

/* deps.json has all of a task's producers. It still waits for those that are unfinished. */
static void add_planned(struct known_tasks *known, struct task *task)
{
    const struct task *const planned = kernel_naming_find_task(&known->naming, task->id);
    if (!planned)
        return;
    const bool had_kernel = has_kernel(task);
    for (int unit = 0; unit < UNIT_COUNT && !had_kernel; unit++)
        task->kernels[unit] = planned->kernels[unit];
    if (task->missing <= 0 || task->producer_count > 0)
        return;
    for (int i = 0; i < planned->producer_count; i++)
        if (task_state_find(&known->state, planned->producers[i]))
            task_add_producer(task, planned->producers[i]);
}

void known_tasks_of(struct known_tasks *known, const struct snapshot *snapshot)
{
    *known = (struct known_tasks){.state = task_state_new()};
    if (snapshot->ended && snapshot->run->end.code == 0)
        return;
    const struct log_entry *timeout = NULL;
    const struct task_state *dump = NULL;
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(snapshot, &at));) {
        if (entry->kind == LOG_SCHEDULER_STALL &&
            (!timeout || !figure_known(timeout->fields[FIELD_COMPLETED])))
            timeout = entry;
        if (entry->kind == LOG_STALL_DUMP)
            dump = entry->tasks;
        if (entry->kind == LOG_WINDOW_STATE && dump && is_overtaken(dump, entry))
            dump = NULL;
    }
    const struct task_state *memory = state_in_memory(snapshot);
    memory = is_of_timeout(memory, timeout) ? memory : NULL;
    dump = is_of_timeout(dump, timeout) ? dump : NULL;
    const struct reading *const reading = &snapshot->observed.reading;
    const bool timed_out = timeout || reading->stall_class > 0;

    known->origin = memory      ? TASKS_FROM_MEMORY
                    : dump      ? TASKS_FROM_DUMP
                    : timed_out ? TASKS_FROM_TIMEOUT
                                : TASKS_UNKNOWN;
    if (known->origin == TASKS_UNKNOWN)
        return;
    if (memory || dump)
        known->state = task_state_copy(memory ? memory : dump);
    if (!memory)
        drop_inflated_counts(&known->state);
    if (memory && dump && memory->completed == dump->completed)
        overlay_dump(&known->state, dump);
    if (timeout)
        add_timeout(&known->state, timeout);
    if (reading->stall_class > 0)
        add_named(&known->state, reading->stall_class, reading->stuck_task, UNKNOWN);

    kernel_naming_of(&known->naming, snapshot, &known->state);
    ARRAY_EACH (task, &known->state.tasks)
        add_planned(known, task);
}

void known_tasks_free(struct known_tasks *known)
{
    task_state_free(&known->state);
    kernel_naming_free(&known->naming);
}

struct kernel known_tasks_kernel(const struct known_tasks *known, const struct task *task)
{
    const struct core *const core = task_state_core_of(&known->state, task->id);
    int64_t id = core ? core->kernel : UNKNOWN;
    for (int unit = 0; unit < UNIT_COUNT && !figure_known(id); unit++)
        id = task->kernels[unit];
    return kernel_naming_find(&known->naming, id);
}

const struct core *known_tasks_queued_on(const struct known_tasks *known, int64_t id)
{
    ARRAY_EACH (core, &known->state.cores)
        if (core->queued == id)
            return core;
    return NULL;
}

bool known_tasks_waits_for(const struct known_tasks *known, const struct task *task, int64_t other)
{
    for (int i = 0; i < task->producer_count; i++)
        if (task->producers[i] == other)
            return true;
    const struct core *const core =
        task->status == TASK_READY ? known_tasks_queued_on(known, task->id) : NULL;
    return core && core->task == other;
}

int64_t core_busy_for(const struct core *core, const struct snapshot *snapshot)
{
    if (!core || !figure_known(core->since) || !figure_known(snapshot->time))
        return UNKNOWN;
    /* After a failure the run may linger, and the cores are no longer read. */
    const int64_t failed = snapshot->run->failed_at;
    const int64_t until = figure_min(snapshot->time, figure_or(failed, snapshot->time));
    return figure_max(until - core->since, 0);
}
