#include "model/run/log_group.h"

#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "model/event/error_code.h"

static const struct {
    enum log_role role;
    int64_t code; /* that it implies */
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
    [LOG_TIMEOUT_EXIT] = {ROLE_CAUSE, CODE_SCHEDULER_TIMEOUT},
    [LOG_FATAL] = {.role = ROLE_CAUSE},
    [LOG_GRAPH_FULL] = {.role = ROLE_CAUSE},
    [LOG_WINDOW_BLOCKED] = {.role = ROLE_WARNING},
    [LOG_HEAP_BLOCKED] = {.role = ROLE_WARNING},
    [LOG_STALL_DUMP] = {.role = ROLE_WARNING},
    [LOG_HEAD_OF_LINE] = {.role = ROLE_DETAIL},
    [LOG_NO_RECLAIM] = {.role = ROLE_DETAIL},
    [LOG_WINDOW_STATE] = {.role = ROLE_DETAIL},
    [LOG_HEAP_STATE] = {.role = ROLE_DETAIL},
    [LOG_POOL_STATE] = {.role = ROLE_DETAIL},
    [LOG_REQUEST] = {ROLE_DETAIL, CODE_HEAP_DEADLOCK},
    [LOG_GRAPH_REQUEST] = {.role = ROLE_DETAIL},
    [LOG_OLDEST_TASK] = {.role = ROLE_DETAIL},
    [LOG_ERROR] = {.role = ROLE_ERROR},
    [LOG_DRIVER_ERROR] = {.role = ROLE_ERROR},
    [LOG_WAIT_FAILED] = {.role = ROLE_ERROR},
    [LOG_COMM_ERROR] = {.role = ROLE_ERROR},
    [LOG_OUT_OF_MEMORY] = {.role = ROLE_ERROR},
    [LOG_TENSOR_UNPLACED] = {.role = ROLE_ERROR},
    [LOG_RINGS_UNPLACED] = {.role = ROLE_ERROR},
    [LOG_CORE_REPORT] = {.role = ROLE_ERROR},
    [LOG_CORE_EXCEPTION] = {.role = ROLE_ERROR},
    [LOG_CORE_TRAP] = {.role = ROLE_CONSEQUENCE},
    [LOG_DRIVER_DETAIL] = {.role = ROLE_NOTE},
    [LOG_STATUS] = {.role = ROLE_RESULT},
    [LOG_CODE_DETAIL] = {.role = ROLE_RESULT},
    [LOG_GRAPH_REFUSED] = {.role = ROLE_RESULT},
    [LOG_EXECUTION_FAILED] = {.role = ROLE_RESULT},
    [LOG_RUN_FAILED] = {.role = ROLE_RESULT},
    [LOG_PROCESS_DIED] = {.role = ROLE_RESULT},
    [LOG_DRAIN_FAILED] = {.role = ROLE_CONSEQUENCE},
    [LOG_CLEANUP] = {.role = ROLE_CONSEQUENCE},
    [LOG_DEVICE_REFUSED] = {.role = ROLE_CONSEQUENCE},
    [LOG_WENT_ON] = {.role = ROLE_OUTCOME},
    [LOG_RUN_OVER] = {.role = ROLE_OUTCOME},
    [LOG_JOB_FAILED] = {.role = ROLE_OUTCOME},
    [LOG_RECONCILE] = {.role = ROLE_COUNTS},
    [LOG_IGNORED_SETTING] = {.role = ROLE_SETTING},
};

static const enum log_field AGREED_FIELDS[] = {
    FIELD_RANK, FIELD_DEVICE, FIELD_PID, FIELD_EPOCH, FIELD_RING, FIELD_CODE, FIELD_SCHEDULER_CODE};

enum log_role log_role_of(enum log_kind kind)
{
    return KINDS[kind].role;
}

