#include "model/run/log_group.h"

#include <string.h>

#include "model/event/error_code.h"

enum {
    LOOK_BACK = 64,
    ENTRY_LIMIT = 64
};

enum role {
    ROLE_WARNING, /* comes before a failure, or instead of one */
    ROLE_CAUSE,
    ROLE_DETAIL, /* follows a cause */
    ROLE_RESULT,
    ROLE_COUNTS,
    ROLE_SETTING,
};

static const struct {
    enum role role;
    int64_t code;
} KINDS[LOG_KIND_COUNT] = {
    [LOG_SCOPE_DEADLOCK] = {ROLE_CAUSE, CODE_SCOPE_DEADLOCK},
    [LOG_WINDOW_DEADLOCK] = {ROLE_CAUSE, CODE_WINDOW_DEADLOCK},
    [LOG_HEAP_DEADLOCK] = {ROLE_CAUSE, CODE_HEAP_DEADLOCK},
    [LOG_DEP_POOL_DEADLOCK] = {ROLE_CAUSE, CODE_DEP_POOL},
    [LOG_SPILL_DEADLOCK] = {ROLE_CAUSE, CODE_DEP_POOL},
    [LOG_TENSORMAP_DEADLOCK] = {ROLE_CAUSE, CODE_TENSORMAP},
    [LOG_PRODUCER_TIMEOUT] = {ROLE_CAUSE, CODE_TENSOR_WAIT},
    [LOG_CONSUMER_TIMEOUT] = {ROLE_CAUSE, CODE_TENSOR_WAIT},
    [LOG_SCHEDULER_STALL] = {ROLE_CAUSE, CODE_SCHEDULER_TIMEOUT},
    [LOG_FATAL] = {.role = ROLE_CAUSE},
    [LOG_OUT_OF_MEMORY] = {.role = ROLE_CAUSE},
    [LOG_WINDOW_BLOCKED] = {.role = ROLE_WARNING},
    [LOG_HEAP_BLOCKED] = {.role = ROLE_WARNING},
    [LOG_STALL_DUMP] = {.role = ROLE_WARNING},
    [LOG_CORE_EXCEPTION] = {.role = ROLE_WARNING},
    [LOG_HEAD_OF_LINE] = {.role = ROLE_DETAIL},
    [LOG_NO_RECLAIM] = {.role = ROLE_DETAIL},
    [LOG_WINDOW_STATE] = {.role = ROLE_DETAIL},
    [LOG_HEAP_STATE] = {.role = ROLE_DETAIL},
    [LOG_POOL_STATE] = {.role = ROLE_DETAIL},
    [LOG_REQUEST] = {ROLE_DETAIL, CODE_HEAP_DEADLOCK},
    [LOG_OLDEST_TASK] = {.role = ROLE_DETAIL},
    [LOG_STATUS] = {.role = ROLE_RESULT},
    [LOG_RUN_FAILED] = {.role = ROLE_RESULT},
    [LOG_DRIVER_ERROR] = {.role = ROLE_RESULT},
    [LOG_RECONCILE] = {.role = ROLE_COUNTS},
    [LOG_IGNORED_SETTING] = {.role = ROLE_SETTING},
};

static const enum log_field AGREED_FIELDS[] = {
    FIELD_RANK, FIELD_DEVICE, FIELD_PID, FIELD_EPOCH, FIELD_RING, FIELD_CODE, FIELD_SCHEDULER_CODE};

/* What a fact commits its log group to. */
static struct log_entry claims_of(const struct log_entry *entry)
{
    struct log_entry claims = *entry;
    int64_t *const fields = claims.fields;
    const int64_t code = KINDS[entry->kind].code ? KINDS[entry->kind].code : fields[FIELD_CODE];
    fields[FIELD_CODE] = code < CODE_SCHEDULER_TIMEOUT ? code : UNKNOWN;
    if (code >= CODE_SCHEDULER_TIMEOUT && code < CODE_FIRST_OF_DRIVER)
        fields[FIELD_SCHEDULER_CODE] = code;
    if (entry->fields[FIELD_ORCHESTRATED] == 1)
        fields[FIELD_CODE] = 0; /* an orchestrator that finished did not fail */
    if (KINDS[entry->kind].role == ROLE_WARNING || entry->kind == LOG_SCHEDULER_STALL)
        fields[FIELD_RING] = UNKNOWN; /* it may be another ring than the one that failed */
    return claims;
}

