#include "model/diagnosis/verdict_rules.h"

#include "base/text.h"
#include "model/diagnosis/blame.h"
#include "model/diagnosis/kernels.h"
#include "model/diagnosis/verdict_text.h"
#include "model/event/error_code.h"
#include "model/run/seek.h"
#include "model/run/source.h"

/* What the runtime said. */

static bool rings_did_not_fit(const struct verdict_inputs *in)
{
    const struct log_entry *const call = in->errors.first_call;
    return in->entries[LOG_RINGS_UNPLACED] && (!call || call->kind == LOG_OUT_OF_MEMORY);
}

static bool graph_outgrew_a_setting(const struct verdict_inputs *in)
{
    return in->graph_full &&
           (in->pool.resource == RESOURCE_TASK_WINDOW || in->pool.resource == RESOURCE_HEAP);
}

static bool graph_outgrew_a_limit(const struct verdict_inputs *in)
{
    return in->graph_full && in->pool.resource != RESOURCE_NONE;
}

static bool graph_full(const struct verdict_inputs *in)
{
    return in->graph_full;
}

static bool scope_filled_window(const struct verdict_inputs *in)
{
    return in->code == CODE_SCOPE_DEADLOCK;
}

static bool ring_deadlocked(const struct verdict_inputs *in)
{
    return in->code >= CODE_HEAP_DEADLOCK && in->code <= CODE_DEP_POOL;
}

static bool request_exceeds_heap(const struct verdict_inputs *in)
{
    return in->code == CODE_HEAP_DEADLOCK && figure_known(in->size) && in->request > in->size;
}

static bool empty_heap_blocked(const struct verdict_inputs *in)
{
    return in->code == CODE_HEAP_DEADLOCK && in->used == 0 && !figure_known(in->request);
}

static bool spill_pool_named(const struct verdict_inputs *in)
{
    return in->entries[LOG_SPILL_DEADLOCK];
}

/* The spill pool shares the dep pool's code, and is in no reading. */
static bool dep_pool_had_room(const struct verdict_inputs *in)
{
    return in->code == CODE_DEP_POOL && !in->entries[LOG_DEP_POOL_DEADLOCK] &&
           figure_known(in->used) && in->used < in->size / 2;
}

static bool tensormap_named(const struct verdict_inputs *in)
{
    return in->code == CODE_TENSORMAP;
}

static bool head_of_line_proved(const struct verdict_inputs *in)
{
    const struct log_entry *const oldest = in->entries[LOG_OLDEST_TASK];
    return in->entries[LOG_HEAD_OF_LINE] ||
           (ring_deadlocked(in) && oldest && oldest->fields[FIELD_RELEASED] == 0 && in->used != 0);
}

/* An error code alone can't rule out two other causes: a request too large, and the spill pool. */
static bool ring_itself_blocked(const struct verdict_inputs *in)
{
    return in->code == CODE_WINDOW_DEADLOCK || (ring_deadlocked(in) && in->pool_full) ||
           in->entries[LOG_DEP_POOL_DEADLOCK] || in->entries[LOG_HEAP_DEADLOCK] ||
           (in->code == CODE_HEAP_DEADLOCK && in->used > in->size / 2);
}

static bool blocked_behind_open_scope(const struct verdict_inputs *in)
{
    return ring_itself_blocked(in) && in->oldest.scope == SCOPE_STATE_OPEN;
}

static bool reclaim_timed_out(const struct verdict_inputs *in)
{
    return ring_deadlocked(in) && in->entries[LOG_NO_RECLAIM];
}

static bool blocked_behind_closed_scope(const struct verdict_inputs *in)
{
    return ring_itself_blocked(in) && in->oldest.scope == SCOPE_STATE_CLOSED && in->oldest_exact;
}

static bool tensor_wait_timed_out(const struct verdict_inputs *in)
{
    return in->code == CODE_TENSOR_WAIT;
}

static bool other_error_named(const struct verdict_inputs *in)
{
    return (in->code > 0 && !ring_deadlocked(in)) || in->scheduler_code > CODE_SCHEDULER_TIMEOUT;
}

/* Older builds give no class, but their dump shows the task on its core. */
static bool kernel_never_returned(const struct verdict_inputs *in)
{
    const enum stall_kind kind = in->root_cause.kind;
    if (figure_known(in->stall_class))
        return in->stall_class == 1 && in->code == 0 &&
               (kind == STALL_IN_KERNEL || kind == STALL_NONE);
    return in->scheduler_code == CODE_SCHEDULER_TIMEOUT && in->code == 0 &&
           kind == STALL_IN_KERNEL && figure_known(in->root_cause.id);
}

