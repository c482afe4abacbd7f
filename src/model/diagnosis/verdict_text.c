#include "model/diagnosis/verdict_text.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/text.h"
#include "model/diagnosis/error_text.h"
#include "model/diagnosis/evidence.h"
#include "model/diagnosis/kernel_text.h"
#include "model/diagnosis/log_evidence.h"
#include "model/diagnosis/ring_variables.h"
#include "model/diagnosis/timing_text.h"
#include "model/event/error_code.h"

/* A verdict, with the phrases that most sentences about it need. */
struct verdict_text {
    struct verdict *verdict;
    const struct verdict_inputs *inputs;
    const struct snapshot *snapshot;
    const char *pool;  /* "ring 3 tasks" */
    const char *scope; /* "decoder.cpp:39 (#381)", or a stand-in when there is no holder */
    const char *task;  /* "task 456" */
    const char *from;  /* ", from decoder.cpp:39 (#381)", or nothing */
};

#define SUMMARY(words, ...) ((words)->verdict->summary = memory_format(__VA_ARGS__))
#define NEXT(words, ...) string_list_add(&(words)->verdict->next, __VA_ARGS__)
#define CANDIDATE(words, kind, why)                                                                \
    string_list_add(&(words)->verdict->candidates, "%s: %s", verdict_kind_key(kind), why)

static const char *knob(const struct verdict_text *words)
{
    const enum resource resource = words->verdict->pool.resource;
    return resource_is_per_ring(resource) ? ring_knob_name(resource) : "the ring's size";
}

static const char *innermost_site(const struct verdict_text *words)
{
    const struct scope *const innermost = totals_innermost(&words->snapshot->totals, NO_RING);
    return innermost && !words->snapshot->end_unsure
               ? run_site_label(words->snapshot->run, innermost->site)
               : "a scope";
}

static void suggest_the_log(const struct verdict_text *words)
{
    error_text_suggest_log(words->verdict, words->inputs);
}

static void admit_a_guess(const struct verdict_text *words)
{
    const struct verdict_inputs *const inputs = words->inputs;
    if (words->verdict->confidence == CONFIDENCE_PROVEN)
        return;
    if (!inputs->pool_named && words->verdict->pool.resource == RESOURCE_TASK_WINDOW)
        CANDIDATE(words, VERDICT_SCOPE_TOO_LARGE,
                  "the innermost scope outgrew the window by itself");
    if (words->verdict->pool.resource == RESOURCE_HEAP && !figure_known(inputs->request))
        CANDIDATE(words, VERDICT_REQUEST_TOO_LARGE, "one tensor is larger than the whole heap");
    if (words->verdict->pool.resource == RESOURCE_DEP_POOL &&
        !inputs->entries[LOG_DEP_POOL_DEADLOCK])
        CANDIDATE(words, VERDICT_FANIN_SPILL,
                  "one task has more producers than the spill pool holds");
    if (!inputs->pool_named)
        string_list_add(&words->verdict->candidates,
                        "killed: a healthy run was stopped while it was full");
    if (words->snapshot->run->log_groups.count == 0)
        suggest_the_log(words);
}

static void describe_scope_too_large(const struct verdict_text *words)
{
    SUMMARY(words, "%s full; %s alone outgrew the window", words->pool, words->scope);
    NEXT(words,
         "Split %s into smaller scopes: none of a scope's tasks is reclaimed until it closes.",
         words->scope);
    NEXT(words, "Or raise ring_task_window above that scope's number of tasks.");
}

static void describe_pinned(const struct verdict_text *words)
{
    SUMMARY(words, "%s full; held by %s, which is still open", words->pool, words->scope);
    NEXT(words,
         "Move the work of %s into inner scopes, or close it sooner: nothing after its %s "
         "can be reclaimed while it is open.",
         words->scope, figure_known(words->verdict->task) ? words->task : "first task");
    NEXT(words, "Or raise %s, if what that scope holds is bounded.", knob(words));
    admit_a_guess(words);
}