static bool claims_agree(const int64_t *a, const int64_t *b)
{
    for (size_t i = 0; i < COUNT_OF(AGREED_FIELDS); i++) {
        const enum log_field field = AGREED_FIELDS[i];
        if (figure_known(a[field]) && figure_known(b[field]) && a[field] != b[field])
            return false;
    }
    /* The orchestrator and the scheduler fail together only if the log says so, or over a wait. */
    const int64_t code = figure_max(a[FIELD_CODE], b[FIELD_CODE]);
    const int64_t scheduler_code = figure_max(a[FIELD_SCHEDULER_CODE], b[FIELD_SCHEDULER_CODE]);
    return code <= 0 || scheduler_code <= 0 || code == CODE_TENSOR_WAIT ||
           (a[FIELD_CODE] > 0 && a[FIELD_SCHEDULER_CODE] > 0) ||
           (b[FIELD_CODE] > 0 && b[FIELD_SCHEDULER_CODE] > 0);
}

const struct log_entry *log_group_find(const struct log_group *group, enum log_kind kind)
{
    ARRAY_EACH (entry, &group->entries)
        if (entry->kind == kind)
            return entry;
    return NULL;
}

static const struct log_entry *find_role(const struct log_group *group, enum role role)
{
    ARRAY_EACH (entry, &group->entries)
        if (KINDS[entry->kind].role == role)
            return entry;
    return NULL;
}

static const struct log_entry *orchestrator_cause(const struct log_group *group)
{
    ARRAY_EACH (entry, &group->entries)
        if (KINDS[entry->kind].role == ROLE_CAUSE && entry->kind != LOG_SCHEDULER_STALL)
            return entry;
    return NULL;
}

const struct log_entry *log_group_cause(const struct log_group *group)
{
    const struct log_entry *const cause = orchestrator_cause(group);
    return cause ? cause : log_group_find(group, LOG_SCHEDULER_STALL);
}

bool log_group_is_failure(const struct log_group *group)
{
    return log_group_cause(group) || find_role(group, ROLE_RESULT) ||
           log_group_find(group, LOG_CORE_EXCEPTION) || log_group_find(group, LOG_HEAD_OF_LINE);
}

bool log_group_is_harmless(const struct log_group *group)
{
    ARRAY_EACH (entry, &group->entries)
        if (entry->kind != LOG_RECONCILE || entry->fields[FIELD_DROPPED] > 0 ||
            entry->fields[FIELD_LOST] > 0 || figure_known(entry->fields[FIELD_UNFLUSHED]))
            return false;
    return true;
}

/* Equal, apart from where and when they were logged. */
static bool say_the_same(const struct log_entry *a, const struct log_entry *b)
{
    for (int field = FIELD_EPOCH; field < FIELD_LOGGED_AT; field++)
        if (a->fields[field] != b->fields[field])
            return false;
    return a->kind == b->kind;
}

static bool holds(const struct log_group *group, const struct log_entry *entry)
{
    ARRAY_EACH (held, &group->entries)
        if (say_the_same(held, entry))
            return true;
    return false;
}

bool log_groups_have_same_cause(const struct log_group *a, const struct log_group *b)
{
    if (!log_group_cause(a) || !log_group_cause(b))
        return !log_group_cause(a) && !log_group_cause(b) && claims_agree(a->agreed, b->agreed);
    ARRAY_EACH (entry, &a->entries) {
        const bool describes = KINDS[entry->kind].role == ROLE_DETAIL;
        if ((entry == log_group_cause(a) || (describes && log_group_find(b, entry->kind))) &&
            !holds(b, entry))
            return false;
    }
    return true;
}

bool log_groups_agree(const struct log_group *a, const struct log_group *b)
{
    const bool both_blame = orchestrator_cause(a) && orchestrator_cause(b);
    const bool both_stall =
        log_group_find(a, LOG_SCHEDULER_STALL) && log_group_find(b, LOG_SCHEDULER_STALL);
    return claims_agree(a->agreed, b->agreed) &&
           (!(both_blame || both_stall) || log_groups_have_same_cause(a, b));
}

/* Do the two give the same figure, so that they can't be about one run? */
static bool overlap(const struct log_entry *a, const struct log_entry *b)
{
    if (a->kind != b->kind)
        return false;
    const int64_t *const x = a->fields;
    const int64_t *const y = b->fields;
    if (a->kind == LOG_RECONCILE)
        return x[FIELD_COLLECTOR] == y[FIELD_COLLECTOR] && x[FIELD_RESOURCE] == y[FIELD_RESOURCE] &&
               figure_known(x[FIELD_TOTAL]) && figure_known(y[FIELD_TOTAL]);
    if (a->kind == LOG_RUN_FAILED)
        return figure_known(x[FIELD_EPOCH]) == figure_known(y[FIELD_EPOCH]);
    if (a->kind != LOG_POOL_STATE)
        return true;
    for (int field = FIELD_HEAD; field <= FIELD_REQUEST; field++)
        if (figure_known(x[field]) && figure_known(y[field]))
            return true;
    return false;
}

