#include "model/diagnosis/explain.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/text.h"
#include "model/diagnosis/evidence.h"
#include "model/diagnosis/ring_variables.h"
#include "model/event/error_code.h"

/* A verdict, with the phrases that most sentences about it need. */
struct story {
    struct verdict *verdict;
    const struct findings *findings;
    const struct snapshot *snapshot;
    const char *pool;  /* "ring 3 tasks" */
    const char *scope; /* "decoder.cpp:39 (#381)", or a stand-in when there is no holder */
    const char *task;  /* "task 456" */
    const char *from;  /* ", from decoder.cpp:39 (#381)", or nothing */
};

#define SUMMARY(story, ...) ((story)->verdict->summary = memory_format(__VA_ARGS__))
#define NEXT(story, ...) sentences_add(&(story)->verdict->next, __VA_ARGS__)
#define CANDIDATE(story, kind, why)                                                                \
    sentences_add(&(story)->verdict->candidates, "%s: %s", verdict_kind_key(kind), why)

static const char *knob(const struct story *story)
{
    const enum resource resource = story->verdict->pool.resource;
    return resource_is_per_ring(resource) ? ring_knob_name(resource) : "the ring's size";
}

static const char *innermost_site(const struct story *story)
{
    const struct scope *const innermost = tally_innermost(&story->snapshot->tally, NO_RING);
    return innermost && !story->snapshot->end_unsure
               ? run_site_label(story->snapshot->run, innermost->site)
               : "a scope";
}

static void suggest_the_log(const struct story *story)
{
    if (story->snapshot->run->incidents.count > 0)
        NEXT(story,
             "The lines that name the cause come before these. On hardware they are in "
             "~/ascend/log/debug/device-*/device-*.log, written with ASCEND_GLOBAL_LOG_LEVEL=3.");
    else
        NEXT(story,
             "Add the job's output with --log FILE: it names the cause. On hardware also pass "
             "~/ascend/log/debug/device-*/device-*.log, written with ASCEND_GLOBAL_LOG_LEVEL=3.");
}

static void admit_a_guess(const struct story *story)
{
    const struct findings *const findings = story->findings;
    if (story->verdict->confidence == CONFIDENCE_PROVEN)
        return;
    if (!findings->pool_named && story->verdict->pool.resource == RESOURCE_TASK_WINDOW)
        CANDIDATE(story, VERDICT_SCOPE_TOO_LARGE,
                  "the innermost scope outgrew the window by itself");
    if (story->verdict->pool.resource == RESOURCE_HEAP && !figure_known(findings->request))
        CANDIDATE(story, VERDICT_REQUEST_TOO_LARGE, "one tensor is larger than the whole heap");
    if (story->verdict->pool.resource == RESOURCE_DEP_POOL &&
        !findings->facts[FACT_DEP_POOL_DEADLOCK])
        CANDIDATE(story, VERDICT_FANIN_SPILL,
                  "one task has more producers than the spill pool holds");
    if (!findings->pool_named)
        sentences_add(&story->verdict->candidates,
                      "killed: a healthy run was stopped while it was full");
    if (story->snapshot->run->incidents.count == 0)
        suggest_the_log(story);
}

static void tell_scope_too_large(const struct story *story)
{
    SUMMARY(story, "%s full; %s alone outgrew the window", story->pool, story->scope);
    NEXT(story,
         "Split %s into smaller scopes: none of a scope's tasks is reclaimed until it closes.",
         story->scope);
    NEXT(story, "Or raise ring_task_window above that scope's number of tasks.");
}

static void tell_pinned(const struct story *story)
{
    SUMMARY(story, "%s full; held by %s, which is still open", story->pool, story->scope);
    NEXT(story,
         "Move the work of %s into inner scopes, or close it sooner: nothing after its %s "
         "can be reclaimed while it is open.",
         story->scope, figure_known(story->verdict->task) ? story->task : "first task");
    NEXT(story, "Or raise %s, if what that scope holds is bounded.", knob(story));
    admit_a_guess(story);
}

