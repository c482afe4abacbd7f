#include "model/intake/log_match.h"

#include "model/intake/log_match_line.h"
#include "model/intake/log_match_score.h"

enum {
    GROUP_LIMIT = 1024
};

/* A log group, and the runs that fit it best. */
struct claim {
    struct log_group *group;
    struct source *log;
    ARRAY(struct run *) best;
};

struct placing {
    struct session *session;
    ARRAY(struct run *) runs; /* those with records or counters: not the logs' own */
    ARRAY(struct claim) claims;
};

static bool is_setting(const struct log_group *group)
{
    return log_group_find(group, LOG_IGNORED_SETTING) != NULL;
}

static void drop_group(struct session *session, struct source *log, size_t index)
{
    struct log_group *const group = log->log_groups.items[index];
    struct run *const run = group->run;
    for (size_t i = 0; run && i < run->log_groups.count; i++)
        if (run->log_groups.items[i] == group)
            ARRAY_REMOVE(&run->log_groups, i, 1);
    ARRAY_REMOVE(&log->log_groups, index, 1);
    log_group_free(group);
    session->logs_unmatched = true;
}

/* A full log gives up what is harmless, then its middle: the first errors explain the rest. */
static size_t least_missed(const struct source *log)
{
    for (size_t i = 0; i + 1 < log->log_groups.count; i++)
        if (log_group_is_harmless(log->log_groups.items[i]))
            return i;
    size_t index = GROUP_LIMIT / 2;
    while (index + 1 < log->log_groups.count && is_setting(log->log_groups.items[index]))
        index++; /* many runs may point to a setting */
    return index;
}

void log_match_add_entry(struct session *session, struct source *log,
                         const struct feed_event *event)
{
    log_groups_add_entry(&log->log_groups, event->entry, event->time);
    if (log->log_groups.count > GROUP_LIMIT)
        drop_group(session, log, least_missed(log));
    session->has_logs = session->logs_unmatched = true;
}

void log_match_forget(struct session *session, const struct run *run)
{
    for (size_t i = 0; run->log_groups.count > 0 && i < session->sources.count; i++) {
        struct source *const log = session->sources.items[i];
        for (size_t at = log->log_groups.count; at-- > 0;)
            if (log->log_groups.items[at]->run == run)
                drop_group(session, log, at);
    }
}

static void place(struct log_group *group, struct run *run)
{
    group->run = run;
    ARRAY_PUSH(&run->log_groups, group);

    /* The earliest error first, where both have a time stamp. */
    struct log_group **const items = run->log_groups.items;
    const int64_t logged_at = group->agreed[FIELD_LOGGED_AT];
    for (size_t at = run->log_groups.count - 1;
         at > 0 && figure_known(logged_at) && items[at - 1]->agreed[FIELD_LOGGED_AT] > logged_at;
         at--) {
        items[at] = items[at - 1];
        items[at - 1] = group;
    }
}

static bool lies_beside_a_run(const struct placing *placing, const struct source *log)
{
    ARRAY_EACH (run, &placing->runs)
        if (log_is_beside_run(log, *run))
            return true;
    return false;
}

static void add_claim(struct placing *placing, struct source *log, struct log_group *group,
                      bool only_beside)
{
    struct claim claim = {group, log, {0}};
    int best_score = 1;
    ARRAY_EACH (run, &placing->runs) {
        const int score =
            only_beside && !log_is_beside_run(log, *run) ? 0 : log_match_score(group, log, *run);
        if (score > best_score)
            claim.best.count = 0;
        if (score >= best_score) {
            best_score = score;
            ARRAY_PUSH(&claim.best, *run);
        }
    }
    group->log = log;
    group->run = NULL;
    group->fits = claim.best.count;
    group->contested = false;
    group->had_candidates = placing->runs.count > 0;
    ARRAY_PUSH(&placing->claims, claim);
}

static void gather(struct placing *placing)
{
    ARRAY_EACH (source, &placing->session->sources) {
        ARRAY_EACH (run, &(*source)->runs) {
            (*run)->log_groups.count = 0;
            if (!(*run)->log_only)
                ARRAY_PUSH(&placing->runs, *run);
        }
    }
    ARRAY_EACH (log, &placing->session->sources) {
        const bool only_beside = (*log)->log_groups.count > 0 && lies_beside_a_run(placing, *log);
        ARRAY_EACH (group, &(*log)->log_groups)
            if (!is_setting(*group))
                add_claim(placing, *log, *group, only_beside);
    }
}

/* One log tells of one run's failure once, so a second telling is of another run. */
static bool can_join(const struct claim *claim, const struct run *run)
{
    const struct log_group *const group = claim->group;
    ARRAY_EACH (placed, &run->log_groups) {
        if (!log_groups_agree(*placed, group))
            return false;
        const bool told_twice =
            (log_group_cause(*placed) && log_groups_have_same_cause(*placed, group)) ||
            (log_group_find(*placed, LOG_STATUS) && log_group_find(group, LOG_STATUS));
        ARRAY_EACH (sibling, &claim->log->log_groups)
            if (told_twice && *sibling == *placed)
                return false;
    }
    return true;
}

static bool wants_same_runs(const struct claim *a, const struct claim *b)
{
    return a->best.count == b->best.count && a->best.items[0] == b->best.items[0] &&
           log_group_is_failure(b->group);
}