static bool kernel_crashed(const struct verdict_inputs *in)
{
    return in->entries[LOG_CORE_EXCEPTION] && in->code == 0;
}

static bool scheduler_classified(const struct verdict_inputs *in)
{
    return in->code == 0 && (in->entries[LOG_SCHEDULER_STALL] || in->stall_class > 1);
}

static bool scheduler_timed_out(const struct verdict_inputs *in)
{
    return in->scheduler_code == CODE_SCHEDULER_TIMEOUT && in->code == 0;
}

/* What failed around the runtime, when it latched no code. */

static bool log_ends_waiting(const struct verdict_inputs *in)
{
    return in->snapshot->run->log_only &&
           (in->entries[LOG_WINDOW_BLOCKED] || in->entries[LOG_HEAP_BLOCKED]);
}

/* A stall that was seen says more than the kill that ended it. */
static bool process_died(const struct verdict_inputs *in)
{
    return in->errors.death && in->code == 0 && !in->stalled && !log_ends_waiting(in);
}

/* The executor's own error reaches the host as 507018, like any other. */
static bool executor_failed(const struct verdict_inputs *in)
{
    return in->entries[LOG_EXECUTION_FAILED] && in->host_code > 0;
}

static bool driver_failed(const struct verdict_inputs *in)
{
    const struct log_errors *const errors = &in->errors;
    return in->code == 0 && !executor_failed(in) &&
           (in->driver_code > 0 || errors->first_call || in->entries[LOG_TENSOR_UNPLACED] ||
            in->entries[LOG_CORE_REPORT] || in->entries[LOG_CORE_TRAP] ||
            (errors->exception && text_starts_with(errors->exception->text, "comm_")));
}

static bool cause_is_hidden(const struct verdict_inputs *in)
{
    const struct log_entry *const call = in->errors.first_call;
    const struct code_info info = driver_code_info(in->driver_code);
    if (!driver_failed(in) || in->errors.stage == STAGE_SETUP ||
        (call && call->kind == LOG_COMM_ERROR))
        return false;
    if (call && call->kind == LOG_WAIT_FAILED && !info.meaning)
        return true;
    return in->driver_code > 0 ? info.role == CODE_HIDES_CAUSE
                               : in->entries[LOG_CORE_REPORT] || in->entries[LOG_CORE_TRAP];
}

static bool driver_call_failed(const struct verdict_inputs *in)
{
    return driver_failed(in) && !cause_is_hidden(in);
}

static bool failed_call_logged(const struct verdict_inputs *in)
{
    return driver_call_failed(in) && in->errors.first_call && in->errors.failed;
}

static bool other_error_logged(const struct verdict_inputs *in)
{
    return in->code == 0 && !driver_failed(in) && in->errors.failed &&
           (in->errors.first || in->entries[LOG_DEVICE_REFUSED] ||
            (in->errors.exception && in->host_code == 0));
}

static bool host_code_named(const struct verdict_inputs *in)
{
    return in->code == 0 && !driver_failed(in) && in->host_code >= CODE_FIRST_OF_HOST;
}

/* What the records suggest. `fatal` is never set by a ring's deadlock, so it rules these out. */

static bool stopped_short(const struct verdict_inputs *in)
{
    const struct snapshot *const snapshot = in->snapshot;
    return in->end_seen &&
           (snapshot->totals.open_count > 0 || (in->pace.killed && !in->orchestrated) ||
            (snapshot->totals.records > 0 && !snapshot->totals.root_closed));
}

static bool stopped_at_full_pool(const struct verdict_inputs *in)
{
    const struct snapshot *const snapshot = in->snapshot;
    return stopped_short(in) && in->pool_full && !in->succeeded &&
           !snapshot->observed.scope_stats.fatal &&
           (in->pool_named || !ledger_has_loss(&in->ledgers[COLLECTOR_SCOPE_STATS]));
}

static bool stopped_at_full_tensormap(const struct verdict_inputs *in)
{
    return stopped_at_full_pool(in) && in->pool.resource == RESOURCE_TENSORMAP;
}

