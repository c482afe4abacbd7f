#include "model/intake/logged_runs.h"

#include <string.h>

#include "base/hash.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/source_limit.h"
#include "model/intake/timed_runs.h"

enum {
    DISPATCHES_KEPT = 4096,
    DISPATCHES_OUT = 1024 /* how far back a completed one is looked for */
};

static bool is_process(const struct source *source, const char *host, int64_t pid)
{
    const struct source_info *const info = &source->info;
    return info->kind == SOURCE_PROCESS && figure_or(info->inner_pid, info->pid) == pid &&
           strcmp(info->host ? info->host : "", host ? host : "") == 0;
}

/* Pids are used again, and by other containers. False if the run can't be of this process. */
static bool fits_series(const struct run_series *series, const struct run_timing *timing)
{
    const struct timed_run *const same = run_series_find(series, timing->number);
    const struct timed_run *const known = same ? same : run_series_latest(series);
    if (!known || !figure_known(known->timing.started) || !figure_known(timing->started) ||
        time_is_unix(known->timing.started) != time_is_unix(timing->started))
        return true;
    const int64_t later = timing->started - known->timing.started;
    if (same)
        return llabs(later) < SECOND;
    return timing->number > known->timing.number ? later > -SECOND : later < SECOND;
}

/* A process may have several runners, which share its numbers. `timing` may be NULL. */
static struct source *find_process(const struct session *session, const struct source *log,
                                   int64_t pid, const struct run_timing *timing)
{
    struct source *newest = NULL;
    for (size_t i = session->sources.count; i-- > 0;) {
        struct source *const source = session->sources.items[i];
        if (!is_process(source, log->info.host, pid) ||
            (timing && !fits_series(&source->series, timing)))
            continue;
        if (timing && run_series_find(&source->series, timing->number))
            return source;
        if (!newest || (newest->gone && !source->gone))
            newest = source;
    }
    return newest;
}

struct source *logged_runs_find_source(const struct session *session,
                                       const struct source_info *info)
{
    if (info->kind != SOURCE_PROCESS)
        return NULL;
    ARRAY_EACH (source, &session->sources)
        if ((*source)->only_logged &&
            is_process(*source, info->host, figure_or(info->inner_pid, info->pid)))
            return *source;
    return NULL;
}

static struct source *add_process(struct session *session, const struct source *log, int64_t pid,
                                  int64_t time, struct error *error)
{
    struct source_info info = source_info_new(SOURCE_PROCESS, log->info.name);
    info.visibility = VISIBILITY_STATS_OFF;
    info.host = log->info.host;
    info.pid = pid;
    uint64_t key = hash_number(log->key, (uint64_t)pid);
    while (session_find_source(session, key))
        key++;
    struct source *const source = session_add_source(session, key, &info, error);
    if (source) {
        source->only_logged = true;
        source->last_seen = time;
    }
    return source;
}

static void take_process(struct source *source, const struct logged_process *process)
{
    source->logged.device = figure_or(process->device, source->logged.device);
    source->logged.rank = figure_or(process->rank, source->logged.rank);
    source->logged.parent = figure_or(process->parent, source->logged.parent);
    source_apply_logged(source);
}

static void take_dispatch(struct source *log, const struct dispatch *dispatch)
{
    const size_t count = log->dispatches.count;
    for (size_t back = 0; back < count && back < DISPATCHES_OUT; back++) {
        struct dispatch *const known = &log->dispatches.items[count - 1 - back];
        if (known->parent != dispatch->parent || known->worker != dispatch->worker)
            continue;
        if (known->id == dispatch->id) {
            known->completed = figure_or(dispatch->completed, known->completed);
            known->outcome = figure_or(dispatch->outcome, known->outcome);
            return;
        }
        if (known->id < dispatch->id)
            break;
    }
    if (count == DISPATCHES_KEPT)
        ARRAY_REMOVE(&log->dispatches, 0, DISPATCHES_KEPT / 4);
    ARRAY_PUSH(&log->dispatches, *dispatch);
}

/* Has the log said anything of note since the run before this one ended? */
static bool follows_a_group(const struct source *log, const struct source *source,
                            const struct run_timing *timing)
{
    const struct timed_run *const before = run_series_find(&source->series, timing->number - 1);
    const struct log_group *const group =
        log->log_groups.count > 0 ? ARRAY_LAST(&log->log_groups) : NULL;
    return group && !log_group_is_harmless(group) &&
           ARRAY_LAST(&group->entries).fields[FIELD_LINE] > (before ? before->timing.line : 0);
}

static void end_run(struct run *run, enum ending ending)
{
    const struct run_timing *const timing = &run->timed.timing;
    run->ended = true;
    run->end = (struct run_end){ending, timing->outcome == OUTCOME_SUCCEEDED ? 0 : UNKNOWN};
    if (ending == ENDING_SEEN && figure_known(run->first_seen))
        run->last_seen = figure_sum(run->first_seen, timing->duration);
    /* The rules take far longer than reading a run's lines, and a good run needs none of them. */
    run->end_kind =
        ending == ENDING_SEEN && !run->awaits_log_group ? VERDICT_FINISHED : verdict_kind_of(run);
    run->failed = verdict_kind_is_bad(run->end_kind);
}

