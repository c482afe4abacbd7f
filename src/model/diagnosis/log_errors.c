#include "model/diagnosis/log_errors.h"

#include "model/event/error_code.h"
#include "model/run/log_group.h"

static bool is_failed_call(enum log_kind kind)
{
    return kind == LOG_DRIVER_ERROR || kind == LOG_WAIT_FAILED || kind == LOG_COMM_ERROR ||
           kind == LOG_OUT_OF_MEMORY;
}

/* The driver's log has errors in healthy runs too, and one with no file may be the job's own. */
static bool is_doubtful(const struct log_entry *entry)
{
    const int64_t logger = entry->fields[FIELD_LOGGER];
    return entry->kind == LOG_ERROR && logger != LOGGER_RUNTIME && logger != LOGGER_DEVICE;
}

static void take_error(struct log_errors *errors, const struct log_entry *entry)
{
    if (!errors->first || (is_doubtful(errors->first) && !is_doubtful(entry)))
        errors->first = entry;
    if (!errors->first_call && is_failed_call(entry->kind))
        errors->first_call = entry;
}

static void take_entry(struct log_errors *errors, const struct log_entry *entry)
{
    const int64_t *const fields = entry->fields;
    const enum log_role role = log_role_of(entry->kind);
    const bool is_result = entry->kind == LOG_RUN_FAILED || entry->kind == LOG_EXECUTION_FAILED;
    if (role == ROLE_ERROR)
        take_error(errors, entry);
    if (entry->kind == LOG_RUN_FAILED && !errors->exception)
        errors->exception = entry;
    if (entry->kind == LOG_PROCESS_DIED && (!errors->first || is_doubtful(errors->first)))
        errors->death = entry;
    if (is_result && fields[FIELD_CODE] > 0 && !result_is_latched_code(fields[FIELD_CODE]))
        errors->host_code = figure_max(errors->host_code, fields[FIELD_CODE]);
    if (role == ROLE_ERROR && errors->driver_code == 0)
        errors->driver_code = figure_or(fields[FIELD_DRIVER_CODE], 0);
    errors->stage = figure_or(errors->stage, fields[FIELD_STAGE]);
    errors->has_device_log |= fields[FIELD_LOGGER] == LOGGER_DEVICE;
}

bool log_errors_include(const struct snapshot *snapshot, const struct log_group *group)
{
    const struct run *const run = snapshot->run;
    if (group->recovered || (run->ended && run->end.code == 0))
        return false;
    bool failed = run->ended && (run->end.code > 0 || run->end.ending == ENDING_DIED);
    ARRAY_EACH (other, &run->log_groups)
        failed |= log_group_is_failure(*other) ||
                  (run->log_only && snapshot->ended && log_group_is_suspect(*other));
    return failed;
}

struct log_errors log_errors_of(const struct snapshot *snapshot)
{
    struct log_errors errors = {.stage = UNKNOWN};
    int64_t later_code = 0; /* of the driver, in a result or a consequence */
    bool included = false;
    const struct log_group *group = NULL;
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(snapshot, &at));) {
        if (group != snapshot->run->log_groups.items[at.group]) {
            group = snapshot->run->log_groups.items[at.group];
            included = log_errors_include(snapshot, group);
            errors.failed |= included && log_group_is_failure(group);
            errors.unconfirmed |= included && log_group_is_suspect(group);
        }
        if (!included)
            continue;
        take_entry(&errors, entry);
        const bool only_tidying = entry->kind == LOG_CLEANUP && (errors.first || errors.exception);
        if (later_code == 0 && !only_tidying)
            later_code = figure_or(entry->fields[FIELD_DRIVER_CODE], 0);
    }
    errors.driver_code = errors.driver_code ? errors.driver_code : later_code;
    errors.unconfirmed &= !errors.failed;
    return errors;
}