/* A dep pool can be full of entries that only wait to be reclaimed. */
static bool stopped_behind_open_scope(const struct verdict_inputs *in)
{
    return stopped_at_full_pool(in) && in->oldest.scope == SCOPE_STATE_OPEN &&
           (in->pool.resource != RESOURCE_DEP_POOL || in->tail_still);
}

static bool stopped_behind_still_tail(const struct verdict_inputs *in)
{
    return stopped_at_full_pool(in) && in->oldest.scope == SCOPE_STATE_CLOSED && in->tail_still &&
           !in->outgrown;
}

static bool deadlock_logged(const struct verdict_inputs *in)
{
    return in->entries[LOG_WINDOW_DEADLOCK] || in->entries[LOG_HEAP_DEADLOCK] ||
           in->entries[LOG_DEP_POOL_DEADLOCK];
}

static bool driver_hid_cause(const struct verdict_inputs *in)
{
    return cause_is_hidden(in) && !stopped_short(in);
}

static bool failed_outside_scopes(const struct verdict_inputs *in)
{
    const bool failed = in->host_code > 0 || in->pace.outcome == OUTCOME_FAILED ||
                        in->errors.unconfirmed || (in->errors.failed && !in->errors.death) ||
                        (in->snapshot->ended && in->snapshot->observed.scope_stats.fatal);
    return failed && !stopped_short(in);
}

/* How it is going, or how it ended. */

static bool process_stopped(const struct verdict_inputs *in)
{
    return in->pace.standstill == STANDSTILL_STOPPED;
}

static bool visibly_stalled(const struct verdict_inputs *in)
{
    return in->pace.standstill == STANDSTILL_SEEN;
}

static bool overdue(const struct verdict_inputs *in)
{
    return in->pace.standstill == STANDSTILL_OVERDUE || in->pace.standstill == STANDSTILL_WRITING;
}

static bool seen_killed(const struct verdict_inputs *in)
{
    return in->pace.killed && command_end_is_bad(in->snapshot->run->status.exit);
}

static bool vanished(const struct verdict_inputs *in)
{
    return in->pace.killed && in->end_seen;
}

static bool stalled(const struct verdict_inputs *in)
{
    return in->stalled;
}

static bool records_lost(const struct verdict_inputs *in)
{
    return in->loss;
}

static bool going(const struct verdict_inputs *in)
{
    return !in->snapshot->ended;
}

static bool end_not_seen(const struct verdict_inputs *in)
{
    return in->pace.going;
}

static bool no_records(const struct verdict_inputs *in)
{
    return in->snapshot->totals.records == 0 &&
           in->snapshot->run->source->info.kind != SOURCE_PROCESS;
}

static bool succeeded(const struct verdict_inputs *in)
{
    return in->succeeded;
}

static bool counts_known(const struct verdict_inputs *in)
{
    return figure_known(in->ledgers[COLLECTOR_SCOPE_STATS].total);
}

static bool has_gaps(const struct verdict_inputs *in)
{
    return in->snapshot->ended && !counts_known(in) && in->snapshot->totals.gaps > 0 &&
           !in->snapshot->run->info.spans_gap;
}

static bool always(const struct verdict_inputs *in)
{
    (void)in;
    return true;
}

/* Whom and what a verdict points at. */
enum blame {
    NOBODY,
    POOL_ONLY,
    INNERMOST,   /* the pool, and the innermost open scope */
    OLDEST_TASK, /* the pool, and the scope that submitted its ring's oldest live task */
    STUCK_TASK,  /* the ring and the scope of the task that the runtime named */
};

#define PROVEN CONFIDENCE_PROVEN
#define LIKELY CONFIDENCE_LIKELY
#define UNSURE CONFIDENCE_UNKNOWN

