#include "model/run/session.h"

#include <inttypes.h>
#include <search.h>

#include "base/text.h"
#include "model/diagnosis/verdict.h"
#include "model/intake/eviction.h"
#include "model/intake/log_match.h"
#include "model/run/log_group.h"

enum {
    WARNINGS_KEPT = 100
};

struct session *session_new(struct settings settings)
{
    struct session *const session = memory_new(1, sizeof *session);
    session->settings = settings;
    return session;
}

static void free_info(struct source *source)
{
    free((void *)source->info.name);
    free((void *)source->info.host);
    free((void *)source->info.platform);
    free((void *)source->info.problem);
    free((void *)source->info.settings);
    free(source->label);
}

static void free_run(void *run)
{
    run_free(run);
}

static void free_source(struct source *source)
{
    tdestroy(source->runs_by_key, free_run);
    ARRAY_EACH (group, &source->log_groups)
        log_group_free(*group);
    ARRAY_FREE(&source->runs);
    ARRAY_FREE(&source->log_groups);
    free_info(source);
    free(source);
}

void session_free(struct session *session)
{
    if (!session)
        return;
    ARRAY_EACH (source, &session->sources)
        free_source(*source);
    ARRAY_EACH (warning, &session->warnings)
        free(*warning);
    ARRAY_FREE(&session->sources);
    ARRAY_FREE(&session->warnings);
    free(session);
}

struct source *session_find_source(const struct session *session, uint64_t key)
{
    ARRAY_EACH (source, &session->sources)
        if ((*source)->key == key)
            return *source;
    return NULL;
}

/* A run starts with its key, so a key alone serves as the run to search for. */
static int compare_keys(const void *left, const void *right)
{
    _Static_assert(offsetof(struct run, key) == 0, "a run starts with its key");
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

struct run *source_find_run(const struct source *source, uint64_t key)
{
    struct run *const *const found = tfind(&key, &source->runs_by_key, compare_keys);
    return found ? *found : NULL;
}

struct run *source_latest_run(const struct source *source)
{
    return source->runs.count ? ARRAY_LAST(&source->runs) : NULL;
}

bool source_is_shown(const struct source *source)
{
    if (source->info.kind == SOURCE_HOST)
        return source->info.visibility == VISIBILITY_NONE;
    return source->info.kind != SOURCE_LOG || source->runs.count > 0;
}

static char *make_label(const struct source_info *info)
{
    struct buffer label = {0};
    if (info->kind != SOURCE_PROCESS)
        return memory_copy_text(info->name);
    if (info->host)
        buffer_format(&label, "%s ", info->host);
    buffer_format(&label, "pid %" PRId64, info->pid);
    if (figure_known(info->device))
        buffer_format(&label, " dev %" PRId64, info->device);
    if (info->platform)
        buffer_format(&label, " %s", info->platform);
    return buffer_release(&label);
}

static void set_info(struct source *source, const struct source_info *info)
{
    free_info(source);
    source->info = *info;
    source->info.name = text_copy_safe(info->name ? info->name : "");
    source->info.host = text_copy_safe(info->host);
    source->info.platform = text_copy_safe(info->platform);
    source->info.problem = text_copy_safe(info->problem);
    source->info.settings = text_copy_safe(info->settings);
    source->label = make_label(&source->info);
}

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
        free_source(source);
        ARRAY_REMOVE(&session->sources, i, 1);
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
        source = memory_new(1, sizeof *source);
        source->key = event->source;
        source->last_seen = UNKNOWN;
        source->fullest_evicted = -1;
        ARRAY_PUSH(&session->sources, source);
    }
    set_info(source, event->source_info);
    source->gone = false;
    source->last_seen = figure_max(source->last_seen, event->time);
    session->has_logs |= is_log;
    return true;
}

struct run *session_add_run(struct session *session, struct source *source,
                            const struct feed_event *began)
{
    struct run *const run = run_new(source, &session->settings, began);
    run->number = ++source->runs_begun;
    run->order = session->runs_begun++;
    session->bytes += run_bytes(run);
    ARRAY_PUSH(&source->runs, run);
    memory_check(tsearch(run, &source->runs_by_key, compare_keys));
    return run;
}

void session_remove_run(struct session *session, struct source *source, size_t index)
{
    struct run *const run = source->runs.items[index];
    session->bytes -= run_bytes(run);
    tdelete(run, &source->runs_by_key, compare_keys);
    ARRAY_REMOVE(&source->runs, index, 1);
    run_free(run);
}

static bool pass_to_run(struct session *session, struct run *run, const struct feed_event *event,
                        struct error *error)
{
    session->bytes -= run_bytes(run);
    const bool taken = run_take(run, event, error);
    session->bytes += run_bytes(run);
    if (event->kind == EVENT_RUN_ENDED)
        run->failed = verdict_kind_is_bad(verdict_kind_of(run));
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
            session_match_logs(session); /* so that no run goes before its log has been heard */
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
