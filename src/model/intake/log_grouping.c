#include "model/intake/log_grouping.h"

#include <string.h>

#include "base/clock.h"
#include "model/event/error_code.h"

enum {
    LOOK_BACK = 64,        /* groups */
    ENTRIES_OF_A_KIND = 4, /* of errors and consequences: the first few say it all */
    ENTRY_LIMIT = 64,
    NEARBY_LINES = 200,
};

/* The slowest watchdog fires after 50 s, and draining and resetting take about as long again. */
static const int64_t LONGEST_SILENCE = 300 * SECOND;

static bool is_timeout(enum log_kind kind)
{
    return kind == LOG_SCHEDULER_STALL || kind == LOG_TIMEOUT_EXIT;
}

/* Captures of version 1.0 keep the driver's code with the runtime's, and take a trap for a fault.
 */
static struct log_entry brought_up_to_date(const struct log_entry *old)
{
    struct log_entry entry = *old;
    int64_t *const fields = entry.fields;
    if (entry.kind == LOG_RUN_FAILED && !strstr(entry.text, "with code") &&
        strstr(entry.text, "runtime failed with"))
        entry.kind = LOG_EXECUTION_FAILED;
    if (entry.kind == LOG_CORE_EXCEPTION && strstr(entry.text, "timeout or trap"))
        entry.kind = LOG_CORE_TRAP;
    if (entry.kind == LOG_OUT_OF_MEMORY)
        fields[FIELD_DRIVER_CODE] = CODE_OUT_OF_MEMORY;
    if (fields[FIELD_CODE] < CODE_FIRST_OF_DRIVER)
        return entry;
    fields[FIELD_DRIVER_CODE] = fields[FIELD_CODE];
    fields[FIELD_CODE] = UNKNOWN;
    if (entry.kind == LOG_DRIVER_ERROR || entry.kind == LOG_CORE_EXCEPTION)
        entry.kind = LOG_WAIT_FAILED;
    return entry;
}

static bool is_near(const struct log_group *group, const struct log_entry *entry)
{
    return entry->fields[FIELD_LINE] - ARRAY_LAST(&group->entries).fields[FIELD_LINE] <=
           NEARBY_LINES;
}

static bool is_recent(const struct log_group *group, const struct log_entry *entry)
{
    int64_t silence = 0;
    for (size_t i = group->entries.count; i-- > 0;)
        if (log_time_between(group->entries.items[i].fields[FIELD_LOGGED_AT],
                             entry->fields[FIELD_LOGGED_AT], &silence))
            break;
    return llabs(silence) <= LONGEST_SILENCE;
}

/* Logs may be joined in any order, so each logger's lines are grouped apart, and matched later. */
static bool has_same_logger(const struct log_group *group, const struct log_entry *entry)
{
    const int64_t ours = group->agreed[FIELD_LOGGER];
    const int64_t its = entry->fields[FIELD_LOGGER];
    return !figure_known(ours) || !figure_known(its) || ours == its;
}

/* Do the two give the same figure, so that they can't be about one run? */
static bool overlap(const struct log_entry *a, const struct log_entry *b)
{
    if (a->kind != b->kind)
        return false;
    const int64_t *const x = a->fields;
    const int64_t *const y = b->fields;
    switch (a->kind) {
    case LOG_RECONCILE:
        return x[FIELD_COLLECTOR] == y[FIELD_COLLECTOR] && x[FIELD_RESOURCE] == y[FIELD_RESOURCE] &&
               figure_known(x[FIELD_TOTAL]) && figure_known(y[FIELD_TOTAL]);
    case LOG_CODE_DETAIL:
        return x[FIELD_CODE] == y[FIELD_CODE];
    case LOG_WAIT_FAILED: /* the host waits once for each stream, and the driver repeats itself */
        return y[FIELD_LOGGER] == LOGGER_RUNTIME && log_entry_wording(a) == log_entry_wording(b);
    case LOG_POOL_STATE:
        for (int field = FIELD_HEAD; field <= FIELD_REQUEST; field++)
            if (figure_known(x[field]) && figure_known(y[field]))
                return true;
        return false;
    default:
        return a->kind != LOG_EXECUTION_FAILED && log_role_of(a->kind) != ROLE_ERROR;
    }
}