/* The first rule that holds decides. */
static const struct rule {
    bool (*holds)(const struct verdict_inputs *inputs);
    enum verdict_kind kind;
    enum confidence confidence;
    enum blame blame;
    enum resize resize;
} RULES[] = {
    // clang-format off
    {rings_did_not_fit,           VERDICT_RUNTIME_ERROR,        PROVEN, NOBODY,      RESIZE_NO},
    {graph_outgrew_a_setting,     VERDICT_GRAPH_TOO_LARGE,      PROVEN, POOL_ONLY,   RESIZE_YES},
    {graph_outgrew_a_limit,       VERDICT_GRAPH_TOO_LARGE,      PROVEN, POOL_ONLY,   RESIZE_NO},
    {graph_full,                  VERDICT_GRAPH_TOO_LARGE,      PROVEN, NOBODY,      RESIZE_MAYBE},
    {scope_filled_window,         VERDICT_SCOPE_TOO_LARGE,      PROVEN, INNERMOST,   RESIZE_YES},
    {request_exceeds_heap,        VERDICT_REQUEST_TOO_LARGE,    PROVEN, INNERMOST,   RESIZE_YES},
    {empty_heap_blocked,          VERDICT_REQUEST_TOO_LARGE,    LIKELY, INNERMOST,   RESIZE_YES},
    {spill_pool_named,            VERDICT_FANIN_SPILL,          PROVEN, INNERMOST,   RESIZE_YES},
    {dep_pool_had_room,           VERDICT_FANIN_SPILL,          LIKELY, INNERMOST,   RESIZE_YES},
    {tensormap_named,             VERDICT_TENSORMAP_FULL,       PROVEN, POOL_ONLY,   RESIZE_NO},
    {head_of_line_proved,         VERDICT_PINNED_BY_OPEN_SCOPE, PROVEN, OLDEST_TASK, RESIZE_YES},
    {blocked_behind_open_scope,   VERDICT_PINNED_BY_OPEN_SCOPE, LIKELY, OLDEST_TASK, RESIZE_YES},
    {reclaim_timed_out,           VERDICT_RECLAIM_STALLED,      PROVEN, OLDEST_TASK, RESIZE_MAYBE},
    {blocked_behind_closed_scope, VERDICT_RECLAIM_STALLED,      LIKELY, OLDEST_TASK, RESIZE_MAYBE},
    {tensor_wait_timed_out,       VERDICT_TENSOR_WAIT,          PROVEN, STUCK_TASK,  RESIZE_NO},
    {other_error_named,           VERDICT_RUNTIME_ERROR,        PROVEN, NOBODY,      RESIZE_NO},
    {kernel_never_returned,       VERDICT_KERNEL_STALLED,       PROVEN, STUCK_TASK,  RESIZE_NO},
    {kernel_crashed,              VERDICT_KERNEL_STALLED,       LIKELY, STUCK_TASK,  RESIZE_NO},
    {scheduler_classified,        VERDICT_SCHEDULER_STALLED,    PROVEN, NOBODY,      RESIZE_NO},
    {scheduler_timed_out,         VERDICT_SCHEDULER_STALLED,    UNSURE, NOBODY,      RESIZE_NO},

    {process_died,                VERDICT_KILLED,               PROVEN, NOBODY,      RESIZE_NO},
    {failed_call_logged,          VERDICT_DRIVER_ERROR,         PROVEN, NOBODY,      RESIZE_NO},
    {driver_call_failed,          VERDICT_DRIVER_ERROR,         LIKELY, NOBODY,      RESIZE_NO},
    {host_code_named,             VERDICT_RUNTIME_ERROR,        PROVEN, NOBODY,      RESIZE_NO},
    {other_error_logged,          VERDICT_RUNTIME_ERROR,        LIKELY, NOBODY,      RESIZE_NO},

    {stopped_at_full_tensormap,   VERDICT_TENSORMAP_FULL,       LIKELY, POOL_ONLY,   RESIZE_NO},
    {stopped_behind_open_scope,   VERDICT_PINNED_BY_OPEN_SCOPE, LIKELY, OLDEST_TASK, RESIZE_YES},
    {stopped_behind_still_tail,   VERDICT_RECLAIM_STALLED,      LIKELY, OLDEST_TASK, RESIZE_MAYBE},
    {deadlock_logged,             VERDICT_RECLAIM_STALLED,      UNSURE, OLDEST_TASK, RESIZE_MAYBE},
    {ring_deadlocked,             VERDICT_DIED_IN_SCOPE,        UNSURE, POOL_ONLY,   RESIZE_MAYBE},
    {driver_hid_cause,            VERDICT_DRIVER_ERROR,         UNSURE, NOBODY,      RESIZE_MAYBE},
    {failed_outside_scopes,       VERDICT_RUNTIME_ERROR,        UNSURE, NOBODY,      RESIZE_UNKNOWN},

    {process_stopped,             VERDICT_NO_PROGRESS,          PROVEN, NOBODY,      RESIZE_NO},
    {visibly_stalled,             VERDICT_NO_PROGRESS,          LIKELY, OLDEST_TASK, RESIZE_MAYBE},
    {overdue,                     VERDICT_NO_PROGRESS,          LIKELY, NOBODY,      RESIZE_UNKNOWN},
    {stalled,                     VERDICT_NO_PROGRESS,          UNSURE, NOBODY,      RESIZE_MAYBE},
    {seen_killed,                 VERDICT_KILLED,               PROVEN, NOBODY,      RESIZE_NO},
    {vanished,                    VERDICT_KILLED,               LIKELY, NOBODY,      RESIZE_NO},
    {records_lost,                VERDICT_RECORDS_LOST,         PROVEN, NOBODY,      RESIZE_NO},
    {has_gaps,                    VERDICT_RECORDS_LOST,         LIKELY, NOBODY,      RESIZE_NO},
    {log_ends_waiting,            VERDICT_NO_PROGRESS,          UNSURE, POOL_ONLY,   RESIZE_MAYBE},
    {going,                       VERDICT_RUNNING,              LIKELY, NOBODY,      RESIZE_NO},
    {stopped_short,               VERDICT_DIED_IN_SCOPE,        UNSURE, NOBODY,      RESIZE_MAYBE},
    {end_not_seen,                VERDICT_END_NOT_SEEN,         UNSURE, NOBODY,      RESIZE_NO},
    {no_records,                  VERDICT_NO_RECORDS,           UNSURE, NOBODY,      RESIZE_NO},
    {succeeded,                   VERDICT_FINISHED,             PROVEN, NOBODY,      RESIZE_NO},
    {counts_known,                VERDICT_FINISHED,             LIKELY, NOBODY,      RESIZE_NO},
    {always,                      VERDICT_FINISHED,             UNSURE, NOBODY,      RESIZE_NO},
    // clang-format on
};