static void describe_request_too_large(const struct verdict_text *words)
{
    const struct verdict *const verdict = words->verdict;
    if (figure_known(verdict->request))
        SUMMARY(words, "%s is %s, but %s asked for %s", words->pool,
                format_size(verdict->size).text, words->scope, format_size(verdict->request).text);
    else
        SUMMARY(words, "%s is empty, yet its %s can't hold one request", words->pool,
                format_size(verdict->size).text);
    NEXT(words, "Raise ring_heap above the request; doubling may not be enough.");
    NEXT(words, "Or split that task's outputs, or pass them in as external tensors.");
}

static void describe_reclaim_stalled(const struct verdict_text *words)
{
    const bool scope_unknown = words->inputs->oldest.scope == SCOPE_STATE_UNKNOWN;
    SUMMARY(words, "%s full; oldest task is %s%s", words->pool,
            words->verdict->confidence == CONFIDENCE_UNKNOWN ? "not reclaimed" : "stuck",
            words->from);
    NEXT(words, "Start with %s%s: its kernel, or a consumer of it, is slow, hung or waiting.",
         words->task, words->from);
    NEXT(words, "If that task is fine, check the tasks after it: the reported oldest task can lag, "
                "by up to 15 on a5.");
    NEXT(words, "If the kernel is only slow, profile it with msprof op and open that with "
                "scopetop profile.");
    NEXT(words,
         "Raising %s helps only if that task ends by itself. If a larger ring fails at the "
         "same task, stop enlarging it.",
         knob(words));
    if (scope_unknown && words->verdict->confidence != CONFIDENCE_PROVEN)
        CANDIDATE(words, VERDICT_PINNED_BY_OPEN_SCOPE, "the oldest task's scope is still open");
    admit_a_guess(words);
}

static void describe_fanin_spill(const struct verdict_text *words)
{
    SUMMARY(words, "fan-in spill pool full; a task in %s has too many producers", words->scope);
    NEXT(words, "Raise ring_dep_pool: it also sizes the spill pool, which holds each task's "
                "producers beyond 64 and is in no record.");
    NEXT(words, "Or gather the producers in stages of at most 64.");
    if (words->verdict->confidence != CONFIDENCE_PROVEN)
        suggest_the_log(words);
}

static void describe_tensormap_full(const struct verdict_text *words)
{
    SUMMARY(words, "tensormap full; no task retires to free its entries");
    NEXT(words,
         "Look for a slow or stuck producer: the oldest task of a ring whose tail stands still.");
    NEXT(words, "No ring size helps. The tensormap's size is fixed when the runtime is built.");
    admit_a_guess(words);
}

static void describe_tensor_wait(const struct verdict_text *words)
{
    const bool consumers = words->inputs->entries[LOG_CONSUMER_TIMEOUT];
    if (!figure_known(words->verdict->task)) {
        SUMMARY(words, "timed out waiting for a tensor, inside %s", innermost_site(words));
        NEXT(words, "Look at the kernel that writes the tensor which %s reads.",
             innermost_site(words));
        suggest_the_log(words);
        return;
    }
    SUMMARY(words, "timed out waiting for %s%s%s", consumers ? "the consumers of " : "",
            words->task, words->from);
    if (consumers)
        NEXT(words, "The stuck task is one that reads the output of %s%s. Find which never ends.",
             words->task, words->from);
    else
        NEXT(words, "Look at the kernel of %s%s, and at its inputs.", words->task, words->from);
    NEXT(words, "In a job with several ranks it may wait for another rank: start with the one that "
                "failed first. A larger ring will not help.");
}

static void describe_kernel_stalled(const struct verdict_text *words)
{
    SUMMARY(words, "a kernel never returned: %s%s", words->task, words->from);
    NEXT(words, "Look at the kernel of %s%s. A larger ring will not help.", words->task,
         words->from);
    NEXT(words,
         "Search the device log for an earlier AICore exception: a crash looks like a hang.");
    NEXT(words, "If it is only slow, raise the scheduler's timeout, or profile it with msprof op.");
}

