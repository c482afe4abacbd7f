/* The rules that lead from findings to a verdict. explain.c puts a verdict into words. */
#include "model/diagnosis/verdict.h"

#include "model/diagnosis/blame.h"
#include "model/diagnosis/explain.h"
#include "model/event/error_code.h"

/* What the runtime said. */

static bool out_of_memory(const struct findings *f)
{
    return f->facts[FACT_OUT_OF_MEMORY];
}

static bool scope_filled_window(const struct findings *f)
{
    return f->code == CODE_SCOPE_DEADLOCK;
}

static bool ring_deadlocked(const struct findings *f)
{
    return f->code >= CODE_HEAP_DEADLOCK && f->code <= CODE_DEP_POOL;
}

static bool request_exceeds_heap(const struct findings *f)
{
    return f->code == CODE_HEAP_DEADLOCK && figure_known(f->size) && f->request > f->size;
}

static bool empty_heap_blocked(const struct findings *f)
{
    return f->code == CODE_HEAP_DEADLOCK && f->used == 0 && !figure_known(f->request);
}

static bool spill_pool_named(const struct findings *f)
{
    return f->facts[FACT_SPILL_DEADLOCK];
}

/* The spill pool shares the dep pool's code, and is in no reading. */
static bool dep_pool_had_room(const struct findings *f)
{
    return f->code == CODE_DEP_POOL && !f->facts[FACT_DEP_POOL_DEADLOCK] && figure_known(f->used) &&
           f->used < f->size / 2;
}

static bool tensormap_named(const struct findings *f)
{
    return f->code == CODE_TENSORMAP;
}

static bool head_of_line_proved(const struct findings *f)
{
    const struct fact *const oldest = f->facts[FACT_OLDEST_TASK];
    return f->facts[FACT_HEAD_OF_LINE] ||
           (ring_deadlocked(f) && oldest && oldest->fields[FIELD_RELEASED] == 0 && f->used != 0);
}

/* A code alone leaves two things open: a request too large, and the spill pool. */
static bool ring_itself_blocked(const struct findings *f)
{
    return f->code == CODE_WINDOW_DEADLOCK || (ring_deadlocked(f) && f->pool_full) ||
           f->facts[FACT_DEP_POOL_DEADLOCK] || f->facts[FACT_HEAP_DEADLOCK] ||
           (f->code == CODE_HEAP_DEADLOCK && f->used > f->size / 2);
}

static bool blocked_behind_open_scope(const struct findings *f)
{
    return ring_itself_blocked(f) && f->oldest.scope == SCOPE_STATE_OPEN;
}

static bool reclaim_timed_out(const struct findings *f)
{
    return ring_deadlocked(f) && f->facts[FACT_NO_RECLAIM];
}

static bool blocked_behind_closed_scope(const struct findings *f)
{
    return ring_itself_blocked(f) && f->oldest.scope == SCOPE_STATE_CLOSED && f->oldest_exact;
}

static bool tensor_wait_timed_out(const struct findings *f)
{
    return f->code == CODE_TENSOR_WAIT;
}

static bool other_error_named(const struct findings *f)
{
    return (f->code > 0 && !ring_deadlocked(f)) || f->scheduler_code > CODE_SCHEDULER_TIMEOUT;
}

static bool kernel_never_returned(const struct findings *f)
{
    return f->stall_class == 1 && f->code == 0;
}

static bool kernel_crashed(const struct findings *f)
{
    return f->facts[FACT_CORE_EXCEPTION] && f->code == 0;
}

static bool scheduler_classified(const struct findings *f)
{
    return f->code == 0 && (f->facts[FACT_SCHEDULER_STALL] || f->stall_class > 1);
}

static bool scheduler_timed_out(const struct findings *f)
{
    return f->scheduler_code == CODE_SCHEDULER_TIMEOUT && f->code == 0;
}

/* What the records suggest. `fatal` is never set by a ring's deadlock, so it rules these out. */

static bool stopped_short(const struct findings *f)
{
    const struct snapshot *const snapshot = f->snapshot;
    return f->end_seen && (snapshot->tally.open_count > 0 ||
                           (snapshot->run->end.ending == ENDING_DIED && !f->orchestrated) ||
                           (snapshot->tally.records > 0 && !snapshot->tally.root_closed));
}

static bool stopped_at_full_pool(const struct findings *f)
{
    const struct snapshot *const snapshot = f->snapshot;
    return stopped_short(f) && f->pool_full && !f->succeeded &&
           !snapshot->observed.scope_stats.fatal &&
           (f->pool_named || !ledger_has_loss(&f->ledgers[COLLECTOR_SCOPE_STATS]));
}

static bool stopped_at_full_tensormap(const struct findings *f)
{
    return stopped_at_full_pool(f) && f->pool.resource == RESOURCE_TENSORMAP;
}

/* A dep pool can be full of entries that only wait to be reclaimed. */
static bool stopped_behind_open_scope(const struct findings *f)
{
    return stopped_at_full_pool(f) && f->oldest.scope == SCOPE_STATE_OPEN &&
           (f->pool.resource != RESOURCE_DEP_POOL || f->tail_still);
}

static bool stopped_behind_still_tail(const struct findings *f)
{
    return stopped_at_full_pool(f) && f->oldest.scope == SCOPE_STATE_CLOSED && f->tail_still &&
           !f->outgrown;
}

static bool deadlock_logged(const struct findings *f)
{
    return f->facts[FACT_WINDOW_DEADLOCK] || f->facts[FACT_HEAP_DEADLOCK] ||
           f->facts[FACT_DEP_POOL_DEADLOCK];
}

