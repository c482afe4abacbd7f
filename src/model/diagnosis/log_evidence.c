#include "model/diagnosis/log_evidence.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "model/event/error_code.h"
#include "model/run/source.h"

enum {
    WHOLE_PATH_LIMIT = 32
};

enum part {
    PART_NONE,
    PART_CAUSE,
    PART_CONSEQUENCE
};

static bool runtime_named_cause(const struct verdict_inputs *inputs)
{
    return inputs->code > 0 || inputs->scheduler_code > 0;
}

static enum part part_of_error(const struct log_entry *entry, const struct verdict_inputs *inputs)
{
    const struct log_errors *const errors = &inputs->errors;
    switch (entry->kind) {
    case LOG_CORE_EXCEPTION:
    case LOG_TENSOR_UNPLACED:
    case LOG_RINGS_UNPLACED:
        return PART_CAUSE;
    case LOG_CORE_REPORT: /* the errorStr line after it says more, in fewer words */
        return inputs->entries[LOG_CORE_EXCEPTION] || inputs->entries[LOG_CORE_TRAP] ? PART_NONE
                                                                                     : PART_CAUSE;
    case LOG_WAIT_FAILED:
        if (runtime_named_cause(inputs) || inputs->entries[LOG_CORE_EXCEPTION])
            return PART_CONSEQUENCE;
        return entry == errors->first_call ? PART_CAUSE : PART_CONSEQUENCE;
    default:
        /* The driver's first line may say why a call failed, where the runtime only has a code. */
        return !errors->first || entry == errors->first || entry == errors->first_call ||
                       (entry == inputs->entries[LOG_ERROR] &&
                        entry->fields[FIELD_LOGGER] == LOGGER_DRIVER)
                   ? PART_CAUSE
                   : PART_CONSEQUENCE;
    }
}

static enum part part_of(const struct log_entry *entry, const struct verdict_inputs *inputs)
{
    switch (entry->kind) {
    case LOG_HEAP_STATE:
    case LOG_GRAPH_REQUEST:
        return inputs->pool.resource == RESOURCE_HEAP ? PART_CAUSE : PART_NONE;
    case LOG_DRIVER_DETAIL:
        return runtime_named_cause(inputs) ? PART_NONE : PART_CAUSE;
    case LOG_EXECUTION_FAILED:
    case LOG_RUN_FAILED:
        if (entry->kind == LOG_EXECUTION_FAILED && inputs->entries[LOG_STATUS])
            return PART_NONE;
        return inputs->errors.first || inputs->entries[LOG_STATUS] ? PART_CONSEQUENCE : PART_CAUSE;
    case LOG_PROCESS_DIED:
        return runtime_named_cause(inputs) || entry != inputs->errors.death ? PART_CONSEQUENCE
                                                                            : PART_CAUSE;
    case LOG_GRAPH_REFUSED:
        return PART_CONSEQUENCE;
    case LOG_JOB_FAILED:
        return inputs->errors.failed ? PART_CONSEQUENCE : PART_NONE;
    default:
        break;
    }
    switch (log_role_of(entry->kind)) {
    case ROLE_ERROR:
        return part_of_error(entry, inputs);
    case ROLE_CONSEQUENCE:
        return PART_CONSEQUENCE;
    case ROLE_OUTCOME:
    case ROLE_COUNTS:
    case ROLE_SETTING:
        return PART_NONE; /* the ledger and the advice speak for these */
    default:
        return PART_CAUSE;
    }
}

static bool is_listed(const string_list *list, const char *text)
{
    ARRAY_EACH (sentence, list)
        if (text_ends_with(*sentence, text))
            return true;
    return false;
}

static void quote(string_list *evidence, const char *lead, const struct log_group *group,
                  const struct log_entry *entry)
{
    const char *name = group->log ? group->log->info.name : "log";
    name = strlen(name) > WHOLE_PATH_LIMIT ? basename(name) : name;
    if (figure_known(entry->fields[FIELD_LINE]))
        string_list_add(evidence, "%s%s:%" PRId64 ": %s", lead, name, entry->fields[FIELD_LINE],
                        entry->text);
    else
        string_list_add(evidence, "%s%s: %s", lead, name, entry->text);
}

static void quote_part(string_list *evidence, const struct verdict_inputs *inputs, enum part part)
{
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(inputs->snapshot, &at));) {
        const struct log_group *const group = inputs->snapshot->run->log_groups.items[at.group];
        const bool got_over =
            log_role_of(entry->kind) == ROLE_ERROR && !log_errors_include(inputs->snapshot, group);
        if ((got_over ? PART_CAUSE : part_of(entry, inputs)) == part &&
            !is_listed(evidence, entry->text))
            quote(evidence,
                  got_over                   ? "an error with no sign that a run failed, "
                  : part == PART_CONSEQUENCE ? "consequence, "
                                             : "",
                  group, entry);
    }
}

static void explain(string_list *evidence, const char *whose, int64_t shown, struct code_info info)
{
    if (info.meaning && info.name)
        string_list_add(evidence, "%s code %" PRId64 " is %s: %s", whose, shown, info.name,
                        info.meaning);
    else if (info.meaning)
        string_list_add(evidence, "%s code %" PRId64 " means %s%s", whose, shown,
                        shown > 0 ? "that " : "", info.meaning);
}

static void explain_codes(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const int64_t code = verdict->code;
    if (code < 0)
        explain(&verdict->evidence, "the host's", code, host_code_info(-code));
    else if (!inputs->entries[LOG_CODE_DETAIL])
        explain(&verdict->evidence, "the runtime's", code, runtime_code_info(code));
    if (runtime_named_cause(inputs) &&
        driver_code_info(verdict->driver_code).role == CODE_HIDES_CAUSE)
        string_list_add(&verdict->evidence,
                        "the driver's code %" PRId64 " is only how this failure reached the host",
                        verdict->driver_code);
    else
        explain(&verdict->evidence, "the driver's", verdict->driver_code,
                driver_code_info(verdict->driver_code));
}

static void add_match_doubt(string_list *evidence, const struct run *run)
{
    if (!run->log_only || run->log_groups.count == 0)
        return;
    const struct log_group *const group = run->log_groups.items[0];
    if (group->contested)
        string_list_add(evidence,
                        "can't tell which run this failure belongs to: another failure in "
                        "the log fits the same records");
    else if (group->fits > 1)
        string_list_add(evidence, "can't tell which run this failure belongs to: it fits %zu runs",
                        group->fits);
    else if (group->fits == 1)
        string_list_add(evidence, "the log has this failure more than once, and the records are of "
                                  "one of those runs");
    else if (group->had_candidates && !log_group_is_before_launch(group))
        string_list_add(evidence,
                        "can't tell which run this failure belongs to: it fits none that "
                        "was read. A failed run may leave an earlier run's file in place");
}

void log_evidence_list(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    quote_part(&verdict->evidence, inputs, PART_CAUSE);
    explain_codes(verdict, inputs);
    if (inputs->errors.unconfirmed)
        string_list_add(&verdict->evidence, "the log ends without showing how the run ended");
    add_match_doubt(&verdict->evidence, inputs->snapshot->run);
}

void log_evidence_list_consequences(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    quote_part(&verdict->evidence, inputs, PART_CONSEQUENCE);
}