static void take_run(struct session *session, struct source *log, struct source *source,
                     const struct feed_event *event)
{
    struct run_timing timing = event->logged_run->timing;
    const bool has_ended = figure_known(timing.duration);
    const bool suspect =
        has_ended && timing.outcome != OUTCOME_SUCCEEDED && follows_a_group(log, source, &timing);
    if (suspect && log_group_is_failure(ARRAY_LAST(&log->log_groups)))
        timing.outcome = OUTCOME_FAILED;

    const int64_t known = source->series.count;
    const struct timed_run *const timed = timed_runs_add(session, source, &timing);
    const bool is_new = source->series.count > known;
    struct run *run = source_find_run(source, (uint64_t)timing.number);
    if (!timed || (!run && !is_new))
        return;
    source->runs_only_logged +=
        is_new && timing.number >= figure_or(source->info.first_run, INT64_MAX);
    timed_runs_count_missed(source);

    if (!run)
        run = session_add_logged_run(session, source, timed, figure_known(event->time));
    run->timed = *timed;
    run->log = log->key;
    run->awaits_log_group |= suspect;
    run->logged_age = figure_max(run->logged_age, event->logged_run->age);
    if (run->log_only && has_ended)
        end_run(run, ENDING_SEEN);
    else if (run->ended && has_ended)
        timed_runs_judge(source, run); /* the log may have an end that polling missed */
    session->logs_unmatched |= log->log_groups.count > 0;
    timed_runs_fold(session, source);
}

bool logged_runs_take(struct session *session, struct source *log, const struct feed_event *event,
                      struct error *error)
{
    if (event->kind == EVENT_DISPATCH) {
        take_dispatch(log, event->dispatch);
        return true;
    }
    const bool is_run = event->kind == EVENT_LOGGED_RUN;
    const struct run_timing *const timing = is_run ? &event->logged_run->timing : NULL;
    const int64_t pid = is_run ? event->logged_run->pid : event->logged_process->pid;
    if (log->info.kind != SOURCE_LOG || !figure_known(pid) || (is_run && timing->number < 1))
        return true;

    struct source *source = find_process(session, log, pid, timing);
    log->times_runs = true;
    log->logged_processes += !source;
    if (!source && !(source = add_process(session, log, pid, event->time, error)))
        return false;
    if (source->only_logged) {
        source->gone = false;
        source->last_seen = figure_max(source->last_seen, event->time);
    }
    /* Python's lines and the runtime's can be in two files. The parent's spans are in the first. */
    if (!source->logged.log || !is_run)
        source->logged.log = log->key;
    if (is_run)
        take_run(session, log, source, event);
    else
        take_process(source, event->logged_process);
    return true;
}

/*
 * A process can begin a run and crash between two looks, so that only its log has that run. Once
 * the log has been read as far as it goes, and has no end for it, none will come.
 */
static void end_unwatched_run(const struct source *source)
{
    struct run *const run = source_latest_run(source);
    const enum ending ending = source->was_seen_to_go ? ENDING_DIED : ENDING_NOT_SEEN;
    if (!source->gone || source->only_logged || !run->log_only ||
        run->first_seen > source->last_seen)
        return;
    if (!run->ended || (run->end.ending == ENDING_NOT_SEEN && ending == ENDING_DIED))
        end_run(run, ending);
}

void logged_runs_follow_exit(const struct session *session, const struct source *process)
{
    const struct run *const run = source_latest_run(process);
    const struct source *const log = run ? session_find_source(session, run->log) : NULL;
    if (log && log->gone)
        end_unwatched_run(process);
}

void logged_runs_follow_log(struct session *session, const struct source *log,
                            const struct feed_event *event)
{
    for (size_t i = 0; log->times_runs && i < session->sources.count; i++) {
        struct source *const source = session->sources.items[i];
        const bool is_unreadable =
            source->info.visibility == VISIBILITY_NONE && event->kind == EVENT_TICK;
        const struct run *const latest = source_latest_run(source);
        if (latest && latest->log == log->key)
            end_unwatched_run(source);
        if (!(source->only_logged || is_unreadable) || source->gone)
            continue;
        bool is_its_log = source->logged.log == log->key;
        ARRAY_EACH (run, &source->runs) {
            if ((*run)->log != log->key)
                continue;
            is_its_log = true;
            if (!(*run)->ended && figure_known((*run)->first_seen))
                (*run)->last_seen = figure_max((*run)->last_seen, event->time);
            if (!(*run)->ended && event->kind == EVENT_SOURCE_GONE)
                end_run(*run, ENDING_NOT_SEEN);
        }
        if (is_its_log) {
            source->last_seen = figure_max(source->last_seen, event->time);
            source->gone = event->kind == EVENT_SOURCE_GONE;
        }
    }
}
