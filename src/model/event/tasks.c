#include "model/event/tasks.h"

#include <string.h>

int64_t task_id_of(int ring, int64_t number)
{
    const bool valid = ring >= 0 && ring < RING_LIMIT && number >= 0 && number <= UINT32_MAX;
    return valid ? (int64_t)ring << 32 | number : UNKNOWN;
}

int task_id_ring(int64_t id)
{
    return figure_known(id) && id >> 32 < RING_LIMIT ? (int)(id >> 32) : NO_RING;
}

int64_t task_id_number(int64_t id)
{
    return figure_known(id) ? id & UINT32_MAX : UNKNOWN;
}

struct task task_new(int64_t id, enum task_status status)
{
    return (struct task){.id = id,
                         .status = status,
                         .kernels = {UNKNOWN, UNKNOWN, UNKNOWN},
                         .missing = UNKNOWN,
                         .waiters = UNKNOWN,
                         .expected = UNKNOWN,
                         .observed = UNKNOWN};
}

struct core core_new(int64_t id)
{
    return (struct core){.id = id,
                         .unit = UNIT_UNKNOWN,
                         .cluster = UNKNOWN,
                         .task = UNKNOWN,
                         .kernel = UNKNOWN,
                         .queued = UNKNOWN,
                         .since = UNKNOWN};
}

struct task_state task_state_new(void)
{
    struct task_state state = {.completed = UNKNOWN, .total = UNKNOWN};
    for (int status = 0; status < TASK_STATUS_COUNT; status++)
        state.counts[status] = UNKNOWN;
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        state.ring_waits[ring] = (struct ring_wait){UNKNOWN, UNKNOWN};
    return state;
}

struct task_state task_state_copy(const struct task_state *state)
{
    struct task_state copy = *state;
    copy.tasks = (__typeof__(copy.tasks)){0};
    copy.cores = (__typeof__(copy.cores)){0};
    ARRAY_EACH (task, &state->tasks)
        ARRAY_PUSH(&copy.tasks, *task);
    ARRAY_EACH (core, &state->cores)
        ARRAY_PUSH(&copy.cores, *core);
    return copy;
}

void task_state_free(struct task_state *state)
{
    ARRAY_FREE(&state->tasks);
    ARRAY_FREE(&state->cores);
}

size_t task_state_bytes(const struct task_state *state)
{
    return ARRAY_BYTES(&state->tasks) + ARRAY_BYTES(&state->cores);
}

bool task_states_equal(const struct task_state *a, const struct task_state *b)
{
    bool equal = a->tasks.count == b->tasks.count && a->cores.count == b->cores.count &&
                 a->completed == b->completed &&
                 memcmp(a->counts, b->counts, sizeof a->counts) == 0;
    for (size_t i = 0; equal && i < a->tasks.count; i++) {
        const struct task *const x = &a->tasks.items[i];
        const struct task *const y = &b->tasks.items[i];
        equal = x->id == y->id && x->status == y->status && x->waiters == y->waiters &&
                memcmp(x->kernels, y->kernels, sizeof x->kernels) == 0;
    }
    for (size_t i = 0; equal && i < a->cores.count; i++)
        equal = a->cores.items[i].task == b->cores.items[i].task &&
                a->cores.items[i].queued == b->cores.items[i].queued;
    return equal;
}

bool task_state_is_empty(const struct task_state *state)
{
    return state->tasks.count == 0 && state->cores.count == 0;
}

const struct task *task_state_find(const struct task_state *state, int64_t id)
{
    ARRAY_EACH (task, &state->tasks)
        if (task->id == id)
            return task;
    return NULL;
}

const struct core *task_state_core_of(const struct task_state *state, int64_t id)
{
    const struct core *found = NULL;
    ARRAY_EACH (core, &state->cores)
        if (figure_known(id) && core->task == id &&
            (!found || (found->status != CORE_BUSY && core->status == CORE_BUSY)))
            found = core;
    return found;
}

void task_add_producer(struct task *task, int64_t producer)
{
    for (int i = 0; i < task->producer_count; i++)
        if (task->producers[i] == producer)
            return;
    if (task->producer_count < PRODUCER_LIMIT)
        task->producers[task->producer_count++] = producer;
}

const char *task_status_key(enum task_status status)
{
    static const char *const KEYS[TASK_STATUS_COUNT] = {"running", "async-wait", "ready",
                                                        "waiting"};
    return KEYS[status];
}

const char *core_status_key(enum core_status status)
{
    static const char *const KEYS[CORE_STATUS_COUNT] = {"idle", "busy", "finished"};
    return KEYS[status];
}

const char *core_unit_key(enum core_unit unit)
{
    static const char *const KEYS[] = {"aic", "aiv0", "aiv1", NULL};
    return KEYS[unit];
}