static void describe_scheduler_stalled(const struct verdict_text *words)
{
    const int64_t stall_class = words->inputs->stall_class;
    SUMMARY(words, "the scheduler timed out%s",
            stall_class == 3   ? ": tasks are ready, and no core takes them"
            : stall_class == 4 ? ": every task waits for another"
            : stall_class == 5 ? ": the orchestrator sends it nothing"
            : stall_class == 6 ? ": a task waits for a transfer or a peer"
                               : ", for a reason that is not shown");
    NEXT(words, "%s A larger ring will not help.",
         stall_class == 3 ? "Check for a sync-start task that needs more cores than can be free."
         : stall_class == 4
             ? "Check explicit dependencies for a cycle, or for a task never submitted."
         : stall_class == 5 ? "Check what the orchestration code is doing or waiting for."
         : stall_class == 6 ? "Find the rank or the transfer that should complete it: the stall "
                              "dump's ASYNC_WAIT lines name the task."
                            : "Read the sub_class= line in the log.");
    if (words->verdict->confidence != CONFIDENCE_PROVEN) {
        CANDIDATE(words, VERDICT_KERNEL_STALLED, "a kernel hung or crashed, the usual cause");
        suggest_the_log(words);
    }
}

static void list_causes_of_death(const struct verdict_text *words)
{
    const int64_t code = words->inputs->code;
    if (code == 0 && words->snapshot->observed.scope_stats.fatal) {
        CANDIDATE(words, VERDICT_TENSOR_WAIT, "the orchestrator gave up waiting for a tensor");
        CANDIDATE(words, VERDICT_RUNTIME_ERROR,
                  "the orchestration or the runtime reported an error");
        return;
    }
    if (code == 0)
        CANDIDATE(words, VERDICT_SCOPE_TOO_LARGE, "the innermost scope outgrew its task window");
    CANDIDATE(words, VERDICT_PINNED_BY_OPEN_SCOPE,
              "open scopes filled the ring after its last sample");
    if (code == 0 || code == CODE_HEAP_DEADLOCK)
        CANDIDATE(words, VERDICT_REQUEST_TOO_LARGE, "one tensor is larger than the whole heap");
    if (code == 0 || code == CODE_DEP_POOL)
        CANDIDATE(words, VERDICT_FANIN_SPILL,
                  "one task has more producers than the spill pool holds");
    CANDIDATE(words, VERDICT_RECLAIM_STALLED, "a slow or hung task held the ring's tail");
    if (code == 0)
        CANDIDATE(words, VERDICT_KERNEL_STALLED, "a kernel hung until the scheduler timed out");
    if (code == 0)
        string_list_add(&words->verdict->candidates,
                        "killed: the process was stopped from outside");
}

static void describe_died_in_scope(const struct verdict_text *words)
{
    const char *const site = innermost_site(words);
    if (words->inputs->pool_named)
        SUMMARY(words, "%s ran out inside %s; why is not shown", words->pool, site);
    else
        SUMMARY(words, "ended inside %s; the records don't show why", site);
    list_causes_of_death(words);
    suggest_the_log(words);
    if (!words->snapshot->run->feed_times_it)
        NEXT(words, "Or run the job again under scopetop record -o FILE -- COMMAND.");
}

static void describe_waiting_log(const struct verdict_text *words)
{
    SUMMARY(words, "waiting for room in %s when the log ends; no failure is shown", words->pool);
    if (words->inputs->entries[LOG_HEAP_BLOCKED] &&
        !figure_known(words->inputs->entries[LOG_HEAP_BLOCKED]->fields[FIELD_USED]))
        string_list_add(&words->verdict->evidence,
                        "in this old format, heap= is a write position, not a level");
    NEXT(words, "A wait that ends is ordinary back-pressure. To see whether this one does, attach "
                "with scopetop -p PID.");
}

