#include "model/diagnosis/kernel_text.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/diagnosis/ring_variables.h"
#include "model/diagnosis/unfinished.h"

/* A verdict, and the phrases that most sentences about its stuck task need. */
struct kernel_text {
    struct verdict *verdict;
    const struct verdict_inputs *inputs;
    const struct stuck_task *stuck;
    struct unfinished unfinished;
    char *kernel; /* "softmax (kernel 1)", "kernel 1" or "a kernel" */
    char *task;   /* "task 17 from attention.cpp:38", or "task 17 of ring 2"; or empty */
};

#define NEXT(text, ...) string_list_add(&(text)->verdict->next, __VA_ARGS__)
#define EVIDENCE(text, ...) string_list_add(&(text)->verdict->evidence, __VA_ARGS__)

static char *kernel_phrase(struct kernel kernel)
{
    if (kernel.name)
        return memory_format("%s (kernel %" PRId64 ")", kernel.name, kernel.id);
    return memory_copy_text(figure_known(kernel.id) ? kernel_label(kernel).text : "a kernel");
}

static char *task_phrase(const struct stuck_task *stuck, const struct run *run)
{
    if (figure_known(stuck->holder.record))
        return memory_format("task %" PRId64 " from %s", task_id_number(stuck->id),
                             run_site_label(run, stuck->holder.site));
    return memory_copy_text(figure_known(stuck->id) ? task_label(stuck->id).text : "");
}

/* " on core 9 for 12 s", as far as that is known. */
static void add_core_and_time(struct buffer *out, const struct stuck_task *stuck)
{
    if (figure_known(stuck->core))
        buffer_format(out, " on core %" PRId64, stuck->core);
    if (stuck->running_for > 0 && !*stuck->fault)
        buffer_format(out, " for %s%s", stuck->began_unseen ? "at least " : "",
                      format_duration(stuck->running_for).text);
}

static void add_what_it_does(struct buffer *out, const struct kernel_text *text)
{
    const struct stuck_task *const stuck = text->stuck;
    const bool goes_on = text->verdict->kind == VERDICT_NO_PROGRESS;
    switch (stuck->kind) {
    case STALL_COMPLETION_MISSED:
        buffer_format(out, "the scheduler missed the end of %s on core %" PRId64, text->kernel,
                      stuck->core);
        break;
    case STALL_NOT_DISPATCHED:
        buffer_format(out, "%s is ready, and no core takes it", text->kernel);
        break;
    case STALL_ASYNC_WAIT:
        buffer_format(out, "%s has returned, and waits for a transfer or a peer", text->kernel);
        break;
    default:
        buffer_format(out, "%s %s", text->kernel,
                      *stuck->fault            ? "crashed"
                      : goes_on                ? "has run"
                      : stuck->running_for > 0 ? "hung"
                                               : "never returned");
        add_core_and_time(out, stuck);
    }
    if (*text->task)
        buffer_format(out, ", as %s", text->task);
}

static void add_waiters(struct buffer *out, const struct kernel_text *text)
{
    const int64_t waiters = text->stuck->waiters;
    const int64_t waiting = text->unfinished.counts[TASK_WAITING];
    if (waiters > 0)
        buffer_format(out, "; %s task%s wait%s for it", format_exact(waiters).text,
                      text_plural(waiters), waiters == 1 ? "s" : "");
    else if (!figure_known(waiters) && waiting > 0)
        buffer_format(out, "; %s %s waiting", format_exact(waiting).text,
                      waiting == 1 ? "task is" : "tasks are");
}

static void write_summary(const struct kernel_text *text)
{
    struct verdict *const verdict = text->verdict;
    struct buffer out = {0};
    if (verdict->pool.resource != RESOURCE_NONE)
        buffer_format(&out, "%s full: ", pool_label(verdict->pool).text);
    else if (verdict->kind == VERDICT_TENSOR_WAIT)
        buffer_add_text(&out, "a tensor wait timed out: ");
    add_what_it_does(&out, text);
    if (*text->stuck->fault)
        buffer_format(&out, ": %s", text->stuck->fault);
    else
        add_waiters(&out, text);
    verdict->summary = buffer_release(&out);
}

/* The runtime's tool replays a whole task, so it takes every kernel that the task has. */
static void advise_profile(const struct kernel_text *text)
{
    struct buffer ids = {0};
    for (enum core_unit unit = 0; unit < UNIT_COUNT; unit++)
        if (figure_known(text->stuck->kernels[unit]))
            buffer_format(&ids, "%s%" PRId64, ids.length ? "," : "", text->stuck->kernels[unit]);
    NEXT(text,
         "If it is only slow, profile it alone: python -m simpler_setup.tools.core_swimlane "
         "--test TEST.py --func-id %s -g replays it under msprof op simulator; then run "
         "scopetop profile outputs/core_swimlane_*",
         ids.length ? ids.bytes : "ID");
    buffer_free(&ids);
}

static void advise_on_kernel(const struct kernel_text *text)
{
    const struct stuck_task *const stuck = text->stuck;
    const char *const kernel = figure_known(stuck->kernel.id) ? text->kernel : "that kernel";
    if (*stuck->fault) {
        NEXT(text, "Fix the AICore exception in %s: the timeouts and driver errors follow from it.",
             kernel);
        return;
    }
    NEXT(text, "Look in %s for an endless loop, or a wait for a flag or a peer.", kernel);
    if (text->unfinished.origin != TASKS_FROM_MEMORY)
        NEXT(text, "On hardware, search the driver's log for an earlier AICore exception: a crash "
                   "looks like a hang.");
}

