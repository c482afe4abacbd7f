#include "runtime/read/run_mark.h"

#include "runtime/read/context.h"
#include "runtime/read/results.h"

enum {
    CONTEXT_LIMIT = 32
};

/* The contexts that a runner points to. One may be there twice. */
struct context_list {
    uint64_t addresses[CONTEXT_LIMIT];
    size_t count;
    size_t claimed; /* the first so many hold the device; the others only have a slot */
};

struct run_mark run_mark_new(void)
{
    return (struct run_mark){.result = {.code = UNKNOWN, .driver_code = UNKNOWN},
                             .number = UNKNOWN,
                             .started = UNKNOWN,
                             .launched = UNKNOWN,
                             .dispatch = UNKNOWN,
                             .rank = UNKNOWN};
}

static bool add_context(struct context_list *contexts, const struct runner *runner, uint64_t object,
                        struct field pointer)
{
    uint64_t address = 0;
    if (!remote_field(&runner->remote, object, pointer, &address))
        return false;
    if (address != 0 && contexts->count < CONTEXT_LIMIT)
        contexts->addresses[contexts->count++] = address;
    return true;
}

static bool add_contexts(struct context_list *contexts, const struct runner *runner,
                         const struct context_list_layout *layout)
{
    struct remote_list list;
    uint64_t in_use = CONTEXT_LIMIT;
    if (!remote_list(&runner->remote, runner->address, &layout->list, &list) ||
        (field_exists(layout->count) &&
         !remote_field(&runner->remote, runner->address, layout->count, &in_use)))
        return false;
    for (uint64_t i = 0; i < list.count && i < in_use && i < CONTEXT_LIMIT; i++)
        if (!add_context(contexts, runner, list.first + i * layout->list.stride, layout->context))
            return false;
    return true;
}

static bool list_contexts(struct context_list *contexts, const struct runner *runner)
{
    const struct runner_layout *layout = &runner->layout->runner;
    contexts->count = 0;
    if (!add_context(contexts, runner, runner->address, layout->active_run) ||
        !add_contexts(contexts, runner, &layout->claims))
        return false;
    contexts->claimed = contexts->count;
    return add_contexts(contexts, runner, &layout->reservations);
}

/* The lower, the sooner a run is followed. */
static int precedence(const struct run_mark *mark, const struct run_mark *last)
{
    const bool end_was_seen =
        mark->epoch < last->epoch || (mark->epoch == last->epoch && last->phase == PHASE_COMPLETE);
    if (mark->phase == PHASE_COMPLETE)
        return end_was_seen ? 2 : 0;
    return mark->phase == PHASE_PREPARING;
}

static bool comes_before(const struct run_mark *one, const struct run_mark *other,
                         const struct run_mark *last)
{
    const int difference = precedence(one, last) - precedence(other, last);
    if (difference != 0)
        return difference < 0;
    /* Of runs whose end was seen, stay with the latest, so that none is begun a second time. */
    return precedence(one, last) == 2 ? one->epoch > other->epoch : one->epoch < other->epoch;
}

/* The runtime has no claim on such a run, and no pointer to its context, while the device works. */
static void look_for_callers_run(const struct runner *runner, const struct run_mark *last,
                                 struct run_mark *mark)
{
    const bool still_open = last->active && last->context == 0;
    const uint64_t epoch = results_oldest_open(runner, last->epoch - (still_open ? 1 : 0));
    if (epoch == 0)
        return;
    *mark = run_mark_new();
    mark->epoch = epoch;
    mark->active = mark->on_callers_stream = true;
    mark->phase = PHASE_RUNNING;
}