static bool overlaps(const struct log_group *group, const struct log_entry *entry)
{
    ARRAY_EACH (held, &group->entries)
        if (overlap(held, entry))
            return true;
    return false;
}

/* Once a device has failed, every later call on it fails too, and so do the runs that make them. */
static bool is_refusal(const struct log_group *group, const struct log_entry *entry)
{
    const bool follows = log_role_of(entry->kind) == ROLE_ERROR &&
                         driver_code_info(entry->fields[FIELD_DRIVER_CODE]).role == CODE_FOLLOWS;
    return log_group_is_failure(group) && !log_group_has(group, LOG_WENT_ON) &&
           (entry->kind == LOG_DEVICE_REFUSED ||
            (follows &&
             (log_group_has(group, LOG_WAIT_FAILED) ||
              driver_code_info(group->agreed[FIELD_DRIVER_CODE]).role == CODE_HIDES_CAUSE)));
}

static bool is_refused_run(const struct log_group *group, const struct log_entry *entry)
{
    const int64_t *const fields = entry->fields;
    if (entry->kind != LOG_RUN_FAILED || !log_group_has(group, LOG_RUN_FAILED) ||
        result_is_latched_code(fields[FIELD_CODE]))
        return false;
    const bool follows =
        driver_code_info(fields[FIELD_DRIVER_CODE]).role == CODE_FOLLOWS &&
        driver_code_info(group->agreed[FIELD_DRIVER_CODE]).role == CODE_HIDES_CAUSE;
    if (group->refusing || (follows && !log_group_has(group, LOG_WENT_ON)))
        return true;
    /* pytest prints such an exception again in its summary. */
    ARRAY_EACH (held, &group->entries)
        if (held->kind == LOG_DEVICE_REFUSED && strcmp(held->text, entry->text) == 0)
            return true;
    return false;
}

static bool has_room_for_cause(const struct log_group *group, const struct log_entry *entry)
{
    const bool counted = log_group_has(group, LOG_RECONCILE);
    const bool has_status = log_group_has(group, LOG_STATUS);
    if (is_timeout(entry->kind)) /* the host repeats the stall line after its status */
        return has_status ? !group->ended || !log_group_has(group, LOG_RUN_FAILED)
                          : !counted && !group->ended;
    return !counted && !group->ended && !log_group_blames_orchestrator(group);
}

static bool has_room_for_result(const struct log_group *group, const struct log_entry *entry)
{
    const bool has_exception = log_group_has(group, LOG_RUN_FAILED);
    if (group->recovered) /* in a shared log, the run that succeeded may have been another rank's */
        return log_group_has_role(group, ROLE_ERROR) && is_near(group, entry);
    if (entry->kind == LOG_PROCESS_DIED)
        return is_near(group, entry) || !group->ended;
    if (entry->kind == LOG_RUN_FAILED)
        return !group->ended || is_near(group, entry) || log_group_has(group, LOG_STATUS);
    return !(group->ended && has_exception) &&
           !(entry->kind == LOG_EXECUTION_FAILED && log_group_has(group, LOG_STATUS));
}

static bool has_room_for(const struct log_group *group, const struct log_entry *entry)
{
    const enum log_role role = log_role_of(entry->kind);
    const bool counted = log_group_has(group, LOG_RECONCILE);
    const bool has_status = log_group_has(group, LOG_STATUS);
    const bool is_open = !group->ended && !group->recovered;
    if ((role == ROLE_SETTING) != log_group_has(group, LOG_IGNORED_SETTING))
        return false;
    switch (role) {
    case ROLE_WARNING: /* a dump comes just before or just after its timeout */
        return is_open && !counted && !has_status &&
               (entry->kind == LOG_STALL_DUMP || !log_group_cause(group));
    case ROLE_CAUSE:
        return !group->recovered && has_room_for_cause(group, entry) && !overlaps(group, entry);
    case ROLE_DETAIL:
        return (log_group_blames_orchestrator(group) || (is_open && !counted && !has_status)) &&
               !overlaps(group, entry);
    case ROLE_ERROR:
        return group->refusing || (is_open && !overlaps(group, entry) &&
                                   !(entry->kind == LOG_WAIT_FAILED && has_status));
    case ROLE_RESULT:
        return has_room_for_result(group, entry) && !overlaps(group, entry);
    case ROLE_COUNTS:
        return is_open && !(has_status && log_group_has(group, LOG_RUN_FAILED)) &&
               !overlaps(group, entry);
    case ROLE_CONSEQUENCE:
        return log_group_is_failure(group)
                   ? !log_group_has(group, LOG_WENT_ON) || is_near(group, entry)
                   : is_open;
    default:
        return true;
    }
}