static void describe_no_progress(const struct verdict_text *words)
{
    const struct verdict_inputs *const inputs = words->inputs;
    const struct label still = format_duration(words->snapshot->still_for);
    if (!inputs->stalled) {
        describe_waiting_log(words);
    } else if (words->verdict->confidence == CONFIDENCE_UNKNOWN) {
        SUMMARY(words,
                "no new records for %s; up to 512 more may be on the device, where scopetop can't "
                "read them",
                still.text);
        NEXT(words,
             "Records reach the host 512 at a time, so this may be a stall or a slow stretch. "
             "On a2a3, scopetop record --tap shows the rest.");
    } else if (inputs->pool_full) {
        SUMMARY(words, "no progress for %s; %s full%s", still.text, words->pool, words->from);
        NEXT(words, "Look at %s%s: it holds the ring's tail.", words->task, words->from);
    } else {
        const bool has_task = figure_known(words->verdict->task);
        if (inputs->orchestrated)
            SUMMARY(words, "no progress for %s; only kernels remain%s", still.text, words->from);
        else if (figure_known(words->verdict->holder.record))
            SUMMARY(words, "no progress for %s; waiting on a task%s", still.text, words->from);
        else
            SUMMARY(words, "no progress for %s, and no ring is full", still.text);
        if (has_task)
            NEXT(words, "Look at the kernel of %s%s, %s.", words->task, words->from,
                 inputs->oldest_running ? "which is still on its core"
                                        : "the oldest of the deepest busy ring");
        NEXT(words, "%s A larger ring will not help.",
             inputs->orchestrated
                 ? "A kernel is slow or hung."
                 : "The orchestrator waits for a tensor, or is busy in its own code.");
    }
    if (inputs->stalled && words->verdict->confidence != CONFIDENCE_UNKNOWN)
        string_list_add(&words->verdict->evidence, "orchestration has %s",
                        inputs->orchestrated ? "finished" : "not finished");
}

static void describe_records_lost(const struct verdict_text *words)
{
    const struct ledger *const loss = words->inputs->loss;
    if (!loss) {
        SUMMARY(words, "scopes don't nest, so records are missing; no total says how many");
        NEXT(words, "Read the whole file, with its first line.");
        return;
    }
    words->verdict->summary = ledger_describe_loss(loss);
    if (loss->dropped > 0)
        NEXT(words, "The host drained buffers too slowly. Free its CPU, or record a shorter run.");
    if (loss->damaged > 0 || (loss->partial && !figure_known(loss->stored)))
        NEXT(words,
             "The file is incomplete. If it was copied or still being written, take it again.");
    else if (loss->lost > 0)
        NEXT(words, "The collector lost them without counting a drop. Run it again, and report it "
                    "to the runtime's maintainers if it repeats.");
    NEXT(words, "Don't trust what was built from the %s output of this run: it is incomplete.",
         collector_name(loss->collector));
}

static void describe_running(const struct verdict_text *words)
{
    const struct verdict_inputs *const inputs = words->inputs;
    if (inputs->ledgers[COLLECTOR_SCOPE_STATS].blocking ||
        inputs->ledgers[COLLECTOR_DEP_GEN].blocking)
        SUMMARY(words, "a collector is holding the device back");
    else if (inputs->orchestrated)
        SUMMARY(words, "orchestration has finished; only kernels remain");
    else if (inputs->pool_full && inputs->pool.resource != RESOURCE_DEP_POOL)
        SUMMARY(words, "%s full, %s", pool_label(inputs->pool).text,
                inputs->tail_still ? "waiting for the oldest task" : "and draining: back-pressure");
    else if (words->snapshot->totals.records == 0)
        SUMMARY(words, "%s",
                words->snapshot->run->visibility == VISIBILITY_STATS_OFF
                    ? "scope stats are off, so it writes no records"
                    : "no records yet");
    else
        SUMMARY(words, "%s scope%s closed so far",
                format_exact(words->snapshot->totals.scopes).text,
                text_plural(words->snapshot->totals.scopes));
}

static void describe_end_not_seen(const struct verdict_text *words)
{
    SUMMARY(words, "its end was not seen, so how it went is unknown");
    NEXT(words,
         "The job's output has the result. scopetop record -o FILE -- COMMAND keeps it too.");
}

static void describe_no_records(const struct verdict_text *words)
{
    if (words->snapshot->run->log_only) {
        SUMMARY(words, "%s",
                words->inputs->entries[LOG_ERROR] || words->inputs->entries[LOG_DRIVER_ERROR]
                    ? "the log has an error, but no sign that a run failed"
                : words->inputs->entries[LOG_STALL_DUMP]
                    ? "the log has a stall dump, but no timeout or other failure"
                    : "the log has no line about a failure, a stall or a loss");
        NEXT(words,
             "If the job failed all the same, its errors are elsewhere: on its standard error, "
             "in host.PID.log with scope stats on, or under ~/ascend/log/debug/.");
        NEXT(words, LOG_LEVEL_ADVICE);
        return;
    }
    SUMMARY(words, "the run %s no records",
            words->inputs->succeeded ? "succeeded, and wrote" : "wrote");
    NEXT(words,
         "Turn scope stats on with --enable-scope-stats, or enable_scope_stats in CallConfig "
         "or RunConfig. The host_build_graph runtime records nothing even so.");
}