static void tell_request_too_large(const struct story *story)
{
    const struct verdict *const verdict = story->verdict;
    if (figure_known(verdict->request))
        SUMMARY(story, "%s is %s, but %s asked for %s", story->pool,
                format_size(verdict->size).text, story->scope, format_size(verdict->request).text);
    else
        SUMMARY(story, "%s is empty, yet its %s can't hold one request", story->pool,
                format_size(verdict->size).text);
    NEXT(story, "Raise ring_heap above the request; doubling may not be enough.");
    NEXT(story, "Or split that task's outputs, or pass them in as external tensors.");
}

static void tell_reclaim_stalled(const struct story *story)
{
    const bool scope_unknown = story->findings->oldest.scope == SCOPE_STATE_UNKNOWN;
    SUMMARY(story, "%s full; oldest task is %s%s", story->pool,
            story->verdict->confidence == CONFIDENCE_UNKNOWN ? "not reclaimed" : "stuck",
            story->from);
    NEXT(story, "Start with %s%s: its kernel, or a consumer of it, is slow, hung or waiting.",
         story->task, story->from);
    NEXT(story, "If it is sound, try the next few: the runtime publishes a tail late, on a5 by up "
                "to 15 tasks.");
    NEXT(story, "If the kernel is only slow, profile it with msprof op and open that with "
                "scopetop profile.");
    NEXT(story,
         "Raising %s helps only if that task ends by itself. If a larger ring fails at the "
         "same task, stop enlarging it.",
         knob(story));
    if (scope_unknown && story->verdict->confidence != CONFIDENCE_PROVEN)
        CANDIDATE(story, VERDICT_PINNED_BY_OPEN_SCOPE, "the oldest task's scope is still open");
    admit_a_guess(story);
}

static void tell_fanin_spill(const struct story *story)
{
    SUMMARY(story, "fan-in spill pool full; a task in %s has too many producers", story->scope);
    NEXT(story, "Raise ring_dep_pool: it also sizes the spill pool, which holds each task's "
                "producers beyond 64 and is in no record.");
    NEXT(story, "Or gather the producers in stages of at most 64.");
    if (story->verdict->confidence != CONFIDENCE_PROVEN)
        suggest_the_log(story);
}

static void tell_tensormap_full(const struct story *story)
{
    SUMMARY(story, "tensormap full; no task retires to free its entries");
    NEXT(story,
         "Look for a slow or stuck producer: the oldest task of a ring whose tail stands still.");
    NEXT(story, "No ring size helps. The tensormap's size is fixed when the runtime is built.");
    admit_a_guess(story);
}

static void tell_tensor_wait(const struct story *story)
{
    const bool consumers = story->findings->facts[FACT_CONSUMER_TIMEOUT];
    if (!figure_known(story->verdict->task)) {
        SUMMARY(story, "timed out waiting for a tensor, inside %s", innermost_site(story));
        NEXT(story, "Look at the kernel that writes the tensor which %s reads.",
             innermost_site(story));
        suggest_the_log(story);
        return;
    }
    SUMMARY(story, "timed out waiting for %s%s%s", consumers ? "the consumers of " : "",
            story->task, story->from);
    if (consumers)
        NEXT(story, "The stuck task is one that reads the output of %s%s. Find which never ends.",
             story->task, story->from);
    else
        NEXT(story, "Look at the kernel of %s%s, and at its inputs.", story->task, story->from);
    NEXT(story, "In a job with several ranks it may wait for another rank: start with the one that "
                "failed first. A larger ring will not help.");
}

static void tell_kernel_stalled(const struct story *story)
{
    if (story->findings->facts[FACT_CORE_EXCEPTION]) {
        SUMMARY(story, "a kernel crashed on an AICore, so its task never ended%s", story->from);
        return;
    }
    SUMMARY(story, "a kernel never returned: %s%s", story->task, story->from);
    NEXT(story, "Look at the kernel of %s%s. A larger ring will not help.", story->task,
         story->from);
    NEXT(story,
         "Search the device log for an earlier AICore exception: a crash looks like a hang.");
    NEXT(story, "If it is only slow, raise the scheduler's timeout, or profile it with msprof op.");
}

