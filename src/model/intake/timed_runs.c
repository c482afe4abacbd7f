#include "model/intake/timed_runs.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/intake/eviction.h"

/* Shared between a session's sources, within a least and a most for each. */
static const struct share {
    size_t total;
    size_t least;
    size_t most;
} SERIES_RUNS = {65536, 64, 4096}, EARLIER_RUNS = {1 << 20, 1024, 65536},
  LATEST_RUNS = {2048, 4, 256}, NOTABLE_RUNS = {2048, 8, 256}, BROWSED_RUNS = {8192, 4, 4096};

static size_t share_of(const struct session *session, struct share share)
{
    const size_t each = share.total / session->sources.count;
    return each < share.least ? share.least : each > share.most ? share.most : each;
}

struct timed_run *timed_runs_add(const struct session *session, struct source *source,
                                 const struct run_timing *timing)
{
    const bool stays_flat = session->settings.retention == RETAIN_RECENT;
    run_series_trim(&source->series, share_of(session, SERIES_RUNS),
                    stays_flat ? 0 : share_of(session, EARLIER_RUNS));
    return run_series_add(&source->series, timing);
}

static enum run_outcome outcome_of(const struct run *run)
{
    return run->end.code == 0                                 ? OUTCOME_SUCCEEDED
           : run->end.code > 0 || run->status.driver_code > 0 ? OUTCOME_FAILED
                                                              : OUTCOME_UNKNOWN;
}

void timed_runs_follow(const struct session *session, struct source *source, struct run *run,
                       const struct feed_event *event)
{
    struct run_timing timing = run_timing_new(run->number);
    if (event->kind == EVENT_RUN_BEGAN && source->info.kind == SOURCE_PROCESS) {
        timing.started = figure_or(run->info.started, run->first_seen);
    } else if (event->kind == EVENT_RUN_TIMED) {
        timing = *event->timing;
        timing.number = run->number;
        run->feed_times_it = true;
    } else if (event->kind == EVENT_RUN_ENDED && source->info.kind == SOURCE_PROCESS) {
        /* Captures of format 1.0 have no durations, but they have the time of each event. */
        const int64_t started = figure_or(run->info.started, run->first_seen);
        if (!run->feed_times_it && run->end.ending == ENDING_SEEN && figure_known(started) &&
            run->last_seen > figure_max(run->first_seen, started))
            timing.duration = run->last_seen - started;
        timing.outcome = outcome_of(run);
    } else {
        return;
    }
    struct timed_run *const timed = timed_runs_add(session, source, &timing);
    if (!timed)
        return;
    source->runs_only_logged -= !timed->watched && figure_known(timed->timing.line) &&
                                run->number >= figure_or(source->info.first_run, INT64_MAX);
    timed->watched = true;
    run->timed = *timed;
    timed_runs_count_missed(source);
}

void timed_runs_judge(struct source *source, struct run *run)
{
    run->end_kind = verdict_kind_of(run);
    run->failed = verdict_kind_is_bad(run->end_kind);
    if (run->end_kind != VERDICT_FINISHED)
        return;
    source->usual_pause = 0;
    ARRAY_EACH (stall, &run->timeline.stalls)
        source->usual_pause = figure_max(source->usual_pause, stall->ended - stall->began);
}

void timed_runs_take_command(struct session *session, const struct command_end *end)
{
    session->command = *end;
    ARRAY_EACH (source, &session->sources) {
        struct run *const last = source_latest_run(*source);
        if ((*source)->command_has_ended || (*source)->info.kind != SOURCE_PROCESS)
            continue; /* it belongs to an earlier command in the same capture */
        (*source)->command_has_ended = true;
        (*source)->command_succeeded = end->status == 0;
        if (last && last->ended)
            timed_runs_judge(*source, last);
    }
}

void timed_runs_count_missed(struct source *source)
{
    const struct run_series *const series = &source->series;
    const struct timed_run *const latest = run_series_latest(series);
    if (source->only_logged && latest) /* the runtime drops lines when its queue is full */
        source->runs_missed = latest->timing.number - series->first_number - (series->count - 1);
    else
        source->runs_missed = source->runs_not_polled - figure_max(source->runs_only_logged, 0);
    source->runs_missed = figure_max(source->runs_missed, 0);
}

static bool has_only_times(const struct run *run)
{
    return run->ended && run->records == 0 && !run->failed && run->log_groups.count == 0 &&
           !run->awaits_log_group && run->source->info.kind == SOURCE_PROCESS;
}

static double slow_ratio(const struct timed_run *timed)
{
    if (timed_run_is_slow(timed))
        return (double)timed->timing.duration / (double)figure_max(timed->slow.usual, 1);
    return 0;
}

static void fold(struct session *session, struct source *source, size_t index)
{
    const struct run *const run = source->runs.items[index];
    if (!run->log_only)
        eviction_keep_fullest(session, source, run);
    source->runs_folded++;
    session_remove_run(session, source, index);
}

static void fold_least_slow(struct session *session, struct source *source, size_t older)
{
    size_t count = 0;
    size_t least = 0;
    for (size_t i = 0; i < older; i++) {
        const struct run *const run = source->runs.items[i];
        if (has_only_times(run) &&
            (count++ == 0 ||
             slow_ratio(&run->timed) < slow_ratio(&source->runs.items[least]->timed)))
            least = i;
    }
    if (count > share_of(session, NOTABLE_RUNS))
        fold(session, source, least);
}

void timed_runs_fold(struct session *session, struct source *source)
{
    const bool is_browsed = session->settings.retention == RETAIN_HISTORY;
    const size_t latest = share_of(session, is_browsed ? BROWSED_RUNS : LATEST_RUNS);
    if (source->runs.count <= latest)
        return;
    /* Runs leave the latest one at a time, but for when another source has shrunk the share. */
    for (size_t older = source->runs.count - latest; older > 0; older--) {
        struct run *const run = source->runs.items[older - 1];
        if (run->was_kept)
            return;
        run->timed = *run_timed(run);
        run->was_kept = true;
        if (has_only_times(run) && !timed_run_is_slow(&run->timed)) {
            fold(session, source, older - 1);
        } else if (has_only_times(run)) {
            fold_least_slow(session, source, older);
        }
    }
}