void log_entry_claims(const struct log_entry *entry, int64_t claims[FIELD_COUNT])
{
    const enum log_kind kind = entry->kind;
    const bool is_call_result = kind == LOG_RUN_FAILED || kind == LOG_EXECUTION_FAILED;
    int64_t code = KINDS[kind].code ? KINDS[kind].code : entry->fields[FIELD_CODE];
    if (is_call_result && !result_is_latched_code(code))
        code = UNKNOWN;
    memcpy(claims, entry->fields, sizeof entry->fields);
    claims[FIELD_CODE] = code < CODE_SCHEDULER_TIMEOUT ? code : UNKNOWN;
    if (code >= CODE_SCHEDULER_TIMEOUT && code < CODE_FIRST_OF_HOST)
        claims[FIELD_SCHEDULER_CODE] = code;
    if (entry->fields[FIELD_ORCHESTRATED] == 1)
        claims[FIELD_CODE] = 0; /* an orchestrator that finished did not fail */
    if (KINDS[kind].role == ROLE_WARNING || kind == LOG_SCHEDULER_STALL)
        claims[FIELD_RING] = UNKNOWN; /* it may be another ring than the one that failed */
}

bool log_claims_agree(const int64_t *a, const int64_t *b)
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

void log_group_add_claims(struct log_group *group, const struct log_entry *entry)
{
    static const enum log_field FIRST_KNOWN[] = {FIELD_LOGGED_AT, FIELD_LOGGER, FIELD_DRIVER_CODE,
                                                 FIELD_STAGE};
    int64_t claims[FIELD_COUNT];
    int64_t *const agreed = group->agreed;
    log_entry_claims(entry, claims);
    for (size_t i = 0; i < COUNT_OF(AGREED_FIELDS); i++)
        agreed[AGREED_FIELDS[i]] = figure_or(agreed[AGREED_FIELDS[i]], claims[AGREED_FIELDS[i]]);
    for (size_t i = 0; i < COUNT_OF(FIRST_KNOWN); i++)
        agreed[FIRST_KNOWN[i]] = figure_or(agreed[FIRST_KNOWN[i]], claims[FIRST_KNOWN[i]]);
}

const struct log_entry *log_group_find(const struct log_group *group, enum log_kind kind)
{
    for (size_t i = 0; log_group_has(group, kind) && i < group->entries.count; i++)
        if (group->entries.items[i].kind == kind)
            return &group->entries.items[i];
    return NULL;
}

bool log_group_has_role(const struct log_group *group, enum log_role role)
{
    for (uint64_t kinds = group->kinds; kinds != 0; kinds &= kinds - 1)
        if (KINDS[__builtin_ctzll(kinds)].role == role)
            return true;
    return false;
}

static const struct log_entry *orchestrator_cause(const struct log_group *group)
{
    ARRAY_EACH (entry, &group->entries)
        if (KINDS[entry->kind].role == ROLE_CAUSE &&
            KINDS[entry->kind].code != CODE_SCHEDULER_TIMEOUT)
            return entry;
    return NULL;
}

bool log_group_blames_orchestrator(const struct log_group *group)
{
    return orchestrator_cause(group) != NULL;
}

const struct log_entry *log_group_cause(const struct log_group *group)
{
    const struct log_entry *cause = orchestrator_cause(group);
    cause = cause ? cause : log_group_find(group, LOG_SCHEDULER_STALL);
    return cause ? cause : log_group_find(group, LOG_TIMEOUT_EXIT);
}

static bool has_error_of(const struct log_group *group, bool even_the_drivers)
{
    ARRAY_EACH (entry, &group->entries) {
        const int64_t logger = entry->fields[FIELD_LOGGER];
        const bool is_known = (KINDS[entry->kind].role == ROLE_ERROR && entry->kind != LOG_ERROR) ||
                              figure_known(entry->fields[FIELD_DRIVER_CODE]);
        if (is_known || (entry->kind == LOG_ERROR && figure_known(logger) &&
                         (even_the_drivers || logger != LOGGER_DRIVER)))
            return true;
    }
    return false;
}

bool log_group_is_failure(const struct log_group *group)
{
    static const enum log_kind FATAL_KINDS[] = {
        LOG_HEAD_OF_LINE,   LOG_WAIT_FAILED,     LOG_CORE_REPORT,
        LOG_CORE_EXCEPTION, LOG_CORE_TRAP,       LOG_DRAIN_FAILED,
        LOG_DEVICE_REFUSED, LOG_TENSOR_UNPLACED, LOG_RINGS_UNPLACED};
    for (size_t i = 0; i < COUNT_OF(FATAL_KINDS); i++)
        if (log_group_has(group, FATAL_KINDS[i]))
            return true;
    return log_group_has_role(group, ROLE_CAUSE) || log_group_has_role(group, ROLE_RESULT) ||
           (log_group_has(group, LOG_JOB_FAILED) && has_error_of(group, true));
}