static bool is_same_exception(const struct log_entry *a, const struct log_entry *b)
{
    return a && a->fields[FIELD_CODE] == b->fields[FIELD_CODE] &&
           a->fields[FIELD_DRIVER_CODE] == b->fields[FIELD_DRIVER_CODE] &&
           a->fields[FIELD_STAGE] == b->fields[FIELD_STAGE];
}

/* Threads, the host and test runners all say some things again. */
static bool is_repeat(const struct log_group *group, const struct log_entry *entry)
{
    if (is_timeout(entry->kind)) {
        const enum log_kind last = ARRAY_LAST(&group->entries).kind;
        const bool going_on = log_group_has(group, LOG_STATUS)
                                  ? last == LOG_STATUS || last == LOG_CODE_DETAIL
                                  : !group->ended;
        int64_t later = 0; /* threads time out together, and a retry times out seconds later */
        log_time_between(ARRAY_LAST(&group->entries).fields[FIELD_LOGGED_AT],
                         entry->fields[FIELD_LOGGED_AT], &later);
        return going_on && later < 5 * SECOND && log_group_holds(group, entry);
    }
    if (entry->kind == LOG_RUN_FAILED)
        return is_same_exception(log_group_find(group, LOG_RUN_FAILED), entry);
    return (entry->kind == LOG_IGNORED_SETTING || entry->kind == LOG_PROCESS_DIED) &&
           log_group_holds(group, entry);
}

/* After the runtime has named a cause, its unknown errors are the rest of that report. */
static bool adds_nothing(const struct log_group *group, const struct log_entry *entry)
{
    const enum log_role role = log_role_of(entry->kind);
    if (entry->kind == LOG_ERROR && (log_group_cause(group) || log_group_has(group, LOG_STATUS)))
        return true;
    size_t alike = 0;
    ARRAY_EACH (held, &group->entries) {
        if (held->kind == entry->kind && role != ROLE_WARNING && entry->kind != LOG_RUN_FAILED &&
            strcmp(held->text, entry->text) == 0 && log_group_holds(group, entry))
            return true;
        alike += held->kind == entry->kind;
    }
    /* The first core to report is the cause. The rest are other cores, or its echo. */
    if (entry->kind == LOG_CORE_REPORT || entry->kind == LOG_CORE_EXCEPTION ||
        entry->kind == LOG_CORE_TRAP || role == ROLE_OUTCOME)
        return alike > 0;
    return group->entries.count >= ENTRY_LIMIT ||
           (role >= ROLE_ERROR && role <= ROLE_CONSEQUENCE && alike >= ENTRIES_OF_A_KIND);
}

static void add_entry(struct log_group *group, const struct log_entry *entry, int64_t time)
{
    const enum log_role role = log_role_of(entry->kind);
    /* pytest prints an exception before the lines that led to it, and again after them. */
    group->ended |= (entry->kind == LOG_RUN_FAILED || entry->kind == LOG_PROCESS_DIED) &&
                    (log_group_is_failure(group) || log_group_has_role(group, ROLE_ERROR));
    group->recovered &= role != ROLE_RESULT;
    if (!group->refusing)
        log_group_add_claims(group, entry);
    if (adds_nothing(group, entry))
        return;

    const struct log_entry *const earlier = log_group_find(group, entry->kind);
    if (earlier && role == ROLE_WARNING) {
        log_entry_free(earlier);
        ARRAY_REMOVE(&group->entries, (size_t)(earlier - group->entries.items), 1);
    }
    if (!log_group_cause(group) && role != ROLE_OUTCOME && role != ROLE_CONSEQUENCE)
        group->time = time;
    ARRAY_PUSH(&group->entries, log_entry_copy(entry));
    group->kinds |= UINT64_C(1) << entry->kind;
}

