#include "model/intake/log_match.h"

#include <string.h>

#include "model/intake/log_grouping.h"
#include "model/intake/log_limit.h"
#include "model/intake/log_match_line.h"
#include "model/intake/log_match_score.h"
#include "model/intake/log_parts.h"
#include "model/summary/job_series.h"

/* A log group, and the runs that fit it best. */
struct claim {
    struct log_group *group;
    struct source *log;
    run_list best;
    bool has_rival; /* the run can't be told: another failure fits it, or it fits other runs too */
};

struct matching {
    struct session *session;
    run_list runs;    /* those with records or counters: not the logs' own */
    run_list by_path; /* those of them that have a file, sorted by its path */
    run_list failed;  /* all that have been given a failure */
    ARRAY(struct claim) claims;
    bool any_matched;
};

/* A stretch of a run_list. */
struct run_span {
    struct run *const *items;
    size_t count;
};

static bool is_setting(const struct log_group *group)
{
    return log_group_has(group, LOG_IGNORED_SETTING);
}

void log_match_add_entry(struct session *session, struct source *log,
                         const struct feed_event *event)
{
    log_grouping_add(&log->log_groups, event->entry, event->time);
    log_limit_enforce(session, log);
    session->has_logs = session->logs_unmatched = true;
}

void log_match_forget(struct session *session, const struct run *run)
{
    for (size_t i = run->log_groups.count; i-- > 0;) {
        struct log_group *const group = run->log_groups.items[i];
        if (group->run != run)
            continue; /* a setting */
        log_group_list *const groups = &session_find_source(session, group->log->key)->log_groups;
        for (size_t at = 0; at < groups->count; at++)
            if (groups->items[at] == group)
                ARRAY_REMOVE(groups, at, 1);
        log_limit_free_group(session, group);
    }
}

static void attach(struct matching *matching, struct log_group *group, struct run *run)
{
    bool had_failure = false;
    ARRAY_EACH (held, &run->log_groups)
        had_failure |= log_group_is_failure(*held);
    if (!had_failure && log_group_is_failure(group))
        ARRAY_PUSH(&matching->failed, run);
    log_parts_attach(group, run);
    matching->any_matched = true;
}

