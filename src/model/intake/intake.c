#include "model/intake/intake.h"

#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/eviction.h"
#include "model/intake/log_match.h"
#include "model/intake/logged_runs.h"
#include "model/intake/source_limit.h"
#include "model/intake/timed_files.h"
#include "model/intake/timed_runs.h"
#include "model/run/run_usage.h"
#include "model/summary/run_summary.h"

enum {
    WARNINGS_KEPT = 100
};

/* A run's timing lines are read by this long after its end, if they are to come at all. */
#define LOG_DELAY (2 * SECOND)

static bool see_source(struct session *session, const struct feed_event *event, struct error *error)
{
    struct source *source = session_find_source(session, event->source);
    const bool is_log = event->source_info->kind == SOURCE_LOG;
    if (!source)
        source = logged_runs_find_source(session, event->source_info);
    if (!source &&
        !(source = session_add_source(session, event->source, event->source_info, error)))
        return false;
    session_rekey_source(session, source, event->source);
    source->only_logged = false;
    source_set_info(source, event->source_info);
    source->gone = false;
    source->last_seen = figure_max(source->last_seen, event->time);
    session->has_logs |= is_log;
    return true;
}

static void note_usage(struct source *source, const struct run *run)
{
    if (run->records == 0)
        return;
    if (!source->usage)
        source->usage = usage_new();
    usage_add_ended_run(source->usage, run);
}

static bool pass_to_run(struct session *session, struct source *source, struct run *run,
                        const struct feed_event *event, struct error *error)
{
    session->bytes -= run_bytes(run);
    const bool taken = run_take(run, event, error);
    session->bytes += run_bytes(run);
    timed_runs_follow(session, source, run, event);
    if (event->kind == EVENT_RUN_ENDED) {
        timed_runs_judge(source, run);
        run->end_percent = run_fullest_pool(run).percent;
        note_usage(source, run);
    }
    return taken;
}

static void pass_to_open_runs(struct session *session, struct source *source,
                              const struct feed_event *event, struct error *error)
{
    /* The runtime has two runs under way at most, and a tick must not cost a walk over all. */
    enum {
        OPEN_RUNS_LIMIT = 16
    };
    for (size_t back = 0; back < source->runs.count && back < OPEN_RUNS_LIMIT; back++) {
        struct run *const run = source->runs.items[source->runs.count - 1 - back];
        if (!run->ended)
            pass_to_run(session, source, run, event, error);
    }
}

/* `logged` is the same run as it was known before, or NULL. The new one takes its place. */
static void begin_run(struct session *session, struct source *source, const struct run *logged,
                      const struct feed_event *event)
{
    const uint64_t log = logged ? logged->log : 0;
    const bool awaits_log_group = logged && logged->awaits_log_group;
    if (logged) {
        ARRAY_EACH (group, &logged->log_groups)
            (*group)->run = NULL;
        session_remove_run(session, source, source_index_of(logged));
    }
    struct run *const run = session_add_run(session, source, event);
    run->log = log;
    run->awaits_log_group = awaits_log_group;
    timed_runs_follow(session, source, run, event);
    timed_runs_fold(session, source);
}

static bool take_run_event(struct session *session, struct source *source,
                           const struct feed_event *event, struct error *error)
{
    struct run *const run = source_find_run(source, event->run);
    const bool begins = event->kind == EVENT_RUN_BEGAN &&
                        (!run || run->log_only || (event->starts_over && !run->ended));
    if (begins && !eviction_admit_run(session, error))
        return false;
    if (begins)
        begin_run(session, source, source_find_run(source, event->run), event);
    else if (run && !run->log_only && !pass_to_run(session, source, run, event, error))
        return false;
    if (event->kind == EVENT_RUN_ENDED && source->info.kind == SOURCE_FILE) {
        session->latest_file = source->key;
        timed_files_pair_latest(session);
    }

    if (begins || session->settings.retention == RETAIN_HISTORY) {
        if (begins && session->settings.retention == RETAIN_RECENT)
            session_match_logs(session); /* match log entries to runs before old runs are evicted */
        eviction_enforce(session);
    }
    session->logs_unmatched |= begins || event->kind == EVENT_RUN_ENDED;
    return true;
}

static void add_warning(struct session *session, const char *warning)
{
    if (session->warnings.count == WARNINGS_KEPT) {
        free(session->warnings.items[0]);
        ARRAY_REMOVE(&session->warnings, 0, 1);
    }
    ARRAY_PUSH(&session->warnings, text_copy_safe(warning));
    session->warning_count++;
}

static void add_gap(struct session *session, const struct gap *gap)
{
    if (!gap)
        return;
    if (session->gaps.count == GAPS_KEPT)
        ARRAY_REMOVE(&session->gaps, 0, 1);
    ARRAY_PUSH(&session->gaps, *gap);
}

bool session_take(struct session *session, const struct feed_event *event, struct error *error)
{
    static const struct run_end UNSEEN = {ENDING_NOT_SEEN, UNKNOWN};
    session->revision++;
    if (event->kind == EVENT_SOURCE_SEEN)
        return see_source(session, event, error);
    if (event->kind == EVENT_WARNING) {
        add_warning(session, event->warning);
        add_gap(session, event->gap);
        session->lost_input |= event->is_loss;
        return true;
    }
    if (event->kind == EVENT_COMMAND_ENDED) {
        timed_runs_take_command(session, event->command_end);
        return true;
    }

    struct source *const source = session_find_source(session, event->source);
    if (!source)
        return true;
    source->last_seen = figure_max(source->last_seen, event->time);
    switch (event->kind) {
    case EVENT_SOURCE_GONE:
        source->gone = session->logs_unmatched = true;
        source->was_seen_to_go = figure_known(event->time);
        pass_to_open_runs(
            session, source,
            &(struct feed_event){EVENT_RUN_ENDED, .time = UNKNOWN, .run_end = &UNSEEN}, error);
        run_series_settle(&source->series, INT64_MAX);
        logged_runs_follow_exit(session, source);
        logged_runs_follow_log(session, source, event);
        if (source->times_runs)
            timed_files_pair_latest(session);
        return true;
    case EVENT_TICK:
        pass_to_open_runs(session, source, event, error);
        run_series_settle(&source->series, event->time - LOG_DELAY);
        logged_runs_follow_log(session, source, event);
        return true;
    case EVENT_UNWATCHED:
        if (figure_known(event->unwatched_since))
            source->unwatched = figure_sum(source->unwatched, event->time - event->unwatched_since);
        pass_to_open_runs(session, source, event, error);
        return true;
    case EVENT_RUNS_MISSED:
        source->runs_not_polled = figure_max(source->runs_not_polled, event->runs_missed);
        timed_runs_count_missed(source);
        return true;
    case EVENT_LOGGED_RUN:
    case EVENT_LOGGED_PROCESS:
    case EVENT_DISPATCH:
        return logged_runs_take(session, source, event, error);
    case EVENT_SOURCE_NAMES:
        kernel_names_merge(&source->names, event->names);
        return true;
    case EVENT_LOG_ENTRY:
        log_match_add_entry(session, source, event);
        return true;
    default:
        return take_run_event(session, source, event, error);
    }
}

static bool take_event(void *session, const struct feed_event *event, struct error *error)
{
    return session_take(session, event, error);
}

struct sink session_sink(struct session *session)
{
    return (struct sink){take_event, session};
}

void session_match_logs(struct session *session)
{
    if (session->has_logs && session->logs_unmatched) {
        timed_files_pair_all(session);
        log_match_all(session);
    }
    session->logs_unmatched = false;
}
