#include "model/diagnosis/kernels.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "model/diagnosis/blame.h"
#include "model/diagnosis/known_tasks.h"

static struct stuck_task stuck_task_none(void)
{
    return (struct stuck_task){.id = UNKNOWN,
                               .kernel = {UNKNOWN, NULL},
                               .kernels = {UNKNOWN, UNKNOWN, UNKNOWN},
                               .core = UNKNOWN,
                               .unit = UNIT_UNKNOWN,
                               .running_for = UNKNOWN,
                               .waiters = UNKNOWN,
                               .holder = NO_HOLDER,
                               .victim = UNKNOWN};
}

static enum stall_kind kind_of(const struct task_state *state, const struct task *task)
{
    const struct core *const core = task_state_core_of(state, task->id);
    switch (task->status) {
    case TASK_RUNNING:
        if (task->missing > 0) /* dispatched early: it holds a core until its producers are done */
            return STALL_NO_PRODUCER;
        return core && core->status == CORE_FINISHED ? STALL_COMPLETION_MISSED : STALL_IN_KERNEL;
    case TASK_ASYNC_WAIT:
        return STALL_ASYNC_WAIT;
    case TASK_READY:
        return STALL_NOT_DISPATCHED;
    default:
        return STALL_NO_PRODUCER;
    }
}

static int64_t since_of(const struct task_state *state, const struct task *task)
{
    const struct core *const core = task_state_core_of(state, task->id);
    return core ? figure_or(core->since, INT64_MAX) : INT64_MAX;
}

/* By kind; then the one that has been on its core longer; then the one that more tasks wait for. */
static bool is_more_stuck(const struct task_state *state, const struct task *a,
                          const struct task *b)
{
    if (kind_of(state, a) != kind_of(state, b))
        return kind_of(state, a) > kind_of(state, b);
    if (since_of(state, a) != since_of(state, b))
        return since_of(state, a) < since_of(state, b);
    return a->waiters > b->waiters;
}

/* Of the tasks marked in `among`, or of all if that is NULL. */
static const struct task *most_stuck(const struct task_state *state, const bool *among)
{
    const struct task *worst = NULL;
    ARRAY_EACH (task, &state->tasks)
        if ((!among || among[task - state->tasks.items]) &&
            (!worst || is_more_stuck(state, task, worst)))
            worst = task;
    return worst;
}

/* Marks `task` and all that it waits for. Each is visited once, so a cycle does no harm. */
static void mark_chain(const struct known_tasks *known, const struct task *task, bool *marks)
{
    const struct task *const tasks = known->state.tasks.items;
    ARRAY(const struct task *) queue = {0};
    ARRAY_PUSH(&queue, task);
    marks[task - tasks] = true;
    for (size_t i = 0; i < queue.count; i++) {
        ARRAY_EACH (other, &known->state.tasks) {
            if (marks[other - tasks] || !known_tasks_waits_for(known, queue.items[i], other->id))
                continue;
            marks[other - tasks] = true;
            ARRAY_PUSH(&queue, other);
        }
    }
    ARRAY_FREE(&queue);
}

/* The most stuck of the tasks that `start` waits for, itself included. NULL if it is not listed. */
static const struct task *end_of_chain(const struct known_tasks *known, int64_t start)
{
    const struct task_state *const state = &known->state;
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        if (state->ring_waits[ring].oldest == start)
            start = state->ring_waits[ring].root;
    const struct task *const first = task_state_find(state, start);
    if (!first)
        return NULL;
    bool *const marks = memory_new(state->tasks.count, sizeof *marks);
    mark_chain(known, first, marks);
    const struct task *const end = most_stuck(state, marks);
    free(marks);
    return end;
}

static int64_t count_rivals(const struct task_state *state, const struct task *stuck)
{
    int64_t listed = 0;
    int64_t alike = 0;
    ARRAY_EACH (task, &state->tasks) {
        listed += task->status == stuck->status;
        alike += task != stuck && kind_of(state, task) == kind_of(state, stuck);
    }
    return alike + figure_max(state->counts[stuck->status] - listed, 0);
}

/* A dump names no producers. But with one task on a core and none ready, all wait for that one. */
static void count_waiters(struct stuck_task *stuck, const struct task_state *state,
                          const struct task *task)
{
    const int64_t *const counts = state->counts;
    stuck->waiters_traced = figure_known(task->waiters);
    if (stuck->waiters_traced)
        stuck->waiters = task->waiters;
    else if (figure_sum(figure_sum(counts[TASK_RUNNING], counts[TASK_READY]),
                        counts[TASK_ASYNC_WAIT]) == 1)
        stuck->waiters = counts[TASK_WAITING];
}