static enum runner_state look_at_contexts(const struct runner *runner, const struct run_mark *last,
                                          struct run_mark *mark)
{
    struct context_list contexts;
    if (!list_contexts(&contexts, runner))
        return RUNNER_UNCLEAR;
    for (size_t i = 0; i < contexts.count; i++) {
        struct run_mark other;
        const bool is_live = context_read(runner, contexts.addresses[i], &other) == CONTEXT_LIVE;
        if (!is_live && i < contexts.claimed)
            return RUNNER_UNCLEAR;
        if (is_live && (i < contexts.claimed || other.phase != PHASE_COMPLETE) &&
            (!mark->active || comes_before(&other, mark, last))) {
            *mark = other;
            mark->active = true;
        }
    }
    if (mark->active && mark->phase == PHASE_COMPLETE && mark->epoch < last->epoch)
        *mark = run_mark_new(); /* its successor came and went, and it still holds its claim */
    if (!mark->active)
        mark->active = context_read(runner, last->context, mark) == CONTEXT_LIVE &&
                       mark->on_callers_stream && mark->phase == PHASE_RUNNING;
    if (!mark->active)
        look_for_callers_run(runner, last, mark);
    /* The result region that gave the code may have gone with the call. */
    if (mark->epoch == last->epoch && mark->result.failed)
        mark->result.code = figure_or(mark->result.code, last->result.code);
    return RUNNER_PRESENT;
}

/* The runner notes a run's device time as it ends. With scope stats on, it then lingers. */
static bool signs_show_new_run(const struct runner *runner, const struct run_mark *last,
                               const struct run_signs *signs, bool time_changed)
{
    return !last->active || signs->collected < last->signs.collected ||
           (last->signs.has_left_device && (time_changed || runner_stats_are_off(runner, 0)));
}

static void number_by_signs(const struct runner *runner, const struct run_mark *last,
                            struct run_mark *mark)
{
    struct run_signs *signs = &mark->signs;
    signs->device_time = signs->device_time ? signs->device_time : last->signs.device_time;
    const bool time_changed = signs->device_time != last->signs.device_time;
    const bool is_new = mark->active && signs_show_new_run(runner, last, signs, time_changed);
    mark->epoch = last->epoch + is_new;
    signs->has_left_device = !is_new && (time_changed || last->signs.has_left_device);
}

/* Builds from before August have no context. A run is under way while it has its registers. */
static enum runner_state look_at_registers(const struct runner *runner, const struct run_mark *last,
                                           struct run_mark *mark)
{
    const struct layout *layout = runner->layout;
    const struct remote *remote = &runner->remote;
    const int64_t begun = runner_runs_begun(runner);
    uint64_t before = 0;
    uint64_t after = 0;
    if (!remote_field(remote, runner->address, layout->runner.registers, &before) ||
        !remote_field(remote, runner->address, layout->scope_stats.collector.collected,
                      &mark->signs.collected) ||
        !remote_field(remote, runner->address, layout->runner.device_time,
                      &mark->signs.device_time) ||
        !remote_field(remote, runner->address, layout->runner.registers, &after) ||
        before != after || begun != runner_runs_begun(runner))
        return RUNNER_UNCLEAR;
    mark->active = after != 0;
    if (begun > 0)
        mark->epoch = (uint64_t)(mark->number = begun);
    else
        number_by_signs(runner, last, mark);
    /* The count rises before the registers are set. */
    mark->phase = mark->active                 ? PHASE_RUNNING
                  : mark->epoch == last->epoch ? PHASE_COMPLETE
                                               : PHASE_PREPARING;
    return RUNNER_PRESENT;
}

enum runner_state runner_look(const struct runner *runner, const struct run_mark *last,
                              struct run_mark *mark)
{
    *mark = run_mark_new();
    if (!runner_exists(runner))
        return RUNNER_GONE;
    if (!runner->layout->can[CAN_RUNS])
        return RUNNER_PRESENT;
    return layout_has(runner->layout, PART_CONTEXT) ? look_at_contexts(runner, last, mark)
                                                    : look_at_registers(runner, last, mark);
}

bool runner_is_still_at(const struct runner *runner, const struct run_mark *mark)
{
    struct run_mark now = run_mark_new();
    if (!layout_has(runner->layout, PART_CONTEXT))
        return look_at_registers(runner, mark, &now) == RUNNER_PRESENT &&
               now.active == mark->active && now.epoch == mark->epoch;

    struct context_list contexts;
    if (!list_contexts(&contexts, runner))
        return false;
    bool is_listed = false;
    for (size_t i = 0; i < contexts.count; i++)
        is_listed |= contexts.addresses[i] == mark->context;
    return (mark->active && !mark->on_callers_stream ? is_listed
                                                     : is_listed || contexts.claimed == 0) &&
           (mark->context == 0 || context_epoch(runner, mark->context) == mark->epoch);
}