static bool failed_outside_scopes(const struct findings *f)
{
    const bool failed =
        f->driver_code > 0 || (f->snapshot->ended && f->snapshot->observed.scope_stats.fatal);
    return failed && !stopped_short(f);
}

/* How it is going, or how it ended. */

static bool stalled_in_sight(const struct findings *f)
{
    return f->stalled &&
           (f->snapshot->run->sight == SIGHT_FULL || snapshot_has_reading(f->snapshot));
}

static bool stalled(const struct findings *f)
{
    return f->stalled;
}

static bool records_lost(const struct findings *f)
{
    return f->loss;
}

static bool log_ends_waiting(const struct findings *f)
{
    return f->snapshot->run->log_only &&
           (f->facts[FACT_WINDOW_BLOCKED] || f->facts[FACT_HEAP_BLOCKED]);
}

static bool going(const struct findings *f)
{
    return !f->snapshot->ended;
}

static bool end_not_seen(const struct findings *f)
{
    return f->snapshot->run->end.ending != ENDING_SEEN;
}

static bool no_records(const struct findings *f)
{
    return f->snapshot->tally.records == 0;
}

static bool succeeded(const struct findings *f)
{
    return f->succeeded;
}

static bool counts_known(const struct findings *f)
{
    return figure_known(f->ledgers[COLLECTOR_SCOPE_STATS].total);
}

static bool has_gaps(const struct findings *f)
{
    return f->snapshot->ended && !counts_known(f) && f->snapshot->tally.gaps > 0;
}

static bool always(const struct findings *f)
{
    (void)f;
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
    bool (*holds)(const struct findings *findings);
    enum verdict_kind kind;
    enum confidence confidence;
    enum blame blame;
    enum resize resize;
} RULES[] = {
    // clang-format off
    {out_of_memory,               VERDICT_RUNTIME_ERROR,        PROVEN, NOBODY,      RESIZE_NO},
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

    {stopped_at_full_tensormap,   VERDICT_TENSORMAP_FULL,       LIKELY, POOL_ONLY,   RESIZE_NO},
    {stopped_behind_open_scope,   VERDICT_PINNED_BY_OPEN_SCOPE, LIKELY, OLDEST_TASK, RESIZE_YES},
    {stopped_behind_still_tail,   VERDICT_RECLAIM_STALLED,      LIKELY, OLDEST_TASK, RESIZE_MAYBE},
    {deadlock_logged,             VERDICT_RECLAIM_STALLED,      UNSURE, OLDEST_TASK, RESIZE_MAYBE},
    {ring_deadlocked,             VERDICT_DIED_IN_SCOPE,        UNSURE, POOL_ONLY,   RESIZE_MAYBE},
    {failed_outside_scopes,       VERDICT_RUNTIME_ERROR,        UNSURE, NOBODY,      RESIZE_NO},

    {stalled_in_sight,            VERDICT_NO_PROGRESS,          LIKELY, OLDEST_TASK, RESIZE_MAYBE},
    {stalled,                     VERDICT_NO_PROGRESS,          UNSURE, NOBODY,      RESIZE_MAYBE},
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

static const struct rule *first_rule_that_holds(const struct findings *findings)
{
    const struct rule *rule = RULES;
    while (!rule->holds(findings))
        rule++;
    return rule;
}

static void assign_blame(struct verdict *verdict, enum blame blame, const struct findings *findings)
{
    const struct suspect *const suspect = blame == OLDEST_TASK  ? &findings->oldest
                                          : blame == STUCK_TASK ? &findings->stuck
                                                                : NULL;
    if (blame != NOBODY && blame != STUCK_TASK) {
        verdict->pool = findings->pool;
        verdict->request = findings->request;
        verdict->used = findings->used;
        verdict->size = findings->size;
    }
    if (blame == INNERMOST)
        verdict->holder = blame_innermost(findings->snapshot, findings->pool.ring);
    if (suspect && verdict->pool.resource != RESOURCE_TENSORMAP) {
        verdict->pool.ring = suspect->ring;
        verdict->task = suspect->task;
        verdict->holder = suspect->holder;
    }
}

void verdict_of(struct verdict *verdict, const struct snapshot *snapshot)
{
    struct findings findings;
    findings_gather(&findings, snapshot);
    const struct rule *const rule = first_rule_that_holds(&findings);
    *verdict = (struct verdict){.kind = rule->kind,
                                .confidence = rule->confidence,
                                .pool = NO_POOL,
                                .holder = NO_HOLDER,
                                .task = UNKNOWN,
                                .request = UNKNOWN,
                                .used = UNKNOWN,
                                .size = UNKNOWN,
                                .resize = rule->resize};
    assign_blame(verdict, rule->blame, &findings);
    if (rule->holds == stalled_in_sight && !findings.pool_full)
        verdict->resize = RESIZE_NO;
    explain_verdict(verdict, &findings);
}

enum verdict_kind verdict_kind_of(const struct run *run)
{
    struct snapshot snapshot;
    struct findings findings;
    snapshot_latest(&snapshot, run);
    findings_gather(&findings, &snapshot);
    return first_rule_that_holds(&findings)->kind;
}

void verdict_free(struct verdict *verdict)
{
    free(verdict->summary);
    verdict->summary = NULL;
    sentences_free(&verdict->evidence);
    sentences_free(&verdict->candidates);
    sentences_free(&verdict->next);
}

const char *confidence_key(enum confidence confidence)
{
    static const char *const KEYS[] = {"unknown", "likely", "proven"};
    return KEYS[confidence];
}

const char *resize_key(enum resize resize)
{
    static const char *const KEYS[] = {NULL, "no", "maybe", "yes"};
    return KEYS[resize];
}