static void advise(const struct kernel_text *text)
{
    const struct verdict *const verdict = text->verdict;
    switch (text->stuck->kind) {
    case STALL_COMPLETION_MISSED:
        NEXT(text, "The kernel is not at fault: its core has finished. Report it to the runtime's "
                   "maintainers, with the dump's ANOMALY line.");
        break;
    case STALL_NOT_DISPATCHED:
        NEXT(text, "Check whether %s is a sync-start task that needs more cores than can be free.",
             text->task);
        break;
    case STALL_ASYNC_WAIT:
        NEXT(text,
             "Find what should complete the transfer or send the signal that %s waits for. "
             "If that is another rank, start with the one that failed first.",
             text->task);
        break;
    default:
        advise_on_kernel(text);
    }
    ARRAY_EACH (hint, &text->unfinished.hints)
        NEXT(text, "%s", *hint);
    if (text->stuck->kind == STALL_IN_KERNEL && !*text->stuck->fault)
        advise_profile(text);
    if (resource_is_per_ring(verdict->pool.resource))
        NEXT(text, "Raising %s helps only if that task ends by itself.",
             ring_knob_name(verdict->pool.resource));
}

static void add_chain(const struct kernel_text *text)
{
    const struct stuck_task *const stuck = text->stuck;
    const struct verdict *const verdict = text->verdict;
    const int64_t blamed = task_id_of(verdict->pool.ring, verdict->task);
    const char *const role = verdict->pool.resource != RESOURCE_NONE
                                 ? "the ring's oldest task"
                                 : "the task that the run waits for";
    if (figure_known(stuck->victim))
        EVIDENCE(text, "%s, %s, only waits for %s", role, task_label(stuck->victim).text,
                 task_label(stuck->id).text);
    else if (figure_known(blamed) && figure_known(stuck->id) && blamed != stuck->id)
        EVIDENCE(text, "%s is %s; nothing shows what it waits for, and %s is the likeliest", role,
                 task_label(blamed).text, task_label(stuck->id).text);
    if (stuck->rivals > 0)
        EVIDENCE(text, "%s other %s in the same state, and may be the cause as well",
                 format_exact(stuck->rivals).text, stuck->rivals == 1 ? "task is" : "tasks are");
    if (stuck->waiters > 0 && !stuck->waiters_traced)
        EVIDENCE(text,
                 "no other task is running or ready, so all that wait must wait for this one");
}

static void add_evidence(const struct kernel_text *text)
{
    const struct unfinished *const unfinished = &text->unfinished;
    char *const counts = unfinished_describe_counts(unfinished);
    if (*counts && unfinished->origin != TASKS_FROM_TIMEOUT)
        EVIDENCE(text, "%s: %s", task_origin_label(unfinished->origin), counts);
    free(counts);
    if (text->inputs->stalled)
        EVIDENCE(text, "no progress for %s; orchestration has %s",
                 format_duration(text->inputs->snapshot->still_for).text,
                 text->inputs->orchestrated ? "finished" : "not finished");
    if (text->stuck->began_unseen)
        EVIDENCE(text, "the task was already on its core when scopetop attached");
    ARRAY_EACH (row, &unfinished->tasks)
        if (row->is_stuck && figure_known(row->task.expected))
            EVIDENCE(text, "it waits for a counter to reach %" PRId64 ", which stands at %" PRId64,
                     row->task.expected, row->task.observed);
    add_chain(text);
    ARRAY_EACH (note, &unfinished->notes)
        EVIDENCE(text, "%s", *note);
}

bool kernel_text_write(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct stuck_task *const stuck = &verdict->stuck;
    if (stuck->kind == STALL_NONE)
        return false;
    struct kernel_text text = {.verdict = verdict,
                               .inputs = inputs,
                               .stuck = stuck,
                               .kernel = kernel_phrase(stuck->kernel),
                               .task = task_phrase(stuck, inputs->snapshot->run)};
    unfinished_of(&text.unfinished, inputs->snapshot, stuck->id);
    write_summary(&text);
    advise(&text);
    add_evidence(&text);
    unfinished_free(&text.unfinished);
    free(text.kernel);
    free(text.task);
    return true;
}

void kernel_text_add_last_dump(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct stuck_task *const stuck = &inputs->root_cause;
    const enum verdict_kind kind = verdict->kind;
    const bool has_no_cause = kind == VERDICT_END_NOT_SEEN || kind == VERDICT_NO_RECORDS ||
                              kind == VERDICT_KILLED || kind == VERDICT_DRIVER_ERROR ||
                              kind == VERDICT_DIED_IN_SCOPE;
    if (!has_no_cause || !inputs->entries[LOG_STALL_DUMP] || stuck->kind != STALL_IN_KERNEL ||
        !figure_known(stuck->core))
        return;
    char *const kernel = kernel_phrase(stuck->kernel);
    char *const task = task_phrase(stuck, inputs->snapshot->run);
    string_list_add(&verdict->next,
                    "Start with %s: the last stall dump has it on core %" PRId64
                    ", as %s. It may only have been slow.",
                    kernel, stuck->core, task);
    free(kernel);
    free(task);
}