/* Several runs fit. That does no harm if the log has the same failure once for each of them. */
static bool can_be_placed(const struct placing *placing, const struct claim *claim)
{
    struct log_group *const group = claim->group;
    const bool in_order = figure_known(group->time) &&
                          claim->best.items[0]->source == ARRAY_LAST(&claim->best)->source;
    if (in_order || !log_group_is_failure(group))
        return in_order || claim->best.count == 1;

    size_t alike = 0;
    ARRAY_EACH (other, &placing->claims) {
        if (!wants_same_runs(claim, other))
            continue;
        const bool same = log_groups_have_same_cause(group, other->group);
        alike += same;
        group->contested |= !same && !log_groups_agree(group, other->group);
    }
    return !group->contested && alike >= claim->best.count;
}

/* Its place among the log's timing lines says which run it is about. */
static void place_by_line(const struct placing *placing, const struct claim *claim)
{
    struct run *const run = log_group_is_harmless(claim->group)
                                ? NULL
                                : logged_run_of_group(placing->session, claim->log, claim->group);
    const bool may_have_a_file = run && run->source->only_logged && claim->best.count > 0;
    if (run && !may_have_a_file && can_join(claim, run))
        place(claim->group, run);
}

static void place_on_a_run(const struct placing *placing, const struct claim *claim)
{
    if (claim->group->run || claim->best.count == 0 || !can_be_placed(placing, claim))
        return;
    /* What is no failure was said as the latest of the runs went on or ended. */
    const bool failure = log_group_is_failure(claim->group);
    for (size_t i = 0; i < claim->best.count && !claim->group->run; i++) {
        struct run *const run = claim->best.items[failure ? i : claim->best.count - 1 - i];
        if (can_join(claim, run))
            place(claim->group, run);
    }
}

static struct run *own_run(struct session *session, struct source *log, uint64_t key, int64_t time)
{
    struct run *run = source_find_run(log, key);
    if (!run) {
        const struct run_info info = {log->info.name, UNKNOWN, UNKNOWN};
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

/* The host's log may have the codes and the device's the cause. NULL unless just one fits. */
static struct run *find_other_half(const struct placing *placing, const struct claim *claim)
{
    struct run *half = NULL;
    for (const struct claim *other = placing->claims.items; other < claim; other++) {
        struct run *const run = other->group->run;
        const bool both_codes =
            other->group->agreed[FIELD_CODE] > 0 && claim->group->agreed[FIELD_SCHEDULER_CODE] > 0;
        if (!run || !run->log_only || run == half || !(other->log != claim->log || both_codes) ||
            !log_group_is_failure(other->group) || !can_join(claim, run))
            continue;
        const bool complements =
            !log_group_cause(other->group) || !log_group_cause(claim->group) ||
            !log_group_find(other->group, LOG_STATUS) != !log_group_find(claim->group, LOG_STATUS);
        if (complements && half)
            return NULL;
        half = complements ? run : half;
    }
    return half;
}

static void place_on_its_own(struct placing *placing, const struct claim *claim)
{
    struct log_group *const group = claim->group;
    const bool only_waited = !log_group_is_failure(group) && !log_group_find(group, LOG_RECONCILE);
    if (group->run || log_group_is_harmless(group) || (only_waited && placing->runs.count > 0))
        return;
    struct run *const half = log_group_is_failure(group) ? find_other_half(placing, claim) : NULL;
    place(group, half ? half : own_run(placing->session, claim->log, group->serial, group->time));
}

/* A log that was read alone and shows nothing still deserves an answer: the run with key 0. */
static void tidy_own_runs(const struct placing *placing, struct source *log)
{
    bool nothing_to_show = log->info.kind == SOURCE_LOG && log->gone && placing->runs.count == 0 &&
                           !figure_known(log->last_seen) && !log->times_runs;
    ARRAY_EACH (claim, &placing->claims)
        nothing_to_show = nothing_to_show && !claim->group->run;
    if (nothing_to_show)
        own_run(placing->session, log, 0, UNKNOWN);

    for (size_t i = log->info.kind == SOURCE_LOG ? log->runs.count : 0; i-- > 0;) {
        struct run *const run = log->runs.items[i];
        if (run->log_only && run->log_groups.count == 0 && !nothing_to_show)
            session_remove_run(placing->session, log, i);
    }
}

/* A setting is ignored for the life of the process, so it is about all of its runs. */
static void spread_settings(const struct placing *placing, const struct source *log)
{
    ARRAY_EACH (group, &log->log_groups) {
        if (!is_setting(*group))
            continue;
        const bool only_beside = lies_beside_a_run(placing, log);
        ARRAY_EACH (run, &placing->runs)
            if (log_sender_matches(*group, *run) && (!only_beside || log_is_beside_run(log, *run)))
                ARRAY_PUSH(&(*run)->log_groups, *group);
        ARRAY_EACH (run, &log->runs)
            ARRAY_PUSH(&(*run)->log_groups, *group);
    }
}

void log_match_all(struct session *session)
{
    struct placing placing = {.session = session};
    gather(&placing);
    ARRAY_EACH (claim, &placing.claims)
        place_by_line(&placing, claim);
    ARRAY_EACH (claim, &placing.claims)
        place_on_a_run(&placing, claim);
    ARRAY_EACH (claim, &placing.claims)
        place_on_its_own(&placing, claim);
    ARRAY_EACH (source, &session->sources) {
        tidy_own_runs(&placing, *source);
        spread_settings(&placing, *source);
    }
    ARRAY_EACH (claim, &placing.claims) {
        struct run *const run = claim->group->run;
        if (run && run->ended && log_group_is_failure(claim->group))
            run->failed = true;
        ARRAY_FREE(&claim->best);
    }
    ARRAY_FREE(&placing.claims);
    ARRAY_FREE(&placing.runs);
}