static bool was_there_at_first_look(const struct core *core, const struct run *run)
{
    const int64_t moment = 250 * MILLISECOND;
    return figure_known(core->since) && core->since - run->first_seen < moment &&
           run->first_seen - run->info.started > moment;
}

static void describe(struct stuck_task *stuck, const struct known_tasks *known,
                     const struct task *task, const struct snapshot *snapshot)
{
    const struct core *const core = task_state_core_of(&known->state, task->id);
    stuck->kind = kind_of(&known->state, task);
    stuck->id = task->id;
    stuck->kernel = known_tasks_kernel(known, task);
    memcpy(stuck->kernels, task->kernels, sizeof stuck->kernels);
    stuck->core = core ? core->id : UNKNOWN;
    stuck->unit = core ? core->unit : UNIT_UNKNOWN;
    stuck->running_for = core_busy_for(core, snapshot);
    stuck->began_unseen = core && was_there_at_first_look(core, snapshot->run);
    stuck->rivals = count_rivals(&known->state, task);
    stuck->holder =
        blame_task(snapshot, task_id_ring(task->id), (uint64_t)task_id_number(task->id));
    count_waiters(stuck, &known->state, task);
}

/* The driver's line is "... errorStr: VEC instruction error: the ub address out of bounds. ...". */
static void read_fault(struct stuck_task *stuck, const struct snapshot *snapshot)
{
    static const char MARK[] = "errorStr:";
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(snapshot, &at));) {
        if (entry->kind != LOG_CORE_EXCEPTION)
            continue;
        const char *const mark = strstr(entry->text, MARK);
        const char *phrase = mark ? mark + strlen(MARK) : "AICore exception";
        phrase += strspn(phrase, " ");
        size_t length = strcspn(phrase, ".[");
        if (length >= FAULT_SIZE) /* cut at a space, so as not to split a character */
            for (length = FAULT_SIZE - 1; length > 0 && phrase[length] != ' ';)
                length--;
        snprintf(stuck->fault, sizeof stuck->fault, "%.*s", (int)length, phrase);
        stuck->kind = STALL_IN_KERNEL;
        stuck->core = figure_or(stuck->core, entry->fields[FIELD_CORE]);
        if (mark)
            return;
    }
}

struct stuck_task stuck_task_find(const struct snapshot *snapshot, int64_t start)
{
    struct stuck_task stuck = stuck_task_none();
    struct known_tasks known;
    known_tasks_of(&known, snapshot);

    /* A chain that ends in a lesser kind was cut, or ends in a task that only lacks a free core. */
    const struct task *const worst = most_stuck(&known.state, NULL);
    const struct task *const end = figure_known(start) ? end_of_chain(&known, start) : NULL;
    const bool traced = end && (end->status == TASK_ASYNC_WAIT ||
                                kind_of(&known.state, end) == kind_of(&known.state, worst));
    if (worst)
        describe(&stuck, &known, traced ? end : worst, snapshot);
    if (traced && end->id != start)
        stuck.victim = start;
    read_fault(&stuck, snapshot);
    known_tasks_free(&known);
    return stuck;
}

void verdict_blame_stuck_task(struct verdict *verdict, const struct stuck_task *stuck)
{
    const enum verdict_kind kind = verdict->kind;
    const bool has_pool = verdict->pool.resource != RESOURCE_NONE;
    /* These keep the task and the scope that hold the pool or the tensor. */
    const bool held_up = kind == VERDICT_RECLAIM_STALLED || kind == VERDICT_TENSORMAP_FULL ||
                         kind == VERDICT_TENSOR_WAIT || (kind == VERDICT_NO_PROGRESS && has_pool);
    const bool stalled = kind == VERDICT_KERNEL_STALLED || kind == VERDICT_SCHEDULER_STALLED ||
                         (kind == VERDICT_NO_PROGRESS && !has_pool);
    /* A task may be ready for a moment in any run: only the scheduler's timeout blames that. */
    const bool found = stuck->kind > (stalled ? STALL_NO_PRODUCER : STALL_NOT_DISPATCHED);
    verdict->stuck = found && (held_up || stalled) ? *stuck : stuck_task_none();
    if (stalled && figure_known(verdict->stuck.id)) {
        verdict->pool.ring = task_id_ring(stuck->id);
        verdict->task = task_id_number(stuck->id);
        verdict->holder = kind == VERDICT_SCHEDULER_STALLED ? NO_HOLDER : stuck->holder;
    }
}
