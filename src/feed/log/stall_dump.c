#include "feed/log/stall_dump.h"

#include <string.h>

#include "base/buffer.h"
#include "feed/log/dump_line.h"

enum {
    OPEN_LIMIT = 32
};

struct stall_dump {
    struct log_entry sender;
    int64_t idle_iterations; /* UNKNOWN while it has only SLOT lines */
    struct task_state state;
    bool has_grown;
};

static bool same_sender(const struct log_entry *a, const struct log_entry *b)
{
    return a->fields[FIELD_RANK] == b->fields[FIELD_RANK] &&
           a->fields[FIELD_DEVICE] == b->fields[FIELD_DEVICE] &&
           a->fields[FIELD_PID] == b->fields[FIELD_PID];
}

static struct core *find_core(const struct task_state *state, int64_t id)
{
    ARRAY_EACH (core, &state->cores)
        if (core->id == id)
            return core;
    return NULL;
}

static bool has_summary(const struct stall_dump *dump)
{
    return figure_known(dump->state.total);
}

/* Each run counts its idle turns from 0, so only the order of the lines tells such dumps apart. */
static bool is_past(const struct stall_dump *dump, const struct dump_line *line)
{
    if (line->kind == DUMP_TASK || line->kind == DUMP_SUMMARY)
        return has_summary(dump);
    const struct core *const core =
        line->state.cores.count ? find_core(&dump->state, line->state.cores.items[0].id) : NULL;
    return core && figure_known(core->cluster);
}

static void close_dump(struct stall_dumps *dumps, size_t index)
{
    task_state_free(&dumps->open.items[index]->state);
    free(dumps->open.items[index]);
    ARRAY_REMOVE(&dumps->open, index, 1);
}

static struct stall_dump *dump_for(struct stall_dumps *dumps, const struct dump_line *line,
                                   const struct log_entry *sender)
{
    for (size_t i = dumps->open.count; i-- > 0;) {
        struct stall_dump *const dump = dumps->open.items[i];
        const bool counts_differ = figure_known(line->idle_iterations) &&
                                   figure_known(dump->idle_iterations) &&
                                   line->idle_iterations != dump->idle_iterations;
        if (!same_sender(&dump->sender, sender) || counts_differ)
            continue;
        if (!is_past(dump, line))
            return dump;
        break;
    }
    if (dumps->open.count == OPEN_LIMIT)
        close_dump(dumps, 0);
    const struct stall_dump dump = {*sender, UNKNOWN, task_state_new(), false};
    ARRAY_PUSH(&dumps->open, memory_copy(&dump, sizeof dump));
    return ARRAY_LAST(&dumps->open);
}

/* A CLUSTER line comes last and knows most, but only a SLOT line has the queued task. */
static void merge_core(struct task_state *state, const struct core *core)
{
    struct core *const known = find_core(state, core->id);
    if (!known) {
        if (state->cores.count < CORE_LIMIT)
            ARRAY_PUSH(&state->cores, *core);
        return;
    }
    const int64_t queued = figure_or(core->queued, known->queued);
    if (core->unit != UNIT_UNKNOWN)
        *known = *core;
    known->task = figure_or(core->task, known->task);
    known->queued = queued;
}

static void merge_task(struct task_state *state, const struct task *task)
{
    ARRAY_EACH (known, &state->tasks) {
        if (known->id != task->id)
            continue;
        /* Of a task's conditions, keep the first counter that falls short. */
        if (!figure_known(known->expected) && task->observed < task->expected) {
            known->expected = task->expected;
            known->observed = task->observed;
        }
        return;
    }
    if (state->tasks.count < TASK_LIMIT)
        ARRAY_PUSH(&state->tasks, *task);
}

static void merge_line(struct stall_dump *dump, const struct dump_line *line)
{
    struct task_state *const state = &dump->state;
    ARRAY_EACH (task, &line->state.tasks)
        merge_task(state, task);
    ARRAY_EACH (core, &line->state.cores)
        merge_core(state, core);
    if (line->kind == DUMP_SUMMARY) {
        memcpy(state->counts, line->state.counts, sizeof state->counts);
        state->completed = line->state.completed;
        state->total = line->state.total;
    }
    dump->idle_iterations = figure_or(dump->idle_iterations, line->idle_iterations);
    dump->has_grown = true;
}

void stall_dumps_read(struct stall_dumps *dumps, const char *message,
                      const struct log_entry *sender)
{
    /* Wrapping moves and drops spaces, so the lines are read without any. */
    struct buffer squeezed = {0};
    for (const char *at = message; *(at += strspn(at, " \t")); at += strcspn(at, " \t"))
        buffer_add(&squeezed, at, strcspn(at, " \t"));

    for (const char *start = dump_line_find(buffer_text(&squeezed)); start;) {
        const char *const next = dump_line_find(start + 1);
        char *const text = memory_format("%.*s", next ? (int)(next - start) : -1, start);
        struct dump_line line;
        if (dump_line_read(text, &line))
            merge_line(dump_for(dumps, &line, sender), &line);
        task_state_free(&line.state);
        free(text);
        start = next;
    }
    buffer_free(&squeezed);
}

/* TASK lines stop at 8 running tasks, and the newest periodic dumps have none. */
static void add_tasks_of_cores(struct task_state *state)
{
    ARRAY_EACH (core, &state->cores) {
        struct task task = task_new(core->task, TASK_RUNNING);
        if (core->unit != UNIT_UNKNOWN)
            task.kernels[core->unit] = core->kernel;
        if (figure_known(task.id))
            merge_task(state, &task);
    }
}

/*
 * Each thread dumps its own cores when its own count comes round, and only thread 0 lists the
 * tasks. So a dump without them matters only if it shows a task that the last full one lacks.
 */
static bool adds_anything(const struct stall_dumps *dumps, size_t index)
{
    const struct stall_dump *const dump = dumps->open.items[index];
    const struct task_state *full = NULL;
    for (size_t i = 0; i < index; i++)
        if (same_sender(&dumps->open.items[i]->sender, &dump->sender) &&
            has_summary(dumps->open.items[i]))
            full = &dumps->open.items[i]->state;
    bool adds = has_summary(dump) || dump->state.tasks.count > 0;
    ARRAY_EACH (core, &dump->state.cores)
        adds |= figure_known(core->task) && !(full && task_state_core_of(full, core->task));
    return adds;
}

bool stall_dumps_next(struct stall_dumps *dumps, struct log_entry *entry)
{
    for (size_t i = 0; i < dumps->open.count; i++) {
        struct stall_dump *const dump = dumps->open.items[i];
        const bool is_news = dump->has_grown && adds_anything(dumps, i);
        dump->has_grown = false;
        if (!is_news)
            continue;
        task_state_free(&dumps->sent);
        dumps->sent = task_state_copy(&dump->state);
        add_tasks_of_cores(&dumps->sent);
        *entry = dump->sender;
        entry->kind = LOG_STALL_DUMP;
        entry->text = "the scheduler's stall dump";
        entry->tasks = &dumps->sent;
        entry->fields[FIELD_COMPLETED] = dump->state.completed;
        entry->fields[FIELD_TOTAL] = dump->state.total;
        return true;
    }
    return false;
}

void stall_dumps_free(struct stall_dumps *dumps)
{
    while (dumps->open.count > 0)
        close_dump(dumps, dumps->open.count - 1);
    ARRAY_FREE(&dumps->open);
    task_state_free(&dumps->sent);
}