static void describe_finished(const struct verdict_text *words)
{
    const enum confidence confidence = words->verdict->confidence;
    SUMMARY(words, "every scope closed, %s",
            confidence == CONFIDENCE_PROVEN   ? "and the run succeeded"
            : confidence == CONFIDENCE_LIKELY ? "and no record is missing"
                                              : "but the counts can't be checked");
    if (confidence != CONFIDENCE_PROVEN)
        NEXT(words, "If the job failed all the same, add its output with --log FILE: a kernel can "
                    "hang after the last record.");
}

static void (*const WRITERS[VERDICT_KIND_COUNT])(const struct verdict_text *words) = {
    [VERDICT_FINISHED] = describe_finished,
    [VERDICT_RUNNING] = describe_running,
    [VERDICT_NO_RECORDS] = describe_no_records,
    [VERDICT_END_NOT_SEEN] = describe_end_not_seen,
    [VERDICT_RECORDS_LOST] = describe_records_lost,
    [VERDICT_NO_PROGRESS] = describe_no_progress,
    [VERDICT_DIED_IN_SCOPE] = describe_died_in_scope,
    [VERDICT_SCOPE_TOO_LARGE] = describe_scope_too_large,
    [VERDICT_PINNED_BY_OPEN_SCOPE] = describe_pinned,
    [VERDICT_REQUEST_TOO_LARGE] = describe_request_too_large,
    [VERDICT_RECLAIM_STALLED] = describe_reclaim_stalled,
    [VERDICT_FANIN_SPILL] = describe_fanin_spill,
    [VERDICT_TENSORMAP_FULL] = describe_tensormap_full,
    [VERDICT_TENSOR_WAIT] = describe_tensor_wait,
    [VERDICT_KERNEL_STALLED] = describe_kernel_stalled,
    [VERDICT_SCHEDULER_STALLED] = describe_scheduler_stalled,
};

/* A pool's label, or words for one of which too little is known to make a label. */
static struct label pool_phrase(struct pool pool)
{
    if (pool_equal(pool, NO_POOL))
        return (struct label){"a ring"};
    if (pool_equal(pool, (struct pool){RESOURCE_TASK_WINDOW, NO_RING}))
        return (struct label){"a task window"};
    return pool_label(pool);
}

void verdict_text_write(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct snapshot *const snapshot = inputs->snapshot;
    const struct label pool = pool_phrase(verdict->pool);
    const bool has_holder = figure_known(verdict->holder.record);
    struct buffer from = {0};
    struct buffer task = {0};
    if (has_holder)
        buffer_format(&from, ", from %s (#%" PRId64 ")",
                      run_scope_label(snapshot->run, verdict->holder.site, verdict->holder.depth),
                      run_record_number(snapshot->run, verdict->holder.record));
    if (figure_known(verdict->task))
        buffer_format(&task, "task %" PRId64, verdict->task);
    if (figure_known(verdict->task) && verdict->pool.resource == RESOURCE_NONE &&
        verdict->pool.ring != NO_RING)
        buffer_format(&task, " of ring %d", verdict->pool.ring);

    const struct verdict_text words = {
        .verdict = verdict,
        .inputs = inputs,
        .snapshot = snapshot,
        .pool = pool.text,
        .scope = has_holder ? from.bytes + sizeof ", from" : "one scope",
        .task = task.length ? task.bytes : "a task",
        .from = buffer_text(&from),
    };
    evidence_list(verdict, inputs);
    if (inputs->entries[LOG_CORE_EXCEPTION] && !*verdict->stuck.fault &&
        verdict->resize != RESIZE_YES)
        NEXT(&words,
             "Fix the AICore exception first: it is the real cause, and the rest follows from it.");
    kernel_text_add_last_dump(verdict, inputs);
    if (!timing_text_write(verdict, inputs) && !error_text_write(verdict, inputs) &&
        !kernel_text_write(verdict, inputs))
        WRITERS[verdict->kind](&words);
    log_evidence_list_consequences(verdict, inputs);
    buffer_free(&from);
    buffer_free(&task);
}