static void tell_scheduler_stalled(const struct story *story)
{
    const int64_t stall_class = story->findings->stall_class;
    SUMMARY(story, "the scheduler timed out%s",
            stall_class == 3   ? ": tasks are ready, and no core takes them"
            : stall_class == 4 ? ": every task waits for another"
            : stall_class == 5 ? ": the orchestrator sends it nothing"
                               : ", for a reason that is not shown");
    NEXT(story, "%s A larger ring will not help.",
         stall_class == 3 ? "Check for a sync-start task that needs more cores than can be free."
         : stall_class == 4
             ? "Check explicit dependencies for a cycle, or for a task never submitted."
         : stall_class == 5 ? "Check what the orchestration code is doing or waiting for."
                            : "Read the sub_class= line in the log.");
    if (story->verdict->confidence != CONFIDENCE_PROVEN) {
        CANDIDATE(story, VERDICT_KERNEL_STALLED, "a kernel hung or crashed, the usual cause");
        suggest_the_log(story);
    }
}

static const char *meaning_of(int64_t code)
{
    switch (code) {
    case 5:
        return "a task was given invalid arguments";
    case 7:
        return "a sync-start task can't get the cores that it needs";
    case CODE_EXPLICIT_FATAL:
        return "the orchestration reported a fatal error itself";
    case 10:
        return "open scopes hold more tasks than the scope buffer";
    case 12:
        return "a task is past a limit on what can be submitted";
    default:
        return code > CODE_SCHEDULER_TIMEOUT ? "the scheduler failed" : "the runtime failed";
    }
}

static void tell_runtime_error(const struct story *story)
{
    const struct findings *const findings = story->findings;
    const struct fact *const memory = findings->facts[FACT_OUT_OF_MEMORY];
    const int64_t code = findings->code ? findings->code : findings->scheduler_code;
    if (memory) {
        const int64_t size = memory->fields[FIELD_SIZE];
        SUMMARY(story, "out of device memory%s%s: the rings are too large",
                figure_known(size) ? " for " : "",
                figure_known(size) ? format_size(size).text : "");
        NEXT(story, "Make the rings smaller. Give each size as a list of four, so that only the "
                    "ring that needs it is large.");
    } else if (code > 0) {
        SUMMARY(story, "%s (code %" PRId64 ")", meaning_of(code), code);
        NEXT(story, "Follow the first error message in the log. A larger ring will not help.");
    } else {
        if (findings->driver_code > 0)
            SUMMARY(story, "the driver gave error %" PRId64 ", which hides the cause",
                    findings->driver_code);
        else
            SUMMARY(story, "the runtime flagged a fatal error, and the records don't say which");
        suggest_the_log(story);
    }
}

static void list_causes_of_death(const struct story *story)
{
    const int64_t code = story->findings->code;
    if (code == 0 && story->snapshot->observed.scope_stats.fatal) {
        CANDIDATE(story, VERDICT_TENSOR_WAIT, "the orchestrator gave up waiting for a tensor");
        CANDIDATE(story, VERDICT_RUNTIME_ERROR,
                  "the orchestration or the runtime reported an error");
        return;
    }
    if (code == 0)
        CANDIDATE(story, VERDICT_SCOPE_TOO_LARGE, "the innermost scope outgrew its task window");
    CANDIDATE(story, VERDICT_PINNED_BY_OPEN_SCOPE,
              "open scopes filled the ring after its last sample");
    if (code == 0 || code == CODE_HEAP_DEADLOCK)
        CANDIDATE(story, VERDICT_REQUEST_TOO_LARGE, "one tensor is larger than the whole heap");
    if (code == 0 || code == CODE_DEP_POOL)
        CANDIDATE(story, VERDICT_FANIN_SPILL,
                  "one task has more producers than the spill pool holds");
    CANDIDATE(story, VERDICT_RECLAIM_STALLED, "a slow or hung task held the ring's tail");
    if (code == 0)
        CANDIDATE(story, VERDICT_KERNEL_STALLED, "a kernel hung until the scheduler timed out");
    if (code == 0)
        sentences_add(&story->verdict->candidates, "killed: the process was stopped from outside");
}

static void tell_died_in_scope(const struct story *story)
{
    const char *const site = innermost_site(story);
    if (story->findings->pool_named)
        SUMMARY(story, "%s ran out inside %s; why is not shown", story->pool, site);
    else
        SUMMARY(story, "ended inside %s; the records don't show why", site);
    list_causes_of_death(story);
    suggest_the_log(story);
    NEXT(story, "Or run the job again under scopetop record -o FILE -- COMMAND.");
}