static bool is_from_sender(const struct log_group *group, const struct log_entry *entry)
{
    for (enum log_field field = FIELD_RANK; field <= FIELD_PID; field++)
        if (figure_known(group->agreed[field]) && figure_known(entry->fields[field]) &&
            group->agreed[field] != entry->fields[field])
            return false;
    return !log_group_has(group, LOG_IGNORED_SETTING);
}

static struct log_group *back_from_last(const log_group_list *groups, size_t back)
{
    return back < groups->count && back < LOOK_BACK ? groups->items[groups->count - 1 - back]
                                                    : NULL;
}

/* An outcome names no error, so it is the outcome of all that are still open. */
static void add_outcome(const log_group_list *groups, const struct log_entry *entry)
{
    struct log_group *group;
    for (size_t back = 0; (group = back_from_last(groups, back)); back++) {
        if (!is_from_sender(group, entry) || log_group_has(group, LOG_WENT_ON) ||
            group->kinds == UINT64_C(1) << LOG_RECONCILE ||
            (entry->kind != LOG_WENT_ON && log_group_has(group, entry->kind)))
            continue;
        const bool failure = log_group_is_failure(group);
        if (failure && entry->kind == LOG_JOB_FAILED)
            continue;
        const bool only_exception = group->kinds == UINT64_C(1) << LOG_RUN_FAILED;
        group->recovered = entry->kind == LOG_WENT_ON && !group->ended && !failure;
        group->ended |= entry->kind != LOG_JOB_FAILED && !only_exception;
        if (!only_exception)
            add_entry(group, entry, group->time);
    }
}

/* Lists it under the failure that it follows from, if there is one. */
static bool add_refusal(const log_group_list *groups, const struct log_entry *entry)
{
    struct log_group *group;
    for (size_t back = 0; (group = back_from_last(groups, back)); back++) {
        if (!is_from_sender(group, entry) || !has_same_logger(group, entry))
            continue;
        const bool ends = is_refused_run(group, entry);
        if (!ends && !is_refusal(group, entry)) {
            group->refusing &=
                log_role_of(entry->kind) != ROLE_CAUSE && entry->kind != LOG_WAIT_FAILED;
            return false;
        }
        struct log_entry refusal = *entry;
        refusal.kind = LOG_DEVICE_REFUSED;
        group->refusing = true;
        add_entry(group, &refusal, group->time);
        group->refusing = !ends && group->ended;
        return true;
    }
    return false;
}

/* Figures with no prefix are the job's own, unless they follow a deadlock that has none either. */
static bool is_stray_detail(const struct log_group *group, const struct log_entry *entry)
{
    if (log_role_of(entry->kind) != ROLE_DETAIL || entry->kind == LOG_HEAD_OF_LINE ||
        entry->kind == LOG_NO_RECLAIM || figure_known(entry->fields[FIELD_LOGGER]))
        return false;
    if (!group || !is_near(group, entry))
        return true;
    /* The others are the runtime's own words, and may have lost their prefix to wrapping. */
    const struct log_entry *const cause = log_group_cause(group);
    if (cause && entry->kind == LOG_REQUEST && figure_known(cause->fields[FIELD_LOGGER]))
        return true;
    return !log_group_blames_orchestrator(group) && !log_group_has_role(group, ROLE_DETAIL);
}

/* Only what follows a cause can belong further back, where senders interleave. */
static bool may_look_further(const struct log_entry *entry)
{
    const enum log_role role = log_role_of(entry->kind);
    return role == ROLE_DETAIL || role == ROLE_RESULT || role == ROLE_SETTING ||
           role == ROLE_CONSEQUENCE || entry->kind == LOG_SCHEDULER_STALL;
}

static bool names_sender(const int64_t *fields)
{
    return figure_known(fields[FIELD_RANK]) || figure_known(fields[FIELD_DEVICE]) ||
           figure_known(fields[FIELD_PID]);
}

/* A parent raises one child's exception, after all its children have logged with no name. */
static bool could_be_of_several(const log_group_list *groups, const struct log_entry *entry,
                                const int64_t *claims)
{
    size_t count = 0;
    struct log_group *group;
    for (size_t back = 0; (group = back_from_last(groups, back)); back++)
        count += !names_sender(group->agreed) && log_group_is_failure(group) &&
                 !log_group_has(group, LOG_RUN_FAILED) && has_same_logger(group, entry) &&
                 is_near(group, entry) && log_claims_agree(group->agreed, claims);
    return count > 1;
}