static bool has_room_for(const struct log_group *group, const struct log_entry *entry)
{
    const enum role role = KINDS[entry->kind].role;
    const bool counted = find_role(group, ROLE_COUNTS);
    const bool has_status = log_group_find(group, LOG_STATUS);
    const bool over = has_status && log_group_find(group, LOG_RUN_FAILED);
    if ((role == ROLE_SETTING) != (find_role(group, ROLE_SETTING) != NULL))
        return false;
    if (entry->kind == LOG_STALL_DUMP)
        return !counted && !has_status; /* it comes just before or just after its timeout */
    if (role == ROLE_WARNING)
        return !counted && !log_group_cause(group) && !has_status;
    if (role == ROLE_COUNTS && over)
        return false;
    if (role == ROLE_DETAIL && (counted || has_status) && !orchestrator_cause(group))
        return false;
    /* The host repeats a stall line after its status, when the device's log is not to hand. */
    if (role == ROLE_CAUSE && entry->kind != LOG_SCHEDULER_STALL &&
        (counted || over || orchestrator_cause(group)))
        return false;
    if (entry->kind == LOG_SCHEDULER_STALL && counted && !has_status)
        return false;
    ARRAY_EACH (held, &group->entries)
        if (role != ROLE_SETTING && overlap(held, entry))
            return false;
    return true;
}

/* Threads, the host and test runners all say some things again. */
static bool is_repeat(const struct log_group *group, const struct log_entry *entry)
{
    if (entry->kind == LOG_SCHEDULER_STALL) {
        const struct log_entry *const last = &ARRAY_LAST(&group->entries);
        const bool going_on = !log_group_find(group, LOG_STATUS) || last->kind == LOG_STATUS;
        return going_on && holds(group, entry);
    }
    return (entry->kind == LOG_RUN_FAILED || entry->kind == LOG_DRIVER_ERROR ||
            entry->kind == LOG_IGNORED_SETTING) &&
           holds(group, entry);
}

static void add_entry(struct log_group *group, const struct log_entry *entry, int64_t time)
{
    const struct log_entry claims = claims_of(entry);
    for (size_t i = 0; i < COUNT_OF(AGREED_FIELDS); i++) {
        int64_t *const agreed = &group->agreed[AGREED_FIELDS[i]];
        *agreed = figure_or(*agreed, claims.fields[AGREED_FIELDS[i]]);
    }
    int64_t *const logged_at = &group->agreed[FIELD_LOGGED_AT];
    *logged_at = figure_or(*logged_at, entry->fields[FIELD_LOGGED_AT]);

    const struct log_entry *const earlier = log_group_find(group, entry->kind);
    if (earlier && entry->kind == LOG_CORE_EXCEPTION)
        return; /* the first is the cause; the rest are other cores, or its echo */
    if (earlier && KINDS[entry->kind].role == ROLE_WARNING) {
        log_entry_free(earlier);
        ARRAY_REMOVE(&group->entries, (size_t)(earlier - group->entries.items), 1);
    }
    if (!log_group_cause(group))
        group->time = time;
    if (group->entries.count < ENTRY_LIMIT)
        ARRAY_PUSH(&group->entries, log_entry_copy(entry));
}

void log_groups_add_entry(log_group_list *log_groups, const struct log_entry *entry, int64_t time)
{
    const struct log_entry claims = claims_of(entry);
    const enum role role = KINDS[entry->kind].role;
    bool repeat = false;
    for (size_t back = 0; back < log_groups->count && back < LOOK_BACK; back++) {
        struct log_group *const group = log_groups->items[log_groups->count - 1 - back];
        if (!claims_agree(group->agreed, claims.fields))
            continue;
        repeat |= is_repeat(group, entry);
        if (!is_repeat(group, entry) && has_room_for(group, entry)) {
            add_entry(group, entry, time);
            return;
        }
        /* Only what follows a cause can belong further back, where speakers interleave. */
        const bool follows = role == ROLE_DETAIL || role == ROLE_RESULT || role == ROLE_SETTING;
        if (!follows && !find_role(group, ROLE_SETTING))
            break;
    }
    if (repeat)
        return;

    struct log_group *const group = memory_new(1, sizeof *group);
    group->serial = log_groups->count ? ARRAY_LAST(log_groups)->serial + 1 : 1;
    memcpy(group->agreed, log_entry_new(entry->kind).fields, sizeof group->agreed);
    add_entry(group, entry, time);
    ARRAY_PUSH(log_groups, group);
}

void log_group_free(struct log_group *group)
{
    ARRAY_EACH (entry, &group->entries)
        log_entry_free(entry);
    ARRAY_FREE(&group->entries);
    free(group);
}