static void tell_waiting_log(const struct story *story)
{
    SUMMARY(story, "waiting for room in %s when the log ends; no failure is shown", story->pool);
    if (story->findings->facts[FACT_HEAP_BLOCKED] &&
        !figure_known(story->findings->facts[FACT_HEAP_BLOCKED]->fields[FIELD_USED]))
        sentences_add(&story->verdict->evidence,
                      "in this old format, heap= is a write position, not a level");
    NEXT(story, "A wait that ends is ordinary back-pressure. To see whether this one does, attach "
                "with scopetop -p PID.");
}

static void tell_no_progress(const struct story *story)
{
    const struct findings *const findings = story->findings;
    const struct label still = format_duration(story->snapshot->still_for);
    if (!findings->stalled) {
        tell_waiting_log(story);
    } else if (story->verdict->confidence == CONFIDENCE_UNKNOWN) {
        SUMMARY(story, "no new records for %s; the latest 512 are out of sight", still.text);
        NEXT(story,
             "Records reach the host 512 at a time, so this may be a stall or a slow stretch. "
             "On a2a3, scopetop record --tap shows the rest.");
    } else if (findings->pool_full) {
        SUMMARY(story, "no progress for %s; %s full%s", still.text, story->pool, story->from);
        NEXT(story, "Look at %s%s: it holds the ring's tail.", story->task, story->from);
    } else {
        const bool has_task = figure_known(story->verdict->task);
        if (findings->orchestrated)
            SUMMARY(story, "no progress for %s; only kernels remain%s", still.text, story->from);
        else if (figure_known(story->verdict->holder.record))
            SUMMARY(story, "no progress for %s; waiting on a task%s", still.text, story->from);
        else
            SUMMARY(story, "no progress for %s, and no ring is full", still.text);
        if (has_task)
            NEXT(story, "Look at the kernel of %s%s, %s.", story->task, story->from,
                 findings->oldest_running ? "which is still on its core"
                                          : "the oldest of the deepest busy ring");
        NEXT(story, "%s A larger ring will not help.",
             findings->orchestrated
                 ? "A kernel is slow or hung."
                 : "The orchestrator waits for a tensor, or is busy in its own code.");
    }
    if (findings->stalled && story->verdict->confidence != CONFIDENCE_UNKNOWN)
        sentences_add(&story->verdict->evidence, "orchestration has %s",
                      findings->orchestrated ? "finished" : "not finished");
}

static void tell_records_lost(const struct story *story)
{
    const struct ledger *const loss = story->findings->loss;
    if (!loss) {
        SUMMARY(story, "scopes don't nest, so records are missing; no total says how many");
        NEXT(story, "Read the whole file, with its first line.");
        return;
    }
    story->verdict->summary = ledger_describe_loss(loss);
    if (loss->dropped > 0)
        NEXT(story, "The host drained buffers too slowly. Free its CPU, or record a shorter run.");
    if (loss->damaged > 0 || (loss->partial && !figure_known(loss->stored)))
        NEXT(story,
             "The file is incomplete. If it was copied or still being written, take it again.");
    else if (loss->lost > 0)
        NEXT(story, "The collector lost them without counting a drop. Run it again, and report it "
                    "to the runtime's maintainers if it repeats.");
    NEXT(story, "Don't trust what was built from the %s output of this run: it is incomplete.",
         collector_name(loss->collector));
}

static void tell_running(const struct story *story)
{
    const struct findings *const findings = story->findings;
    if (findings->ledgers[COLLECTOR_SCOPE_STATS].blocking ||
        findings->ledgers[COLLECTOR_DEP_GEN].blocking)
        SUMMARY(story, "a collector is holding the device back");
    else if (findings->orchestrated)
        SUMMARY(story, "orchestration has finished; only kernels remain");
    else if (findings->pool_full && findings->pool.resource != RESOURCE_DEP_POOL)
        SUMMARY(story, "%s full, %s", pool_label(findings->pool).text,
                findings->tail_still ? "waiting for the oldest task"
                                     : "and draining: back-pressure");
    else if (story->snapshot->tally.records == 0)
        SUMMARY(story, "%s",
                story->snapshot->run->sight == SIGHT_STATS_OFF
                    ? "scope stats are off, so it writes no records"
                    : "no records yet");
    else
        SUMMARY(story, "%s scope%s closed so far", format_exact(story->snapshot->tally.scopes).text,
                text_plural(story->snapshot->tally.scopes));
}