static bool ends_in_status(const struct log_group *group)
{
    const enum log_kind last = ARRAY_LAST(&group->entries).kind;
    return group->entries.count > 1 && (last == LOG_STATUS || last == LOG_CODE_DETAIL);
}

/*
 * When several ranks have timed out, a status could be of any. The host follows it with the stall
 * line again, which shows whose it was.
 */
static void move_status_to_its_stall(const log_group_list *groups, const struct log_entry *stall)
{
    struct log_group *from = NULL;
    struct log_group *to = NULL;
    struct log_group *group;
    for (size_t back = 0; (group = back_from_last(groups, back)); back++) {
        if (!is_near(group, stall) || !log_group_has(group, LOG_SCHEDULER_STALL) ||
            !is_from_sender(group, stall) || !has_same_logger(group, stall))
            continue;
        const bool holds = log_group_holds(group, stall);
        if (holds && ends_in_status(group))
            return;
        from = !from && ends_in_status(group) ? group : from;
        to = holds && !log_group_has(group, LOG_STATUS) ? group : to;
    }
    if (!from || !to)
        return;
    const size_t count = from->entries.count;
    while (ends_in_status(from))
        from->entries.count--;
    for (size_t i = from->entries.count; i < count; i++) {
        add_entry(to, &from->entries.items[i], to->time);
        log_entry_free(&from->entries.items[i]);
    }
    from->kinds = 0;
    ARRAY_EACH (entry, &from->entries)
        from->kinds |= UINT64_C(1) << entry->kind;
}

/* False if it starts a group of its own. */
static bool add_to_earlier_group(const log_group_list *groups, const struct log_entry *entry,
                                 int64_t time)
{
    int64_t claims[FIELD_COUNT];
    log_entry_claims(entry, claims);
    struct log_group *repeated = NULL;
    struct log_group *group;
    bool is_latest = true;
    const bool needs_name = entry->kind == LOG_RUN_FAILED && names_sender(entry->fields) &&
                            could_be_of_several(groups, entry, claims);
    for (size_t back = 0; (group = back_from_last(groups, back)); back++) {
        if (!has_same_logger(group, entry) || !log_claims_agree(group->agreed, claims) ||
            (needs_name && !names_sender(group->agreed)) ||
            (entry->kind != LOG_IGNORED_SETTING && !is_recent(group, entry)))
            continue;
        const bool repeats = is_repeat(group, entry);
        const bool awaited =
            is_latest || !is_timeout(entry->kind) || log_group_has(group, LOG_STATUS);
        if (!repeats && awaited && has_room_for(group, entry) && !is_stray_detail(group, entry) &&
            (!repeated || is_near(group, entry))) {
            add_entry(group, entry, time);
            return true;
        }
        repeated = repeated || !repeats ? repeated : group;
        if (log_group_has(group, LOG_IGNORED_SETTING))
            continue;
        is_latest = false;
        if (!may_look_further(entry))
            break;
    }
    if (repeated && entry->kind == LOG_RUN_FAILED && !repeated->ended &&
        repeated->entries.count > 1)
        add_entry(repeated, entry, repeated->time);
    return repeated || is_stray_detail(NULL, entry);
}

void log_grouping_add(log_group_list *groups, const struct log_entry *entry, int64_t time)
{
    const struct log_entry current = brought_up_to_date(entry);
    if (log_role_of(current.kind) == ROLE_OUTCOME) {
        add_outcome(groups, &current);
        return;
    }
    if (current.kind == LOG_SCHEDULER_STALL)
        move_status_to_its_stall(groups, &current);
    if (add_refusal(groups, &current) || add_to_earlier_group(groups, &current, time))
        return;

    struct log_group *const group = memory_new(1, sizeof *group);
    group->serial = groups->count ? ARRAY_LAST(groups)->serial + 1 : 1;
    group->time = time;
    memcpy(group->agreed, log_entry_new(current.kind).fields, sizeof group->agreed);
    add_entry(group, &current, time);
    ARRAY_PUSH(groups, group);
}
