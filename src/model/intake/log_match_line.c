#include "model/intake/log_match_line.h"

/* The line that says most about which run failed: the host prints it as the run ends. */
static int64_t line_of(const struct log_group *group)
{
    const struct log_entry *const status = log_group_find(group, LOG_STATUS);
    return (status ? status : &group->entries.items[0])->fields[FIELD_LINE];
}

static bool agrees(int64_t a, int64_t b)
{
    return !figure_known(a) || !figure_known(b) || a == b;
}

static bool has_failure(const struct run *run)
{
    ARRAY_EACH (group, &run->log_groups)
        if (log_group_find(*group, LOG_STATUS))
            return true;
    return false;
}

/* Lower is better, and UNKNOWN is no fit. */
static int64_t distance_to(const struct run *run, const struct log_group *group)
{
    enum {
        FAR = 1 << 30
    };
    const struct run_timing *const timing = &run_timed(run)->timing;
    const int64_t after = timing->line - line_of(group);
    if (timing->outcome == OUTCOME_SUCCEEDED || group->agreed[FIELD_STAGE] == STAGE_SETUP ||
        (has_failure(run) && log_group_find(group, LOG_STATUS)))
        return UNKNOWN;
    if (!figure_known(timing->duration)) /* it was going when the lines were written */
        return after < 0 ? FAR + figure_min(-after, FAR) : UNKNOWN;
    /* An error may be known for a failure only when its exception comes, after the run's spans. */
    const struct log_entry *const exception = log_group_find(group, LOG_RUN_FAILED);
    const bool is_enclosed = exception && exception->fields[FIELD_LINE] > timing->line &&
                             agrees(group->agreed[FIELD_EPOCH], timing->number);
    if (after >= 0)
        return run->awaits_log_group || is_enclosed ? figure_min(after, FAR) : UNKNOWN;
    /* Python reports a failure after the run's last span. */
    const bool is_report = group->entries.items[0].kind == LOG_RUN_FAILED;
    return is_report && agrees(group->agreed[FIELD_EPOCH], timing->number)
               ? INT64_C(3) * FAR + figure_min(-after, FAR)
               : UNKNOWN;
}

struct run *logged_run_of_group(const struct session *session, const struct source *log,
                                const struct log_group *group)
{
    struct run *best = NULL;
    int64_t best_distance = INT64_MAX;
    for (size_t i = 0; log->times_runs && i < session->sources.count; i++) {
        const struct source *const source = session->sources.items[i];
        const struct source_info *const info = &source->info;
        if (info->kind != SOURCE_PROCESS || !agrees(group->agreed[FIELD_DEVICE], info->device) ||
            !agrees(group->agreed[FIELD_PID], figure_or(info->inner_pid, info->pid)) ||
            !agrees(group->agreed[FIELD_RANK], info->rank))
            continue;
        ARRAY_EACH (run, &source->runs) {
            const int64_t distance = (*run)->log == log->key ? distance_to(*run, group) : UNKNOWN;
            if (figure_known(distance) && distance < best_distance) {
                best = *run;
                best_distance = distance;
            }
        }
    }
    return best;
}