static void tell_end_not_seen(const struct story *story)
{
    SUMMARY(story, "its end was not seen, so how it went is unknown");
    NEXT(story,
         "The job's output has the result. scopetop record -o FILE -- COMMAND keeps it too.");
}

static void tell_no_records(const struct story *story)
{
    if (story->snapshot->run->log_only) {
        SUMMARY(story, "the log has no line about a failure, a stall or a loss");
        NEXT(story, "Device logs are often empty unless ASCEND_GLOBAL_LOG_LEVEL=3 is set.");
        return;
    }
    SUMMARY(story, "the run %s no records",
            story->findings->succeeded ? "succeeded, and wrote" : "wrote");
    NEXT(story,
         "Turn scope stats on with --enable-scope-stats, or enable_scope_stats in CallConfig "
         "or RunConfig. The host_build_graph runtime records nothing even so.");
}

static void tell_finished(const struct story *story)
{
    const enum confidence confidence = story->verdict->confidence;
    SUMMARY(story, "every scope closed, %s",
            confidence == CONFIDENCE_PROVEN   ? "and the run succeeded"
            : confidence == CONFIDENCE_LIKELY ? "and no record is missing"
                                              : "but the counts can't be checked");
    if (confidence != CONFIDENCE_PROVEN)
        NEXT(story, "If the job failed all the same, add its output with --log FILE: a kernel can "
                    "hang after the last record.");
}

static void (*const TELLERS[VERDICT_KIND_COUNT])(const struct story *story) = {
    [VERDICT_FINISHED] = tell_finished,
    [VERDICT_RUNNING] = tell_running,
    [VERDICT_NO_RECORDS] = tell_no_records,
    [VERDICT_END_NOT_SEEN] = tell_end_not_seen,
    [VERDICT_RECORDS_LOST] = tell_records_lost,
    [VERDICT_NO_PROGRESS] = tell_no_progress,
    [VERDICT_DIED_IN_SCOPE] = tell_died_in_scope,
    [VERDICT_SCOPE_TOO_LARGE] = tell_scope_too_large,
    [VERDICT_PINNED_BY_OPEN_SCOPE] = tell_pinned,
    [VERDICT_REQUEST_TOO_LARGE] = tell_request_too_large,
    [VERDICT_RECLAIM_STALLED] = tell_reclaim_stalled,
    [VERDICT_FANIN_SPILL] = tell_fanin_spill,
    [VERDICT_TENSORMAP_FULL] = tell_tensormap_full,
    [VERDICT_TENSOR_WAIT] = tell_tensor_wait,
    [VERDICT_KERNEL_STALLED] = tell_kernel_stalled,
    [VERDICT_SCHEDULER_STALLED] = tell_scheduler_stalled,
    [VERDICT_RUNTIME_ERROR] = tell_runtime_error,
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

void explain_verdict(struct verdict *verdict, const struct findings *findings)
{
    const struct snapshot *const snapshot = findings->snapshot;
    const struct label pool = pool_phrase(verdict->pool);
    const bool has_holder = figure_known(verdict->holder.record);
    struct buffer from = {0};
    struct buffer task = {0};
    if (has_holder)
        buffer_format(&from, ", from %s (#%" PRId64 ")",
                      run_site_label(snapshot->run, verdict->holder.site), verdict->holder.record);
    if (figure_known(verdict->task))
        buffer_format(&task, "task %" PRId64, verdict->task);
    if (figure_known(verdict->task) && verdict->pool.resource == RESOURCE_NONE &&
        verdict->pool.ring != NO_RING)
        buffer_format(&task, " of ring %d", verdict->pool.ring);

    const struct story story = {
        .verdict = verdict,
        .findings = findings,
        .snapshot = snapshot,
        .pool = pool.text,
        .scope = has_holder ? from.bytes + sizeof ", from" : "one scope",
        .task = task.length ? task.bytes : "a task",
        .from = buffer_text(&from),
    };
    evidence_list(verdict, findings);
    if (findings->facts[FACT_CORE_EXCEPTION])
        NEXT(&story,
             "Fix the AICore exception first: it is the real cause, and the rest follows from it.");
    TELLERS[verdict->kind](&story);
    buffer_free(&from);
    buffer_free(&task);
}