static int compare_paths(const void *left, const void *right)
{
    const struct run *const a = *(struct run *const *)left;
    const struct run *const b = *(struct run *const *)right;
    const int order = strcmp(a->info.path, b->info.path);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* A log that lies beside a scope_stats/, or in one dispatch's folder, is about that folder only. */
static struct run_span candidates_of(const struct matching *matching, const struct source *log)
{
    const char *const name = log->info.name;
    char *const folder = memory_format("%.*sscope_stats/", (int)(basename(name) - name), name);
    const run_list *const sorted = &matching->by_path;
    size_t first = 0;
    for (size_t end = sorted->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (strcmp(sorted->items[middle]->info.path, folder) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    free(folder);
    size_t count = 0;
    while (first + count < sorted->count && log_is_beside_run(log, sorted->items[first + count]))
        count++;
    if (count > 0)
        return (struct run_span){sorted->items + first, count};
    return (struct run_span){matching->runs.items,
                             log_is_of_one_dispatch(log) ? 0 : matching->runs.count};
}

static void add_claim(struct matching *matching, struct source *log, struct log_group *group,
                      struct run_span candidates)
{
    struct claim claim = {.group = group, .log = log};
    int best_score = 1;
    ARRAY_EACH (run, &candidates) {
        const int score = log_match_score(group, log, *run);
        if (score > best_score)
            claim.best.count = 0;
        if (score >= best_score) {
            best_score = score;
            ARRAY_PUSH(&claim.best, *run);
        }
    }
    group->run = NULL;
    group->fits = claim.best.count;
    group->contested = false;
    group->had_candidates = candidates.count > 0;
    ARRAY_PUSH(&matching->claims, claim);
}

/* A parent names a dead child by its pid alone, and the child had said which device it drives. */
static void name_dead_process(const struct session *session, struct log_group *group)
{
    int64_t *const agreed = group->agreed;
    if (!log_group_has(group, LOG_PROCESS_DIED) || !figure_known(agreed[FIELD_PID]))
        return;
    ARRAY_EACH (source, &session->sources) {
        const struct source_info *const info = &(*source)->info;
        if (info->kind == SOURCE_PROCESS && info->pid == agreed[FIELD_PID]) {
            agreed[FIELD_DEVICE] = figure_or(agreed[FIELD_DEVICE], info->device);
            agreed[FIELD_RANK] = figure_or(agreed[FIELD_RANK], info->rank);
        }
    }
}

static void gather(struct matching *matching)
{
    ARRAY_EACH (source, &matching->session->sources) {
        ARRAY_EACH (run, &(*source)->runs) {
            (*run)->log_groups.count = 0;
            if (!(*run)->log_only)
                ARRAY_PUSH(&matching->runs, *run);
            if (!(*run)->log_only && (*run)->info.path)
                ARRAY_PUSH(&matching->by_path, *run);
        }
    }
    if (matching->by_path.count > 0)
        qsort((void *)matching->by_path.items, matching->by_path.count, sizeof(struct run *),
              compare_paths);
    ARRAY_EACH (log, &matching->session->sources) {
        if ((*log)->log_groups.count == 0)
            continue;
        const struct run_span candidates = candidates_of(matching, *log);
        ARRAY_EACH (group, &(*log)->log_groups) {
            (*group)->log = *log;
            name_dead_process(matching->session, *group);
            if (!is_setting(*group))
                add_claim(matching, *log, *group, candidates);
        }
    }
}

static int compare_wanted_runs(const void *left, const void *right)
{
    const run_list *const a = &(*(struct claim *const *)left)->best;
    const run_list *const b = &(*(struct claim *const *)right)->best;
    if (a->items[0] != b->items[0])
        return a->items[0]->order < b->items[0]->order ? -1 : 1;
    return (a->count > b->count) - (a->count < b->count);
}

/* Several runs fit. That does no harm if the log has the same failure once for each of them. */
static void compare_rivals(struct claim *claim, struct claim *const *rivals, size_t count)
{
    struct log_group *const group = claim->group;
    size_t alike = 0;
    for (size_t i = 0; i < count; i++) {
        const bool same = log_groups_have_same_cause(group, rivals[i]->group);
        alike += same;
        group->contested |= !same && !log_groups_agree(group, rivals[i]->group);
    }
    claim->has_rival = group->contested || alike < claim->best.count;
}

/* Lines that were seen as they came go to one source's runs in order. */
static bool is_in_order(const struct claim *claim)
{
    return figure_known(claim->group->time) &&
           claim->best.items[0]->source == ARRAY_LAST(&claim->best)->source;
}

static void find_rivals(struct matching *matching)
{
    ARRAY(struct claim *) failures = {0};
    ARRAY_EACH (claim, &matching->claims) {
        claim->has_rival = claim->best.count > 1 && !is_in_order(claim);
        if (claim->best.count > 0 && log_group_is_failure(claim->group))
            ARRAY_PUSH(&failures, claim);
    }
    struct claim **const items = failures.items;
    if (items)
        qsort((void *)items, failures.count, sizeof(struct claim *), compare_wanted_runs);
    for (size_t first = 0, end = 0; first < failures.count; first = end) {
        while (end < failures.count &&
               compare_wanted_runs((void *)&items[first], (void *)&items[end]) == 0)
            end++;
        for (size_t i = first; i < end; i++)
            if (!is_in_order(items[i]))
                compare_rivals(items[i], items + first, end - first);
    }
    ARRAY_FREE(&failures);
}

/* A finished file fits any timeout, but not if its folder says that it is of another dispatch. */
static bool has_file_for(const struct claim *claim, const struct run *logged)
{
    ARRAY_EACH (file, &claim->best)
        if (figure_or(dispatch_in_path((*file)->info.path), logged->number) == logged->number)
            return true;
    return false;
}

/* Its place among the log's timing lines says which run it is about. */
static void match_by_line(struct matching *matching, const struct claim *claim)
{
    struct run *const run = log_group_is_harmless(claim->group)
                                ? NULL
                                : logged_run_of_group(matching->session, claim->log, claim->group);
    const bool may_have_a_file = run && run->source->only_logged && has_file_for(claim, run);
    if (run && !may_have_a_file && log_parts_can_join(claim->group, run))
        attach(matching, claim->group, run);
}

static void match_by_records(struct matching *matching, const struct claim *claim)
{
    /* What is no failure was said as the latest of the runs went on or ended. */
    const bool failure = log_group_is_failure(claim->group);
    for (size_t i = 0; !claim->has_rival && i < claim->best.count && !claim->group->run; i++) {
        struct run *const run = claim->best.items[failure ? i : claim->best.count - 1 - i];
        if (log_parts_can_join(claim->group, run))
            attach(matching, claim->group, run);
    }
}

static struct run *own_run(struct session *session, struct source *log, uint64_t key, int64_t time)
{
    struct run *run = source_find_run(log, key);
    if (!run) {
        const struct run_info info = {.path = log->info.name, .epoch = UNKNOWN, .started = UNKNOWN};
        const struct feed_event began = {EVENT_RUN_BEGAN, .run = key, .time = time,
                                         .run_info = &info};
        const struct feed_event ended = {EVENT_RUN_ENDED, .time = time,
                                         .run_end = &(struct run_end){ENDING_SEEN, UNKNOWN}};
        run = session_add_run(session, log, &began);
        run->log_only = true;
        session->bytes -= run_bytes(run);
        run_take(run, &ended, &(struct error){""});
        session->bytes += run_bytes(run);
    }
    return run;
}

/* Of what is no failure: a loss always does, and the rest only as the last word of a log. */
static bool deserves_a_run(const struct matching *matching, const struct claim *claim)
{
    const struct log_group *const group = claim->group;
    if (log_group_is_failure(group) || log_group_has(group, LOG_RECONCILE))
        return true;
    if (log_group_is_suspect(group))
        return claim->log->gone && claim->best.count == 0;
    return matching->runs.count == 0 && log_group_has_role(group, ROLE_WARNING);
}

static void match_to_other_parts(struct matching *matching, const struct claim *claim)
{
    struct log_group *const group = claim->group;
    if (group->run || group->is_copy || log_group_is_harmless(group))
        return;
    const bool only_counts = !log_group_is_failure(group) && log_group_has(group, LOG_RECONCILE);
    const bool stands_alone =
        only_counts || (log_is_of_one_dispatch(claim->log) && log_group_is_failure(group) &&
                        claim->log->log_groups.count == 1);
    struct run *run = stands_alone ? NULL : log_parts_find_run(group, &matching->failed);
    if (!run && deserves_a_run(matching, claim))
        run = own_run(matching->session, claim->log, group->serial, group->time);
    if (run)
        attach(matching, group, run);
}

static void match_the_rest(struct matching *matching)
{
    log_group_list groups = {0};
    ARRAY_EACH (claim, &matching->claims)
        ARRAY_PUSH(&groups, claim->group);
    log_parts_mark_copies(&groups);
    ARRAY_FREE(&groups);
    ARRAY_EACH (claim, &matching->claims)
        if (log_group_is_failure(claim->group))
            match_to_other_parts(matching, claim);
    ARRAY_EACH (claim, &matching->claims)
        if (!log_group_is_failure(claim->group))
            match_to_other_parts(matching, claim);
}

/* Logs that were read alone and show no failure still deserve an answer: the run with key 0. */
static void tidy_own_runs(const struct matching *matching, struct source *log)
{
    const bool nothing_to_show = log->gone && matching->runs.count == 0 && !matching->any_matched &&
                                 !figure_known(log->last_seen) && !log->times_runs;
    if (nothing_to_show) {
        struct run *const run = own_run(matching->session, log, 0, UNKNOWN);
        ARRAY_EACH (group, &log->log_groups)
            if (run->log_groups.count == 0 && log_group_has_role(*group, ROLE_ERROR) &&
                figure_known((*group)->agreed[FIELD_LOGGER]))
                log_parts_attach(*group, run);
    }
    for (size_t i = log->runs.count; i-- > 0;) {
        const struct run *const run = log->runs.items[i];
        if (run->log_only && run->log_groups.count == 0 && !(nothing_to_show && run->key == 0))
            session_remove_run(matching->session, log, i);
    }
}

/* A log whose failures are all on one device is listed as that device's. */
static void name_device(struct source *log)
{
    bool is_first = true;
    ARRAY_EACH (run, &log->runs) {
        int64_t device = UNKNOWN;
        ARRAY_EACH (group, &(*run)->log_groups)
            device = figure_or(device, (*group)->agreed[FIELD_DEVICE]);
        if ((*run)->log_groups.count > 0)
            log->info.device = is_first || device == log->info.device ? device : UNKNOWN;
        is_first = false;
    }
}

/* A setting is ignored for the life of the process, so it is about all of its runs. */
static void spread_settings(const struct matching *matching, const struct source *log)
{
    ARRAY_EACH (group, &log->log_groups) {
        if (!is_setting(*group))
            continue;
        const struct run_span candidates = candidates_of(matching, log);
        ARRAY_EACH (run, &candidates)
            if (log_sender_matches(*group, *run))
                ARRAY_PUSH(&(*run)->log_groups, *group);
        ARRAY_EACH (run, &log->runs)
            ARRAY_PUSH(&(*run)->log_groups, *group);
    }
}

void log_match_all(struct session *session)
{
    struct matching matching = {.session = session};
    gather(&matching);
    find_rivals(&matching);
    ARRAY_EACH (claim, &matching.claims)
        match_by_line(&matching, claim);
    ARRAY_EACH (claim, &matching.claims)
        match_by_records(&matching, claim);
    match_the_rest(&matching);
    ARRAY_EACH (source, &session->sources) {
        if ((*source)->info.kind != SOURCE_LOG)
            continue;
        tidy_own_runs(&matching, *source);
        name_device(*source);
        spread_settings(&matching, *source);
    }
    ARRAY_EACH (claim, &matching.claims) {
        struct run *const run = claim->group->run;
        if (run && run->ended && log_group_is_failure(claim->group))
            run->failed = true;
        ARRAY_FREE(&claim->best);
    }
    ARRAY_FREE(&matching.claims);
    ARRAY_FREE(&matching.failed);
    ARRAY_FREE(&matching.by_path);
    ARRAY_FREE(&matching.runs);
}
