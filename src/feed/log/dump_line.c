#include "feed/log/dump_line.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static const char *after(const char *text, const char *key)
{
    const char *const found = text ? strstr(text, key) : NULL;
    return found ? found + strlen(key) : NULL;
}

/* Decimal. The runtime's -1 for "none" reads as UNKNOWN. */
static int64_t number_after(const char *text, const char *key)
{
    const char *const digits = after(text, key);
    return digits && isdigit((unsigned char)*digits) ? strtoll(digits, NULL, 10) : UNKNOWN;
}

/*
 * A task's id, in decimal or in hexadecimal. With the spaces gone, only the key that follows shows
 * where hexadecimal digits end.
 */
static int64_t id_between(const char *text, const char *key, const char *next_key)
{
    const char *const start = after(text, key);
    const char *const end = start ? strstr(start, next_key) : NULL;
    if (!end || !isdigit((unsigned char)*start))
        return UNKNOWN;
    const struct label digits = label_of("%.*s", (int)(end - start), start);
    const uint64_t id = strtoull(digits.text, NULL, text_starts_with(start, "0x") ? 16 : 10);
    return id <= INT64_MAX && task_id_ring((int64_t)id) != NO_RING ? (int64_t)id : UNKNOWN;
}

static enum core_unit unit_named(const char *text)
{
    enum core_unit unit = 0;
    while (unit < UNIT_COUNT && !(text && text_starts_with(text, core_unit_key(unit))))
        unit++;
    return unit;
}

/* "running_on=[owner_thread=0 cores=[core=5(aic) core=18(aiv0)]]" */
static void read_running_on(const char *text, const struct task *task, struct task_state *state)
{
    for (const char *at = after(text, "cores=["); at && text_starts_with(at, "core=");
         at = after(at, ")")) {
        struct core core = core_new(number_after(at, "core="));
        core.unit = unit_named(after(at, "("));
        core.status = CORE_BUSY;
        core.task = task->id;
        if (core.unit == UNIT_UNKNOWN || !figure_known(core.id))
            return;
        core.kernel = task->kernels[core.unit];
        ARRAY_PUSH(&state->cores, core);
    }
}

static bool read_task(const char *text, struct task_state *state)
{
    static const char *const STATES[TASK_STATUS_COUNT] = {"state=RUNNING", "state=ASYNC_WAIT",
                                                          "state=READY", "state=WAIT"};
    static const char *const UNITS[UNIT_COUNT] = {"aic:", "aiv0:", "aiv1:"};
    struct task task = task_new(id_between(text, "task_id=", "state="), TASK_RUNNING);
    while (task.status < TASK_STATUS_COUNT && !strstr(text, STATES[task.status]))
        task.status++;
    if (!figure_known(task.id) || task.status == TASK_STATUS_COUNT)
        return false;

    /* "fanin_refcount=1/2", or "fanin_met=1/2" in the host_build_graph runtime. */
    const int64_t met = number_after(after(text, "fanin_"), "=");
    const int64_t needed = number_after(after(text, "fanin_"), "/");
    if (figure_known(met) && figure_known(needed))
        task.missing = figure_max(needed - met, 0);
    const char *const kernels = after(text, "kernels=[");
    for (int unit = 0; unit < UNIT_COUNT && after(kernels, "]"); unit++)
        task.kernels[unit] = number_after(kernels, UNITS[unit]);
    read_running_on(text, &task, state);
    ARRAY_PUSH(&state->tasks, task);
    return true;
}

static bool read_summary(const char *text, struct task_state *state)
{
    static const char *const COUNTS[TASK_STATUS_COUNT] = {
        "scan_running=", "scan_async_wait=", "scan_ready=", "scan_waiting="};
    state->completed = number_after(text, "completed=");
    state->total = number_after(after(text, "completed="), "/");
    for (int status = 0; status < TASK_STATUS_COUNT; status++)
        state->counts[status] = number_after(text, COUNTS[status]);
    return figure_known(state->total);
}

/* "aic=core0(idle) aiv0=core8(busy kernel=1 task=17 cond_reg_state=ack) aiv1=core9(idle)" */
static bool read_cluster(const char *text, struct task_state *state)
{
    static const char *const UNITS[UNIT_COUNT] = {"aic=core", "aiv0=core", "aiv1=core"};
    for (enum core_unit unit = 0; unit < UNIT_COUNT; unit++) {
        struct core core = core_new(number_after(text, UNITS[unit]));
        const char *const status = after(after(text, UNITS[unit]), "(");
        if (!figure_known(core.id) || !after(status, ")"))
            break;
        core.unit = unit;
        core.cluster = number_after(text, "cluster_id=");
        if (text_starts_with(status, "busy")) {
            const char *const cond = after(status, "cond_reg_state=");
            core.status = cond && text_starts_with(cond, "fin") ? CORE_FINISHED : CORE_BUSY;
            core.kernel = number_after(status, "kernel=");
            core.task = id_between(status, "task=", "cond_reg_state=");
        }
        ARRAY_PUSH(&state->cores, core);
    }
    return state->cores.count > 0;
}

static bool read_slot(const char *text, struct task_state *state)
{
    struct core core = core_new(number_after(text, "core="));
    const int64_t task = id_between(text, "task_id=", "block=");
    core.status = CORE_BUSY;
    *(strstr(text, "slot=pending") ? &core.queued : &core.task) = task;
    ARRAY_PUSH(&state->cores, core);
    return figure_known(core.id) && figure_known(task);
}

/* While its kernel still runs, a task's conditions are not what holds it up. */
static bool read_condition(const char *text, struct task_state *state)
{
    struct task task = task_new(id_between(text, "task_token=", "normal_done="), TASK_ASYNC_WAIT);
    task.observed = number_after(text, "observed=");
    task.expected = figure_known(task.observed) ? number_after(text, "expected=") : UNKNOWN;
    ARRAY_PUSH(&state->tasks, task);
    return figure_known(task.id) && number_after(text, "normal_done=") == 1 &&
           number_after(text, "retired=") != 1;
}

const char *dump_line_find(const char *text)
{
    const char *const stall = strstr(text, "[STALLthread=");
    const char *const async = strstr(text, "[ASYNC_WAITreason=");
    return stall && (!async || stall < async) ? stall : async;
}

bool dump_line_read(const char *text, struct dump_line *line)
{
    static const struct {
        const char *start;
        bool (*read)(const char *text, struct task_state *state);
    } KINDS[] = {
        [DUMP_TASK] = {"TASK", read_task},
        [DUMP_SUMMARY] = {"SUMMARY", read_summary},
        [DUMP_CLUSTER] = {"CLUSTER", read_cluster},
        [DUMP_SLOT] = {"SLOT", read_slot},
        [DUMP_CONDITION] = {"task_token=", read_condition},
    };
    const char *const body = after(text, "]");
    *line = (struct dump_line){.idle_iterations = number_after(text, "idle_iterations="),
                               .state = task_state_new()};
    for (; body && line->kind < COUNT_OF(KINDS); line->kind++)
        if (text_starts_with(body, KINDS[line->kind].start))
            return KINDS[line->kind].read(body, &line->state);
    return false;
}