static const struct rule *first_rule_that_holds(const struct verdict_inputs *inputs)
{
    const struct rule *rule = RULES;
    while (!rule->holds(inputs))
        rule++;
    return rule;
}

static void assign_blame(struct verdict *verdict, enum blame blame,
                         const struct verdict_inputs *inputs)
{
    const struct suspect *const suspect = blame == OLDEST_TASK  ? &inputs->oldest
                                          : blame == STUCK_TASK ? &inputs->stuck
                                                                : NULL;
    if (blame != NOBODY && blame != STUCK_TASK) {
        verdict->pool = inputs->pool;
        verdict->request = inputs->request;
        verdict->used = inputs->used;
        verdict->size = inputs->size;
    }
    if (blame == INNERMOST)
        verdict->holder = blame_innermost(inputs->snapshot, inputs->pool.ring);
    if (suspect && verdict->pool.resource != RESOURCE_TENSORMAP) {
        verdict->pool.ring = suspect->ring;
        verdict->task = suspect->task;
        verdict->holder = suspect->holder;
    }
}

static int64_t code_to_report(const struct verdict_inputs *in)
{
    return in->code > 0 ? in->code : in->scheduler_code > 0 ? in->scheduler_code : -in->host_code;
}

void verdict_of(struct verdict *verdict, const struct snapshot *snapshot)
{
    struct verdict_inputs inputs;
    verdict_inputs_gather(&inputs, snapshot);
    const struct rule *const rule = first_rule_that_holds(&inputs);
    *verdict = (struct verdict){.kind = rule->kind,
                                .confidence = rule->confidence,
                                .pool = NO_POOL,
                                .holder = NO_HOLDER,
                                .task = UNKNOWN,
                                .request = UNKNOWN,
                                .used = UNKNOWN,
                                .size = UNKNOWN,
                                .code = code_to_report(&inputs),
                                .driver_code = inputs.driver_code,
                                .resize = rule->resize};
    assign_blame(verdict, rule->blame, &inputs);
    if (rule->holds == visibly_stalled && !inputs.pool_full)
        verdict->resize = RESIZE_NO;
    const bool blames_no_task = inputs.pace.stopped || inputs.pace.stage == STAGE_WRITING;
    if (verdict->kind == VERDICT_NO_PROGRESS && blames_no_task)
        inputs.root_cause = (struct stuck_task){.kind = STALL_NONE};
    verdict_blame_stuck_task(verdict, &inputs.root_cause);
    verdict_text_write(verdict, &inputs);
}

enum verdict_kind verdict_kind_of(const struct run *run)
{
    struct snapshot snapshot;
    struct verdict_inputs inputs;
    snapshot_latest(&snapshot, run);
    verdict_inputs_gather(&inputs, &snapshot);
    return first_rule_that_holds(&inputs)->kind;
}
