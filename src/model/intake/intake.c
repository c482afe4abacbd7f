#include "model/intake/intake.h"

#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/eviction.h"
#include "model/intake/log_match.h"
#include "model/run/run_usage.h"
#include "model/summary/run_summary.h"

enum {
    WARNINGS_KEPT = 100
};

static bool has_failed_run(const struct source *source)
{
    ARRAY_EACH (run, &source->runs)
        if ((*run)->failed)
            return true;
    return false;
}

/* Processes come and go without end on a busy host, so those that are gone give up their place. */
static bool forget_a_process(struct session *session, bool even_failed)
{
    for (size_t i = 0; i < session->sources.count; i++) {
        struct source *const source = session->sources.items[i];
        if (!source->gone || source->info.kind != SOURCE_PROCESS ||
            (has_failed_run(source) && !even_failed))
            continue;
        while (source->runs.count > 0)
            eviction_evict_run(session, source, source->runs.count - 1);
        source_free(source);
        ARRAY_REMOVE(&session->sources, i, 1);
        session->sources_dropped++;
        return true;
    }
    return false;
}

/* Logs have a limit of their own, since every run in a folder may bring one. */
static bool make_room(struct session *session, bool for_log, struct error *error)
{
    size_t count = 0;
    ARRAY_EACH (source, &session->sources)
        count += ((*source)->info.kind == SOURCE_LOG) == for_log;
    if (for_log)
        return count < LOG_LIMIT || error_set(error, "more than the limit of 16,384 logs");
    return count < SOURCE_LIMIT || forget_a_process(session, false) ||
           forget_a_process(session, true) ||
           error_set(error, "more than the limit of 1,024 sources");
}

static bool see_source(struct session *session, const struct feed_event *event, struct error *error)
{
    struct source *source = session_find_source(session, event->source);
    const bool is_log = event->source_info->kind == SOURCE_LOG;
    if (!source) {
        if (!make_room(session, is_log, error))
            return false;
        source = source_new(event->source);
        ARRAY_PUSH(&session->sources, source);
    }
    source_set_info(source, event->source_info);
    source->gone = false;
    source->last_seen = figure_max(source->last_seen, event->time);
    session->has_logs |= is_log;
    return true;
}

static void note_usage(struct session *session, const struct run *run)
{
    if (run->records == 0)
        return;
    struct source *const source = session_find_source(session, run->source->key);
    if (!source->usage)
        source->usage = usage_new();
    usage_add_ended_run(source->usage, run);
}

static bool pass_to_run(struct session *session, struct run *run, const struct feed_event *event,
                        struct error *error)
{
    session->bytes -= run_bytes(run);
    const bool taken = run_take(run, event, error);
    session->bytes += run_bytes(run);
    if (event->kind == EVENT_RUN_ENDED) {
        run->end_kind = verdict_kind_of(run);
        run->end_percent = run_fullest_pool(run).percent;
        run->failed = verdict_kind_is_bad(run->end_kind);
        note_usage(session, run);
    }
    return taken;
}

static void pass_to_open_runs(struct session *session, const struct source *source,
                              const struct feed_event *event, struct error *error)
{
    /* The runtime has two runs under way at most, and a tick must not cost a walk over all. */
    enum {
        OPEN_RUNS_LIMIT = 16
    };
    for (size_t back = 0; back < source->runs.count && back < OPEN_RUNS_LIMIT; back++) {
        struct run *const run = source->runs.items[source->runs.count - 1 - back];
        if (!run->ended)
            pass_to_run(session, run, event, error);
    }
}

static bool take_run_event(struct session *session, struct source *source,
                           const struct feed_event *event, struct error *error)
{
    struct run *const run = source_find_run(source, event->run);
    const bool begins = !run && event->kind == EVENT_RUN_BEGAN;
    if (begins && !eviction_admit_run(session, error))
        return false;
    if (begins)
        session_add_run(session, source, event);
    else if (run && !pass_to_run(session, run, event, error))
        return false;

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

bool session_take(struct session *session, const struct feed_event *event, struct error *error)
{
    static const struct run_end UNSEEN = {ENDING_NOT_SEEN, UNKNOWN};
    session->revision++;
    if (event->kind == EVENT_SOURCE_SEEN)
        return see_source(session, event, error);
    if (event->kind == EVENT_WARNING) {
        add_warning(session, event->warning);
        session->lost_input |= event->is_loss;
        return true;
    }

    struct source *const source = session_find_source(session, event->source);
    if (!source)
        return true;
    source->last_seen = figure_max(source->last_seen, event->time);
    switch (event->kind) {
    case EVENT_SOURCE_GONE:
        source->gone = session->logs_unmatched = true;
        pass_to_open_runs(
            session, source,
            &(struct feed_event){EVENT_RUN_ENDED, .time = UNKNOWN, .run_end = &UNSEEN}, error);
        return true;
    case EVENT_TICK:
        pass_to_open_runs(session, source, event, error);
        return true;
    case EVENT_RUNS_MISSED:
        source->runs_missed = figure_max(source->runs_missed, event->runs_missed);
        return true;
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
    if (session->has_logs && session->logs_unmatched)
        log_match_all(session);
    session->logs_unmatched = false;
}