/* The driver's own log has errors in healthy runs too. */
bool log_group_is_suspect(const struct log_group *group)
{
    return !group->recovered && !log_group_is_failure(group) && has_error_of(group, false);
}

bool log_group_is_harmless(const struct log_group *group)
{
    if (log_group_is_failure(group))
        return false;
    ARRAY_EACH (entry, &group->entries) {
        const int64_t *const fields = entry->fields;
        const enum log_role role = KINDS[entry->kind].role;
        const bool is_over = role == ROLE_OUTCOME || group->recovered ||
                             (role == ROLE_WARNING && group->ended) ||
                             (entry->kind == LOG_ERROR && !figure_known(fields[FIELD_LOGGER]));
        if (entry->kind == LOG_RECONCILE ? fields[FIELD_DROPPED] > 0 || fields[FIELD_LOST] > 0 ||
                                               figure_known(fields[FIELD_UNFLUSHED])
                                         : !is_over)
            return false;
    }
    return true;
}

bool log_group_is_before_launch(const struct log_group *group)
{
    const int64_t stage = group->agreed[FIELD_STAGE];
    if (group->agreed[FIELD_SCHEDULER_CODE] > 0 || log_group_has(group, LOG_GRAPH_FULL))
        return log_group_has(group, LOG_GRAPH_FULL);
    return stage == STAGE_SETUP || stage == STAGE_PREPARE ||
           (!log_group_has(group, LOG_WAIT_FAILED) && !log_group_has(group, LOG_STATUS) &&
            (log_group_has(group, LOG_OUT_OF_MEMORY) || log_group_has(group, LOG_COMM_ERROR)));
}

/* The host repeats the device's stall line, and may leave a figure out. */
static bool have_same_figures(const struct log_entry *a, const struct log_entry *b)
{
    for (int field = FIELD_EPOCH; field < FIELD_LOGGED_AT; field++) {
        const bool optional = field >= FIELD_RUNNING && field <= FIELD_ASYNC_WAIT;
        if (a->fields[field] != b->fields[field] &&
            (!optional || (figure_known(a->fields[field]) && figure_known(b->fields[field]))))
            return false;
    }
    return true;
}

bool log_group_holds(const struct log_group *group, const struct log_entry *entry)
{
    ARRAY_EACH (held, &group->entries)
        if (held->kind == entry->kind && have_same_figures(held, entry))
            return true;
    return false;
}

uint64_t log_entry_wording(const struct log_entry *entry)
{
    uint64_t hash = hash_number(HASH_START, entry->kind);
    for (const char *at = entry->text; *at; at++)
        hash = isalpha((unsigned char)*at) && !isxdigit((unsigned char)*at)
                   ? hash_byte(hash, (uint8_t)*at)
                   : hash;
    return hash;
}

bool log_groups_have_same_cause(const struct log_group *a, const struct log_group *b)
{
    const struct log_entry *const cause = log_group_cause(a);
    if (!cause || !log_group_cause(b))
        return !cause && !log_group_cause(b) && log_claims_agree(a->agreed, b->agreed);
    ARRAY_EACH (entry, &a->entries) {
        const bool describes = KINDS[entry->kind].role == ROLE_DETAIL;
        if ((entry == cause || (describes && log_group_has(b, entry->kind))) &&
            !log_group_holds(b, entry))
            return false;
    }
    return true;
}

bool log_groups_agree(const struct log_group *a, const struct log_group *b)
{
    if (!log_claims_agree(a->agreed, b->agreed))
        return false;
    const bool both_blame = orchestrator_cause(a) && orchestrator_cause(b);
    const bool both_stall =
        log_group_has(a, LOG_SCHEDULER_STALL) && log_group_has(b, LOG_SCHEDULER_STALL);
    return !(both_blame || both_stall) || log_groups_have_same_cause(a, b);
}

void log_group_free(struct log_group *group)
{
    ARRAY_EACH (entry, &group->entries)
        log_entry_free(entry);
    ARRAY_FREE(&group->entries);
    free(group);
}
