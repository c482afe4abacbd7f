#include "feed/live/task_watch.h"

#include <string.h>

#include "base/clock.h"
#include "feed/live/live_run.h"
#include "runtime/read/kernel_images.h"
#include "runtime/read/tasks.h"

/* Half of the time after which the runtime gives up on a full ring. */
static const int64_t STILL_BEFORE_READING = 250 * MILLISECOND;
/* A task of many blocks moves from core to core without any level changing. */
static const int64_t READ_AGAIN_AFTER = SECOND;

static bool has_moved(const struct reading *a, const struct reading *b)
{
    bool moved = a->completed != b->completed;
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        moved |= memcmp(&a->rings[ring].tasks, &b->rings[ring].tasks, sizeof(struct span)) != 0;
    return moved;
}

/* However soon a run is called stalled, its tasks have been read by then. */
static int64_t time_before_reading(const struct event_sender *sender)
{
    return sender->stall_after > 0 ? figure_min(sender->stall_after / 2, STILL_BEFORE_READING)
                                   : STILL_BEFORE_READING;
}

static void send_state(struct live_run *run, const struct task_state *state)
{
    live_run_send(run, (struct feed_event){.kind = EVENT_TASKS, .tasks = state});
    run->tasks.last_holds = !task_state_is_empty(state);
}

static void withdraw_state(struct live_run *run)
{
    const struct task_state none = task_state_new();
    if (run->tasks.last_holds)
        send_state(run, &none);
}

static void send_names(struct live_run *run, const struct runner *runner)
{
    struct kernel_names names = {0};
    kernel_images_name(runner, &run->mark, &names);
    if (names.files.count > 0 && runner_is_still_at(runner, &run->mark))
        live_run_send(run, (struct feed_event){.kind = EVENT_RUN_NAMES, .names = &names});
    kernel_names_free(&names);
    run->tasks.has_named = true;
}

static void read_state(struct live_run *run, const struct runner *runner, struct device device)
{
    struct task_watch *const watch = &run->tasks;
    struct task_state state;
    if (!tasks_read(&state, &runner->remote, device, run->device.header, &watch->last,
                    watch->still_since))
        return;
    if (state.completed != watch->levels.completed || !runner_is_still_at(runner, &run->mark) ||
        (watch->last_holds && task_states_equal(&state, &watch->last))) {
        task_state_free(&state);
        return;
    }
    task_state_free(&watch->last);
    watch->last = state;
    if (!watch->has_named)
        send_names(run, runner);
    send_state(run, &state);
}

void task_watch_sample(struct live_run *run, const struct runner *runner, struct device device)
{
    struct task_watch *const watch = &run->tasks;
    const struct reading *const reading = &run->device.reading;
    const int64_t now = run->sender->now;
    if (!run->device.header || !run->mark.active || watch->has_failed)
        return;

    /* The runtime takes its tasks off the cores after a failure, so the state before it is kept. */
    watch->has_failed = reading->code > 0 || reading->scheduler_code > 0;
    if (watch->still_since == 0 || has_moved(reading, &watch->levels)) {
        withdraw_state(run);
        watch->levels = *reading;
        watch->still_since = now;
        watch->due = now + time_before_reading(run->sender);
    }
    if (watch->has_failed ? !watch->last_holds : now >= watch->due) {
        watch->due = now + READ_AGAIN_AFTER;
        read_state(run, runner, device);
    }
}

void task_watch_free(struct task_watch *watch)
{
    task_state_free(&watch->last);
}
