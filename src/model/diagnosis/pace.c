#include "model/diagnosis/pace.h"

#include "model/run/source.h"

enum {
    LATE_BUFFER_RATIO = 4,
    /* The average mixes all programs, so it takes many runs and a wide margin. */
    AVERAGE_RUNS_LEAST = 10,
    PAST_AVERAGE_RATIO = 20,
};

int64_t run_age_at(const struct run *run, int64_t time)
{
    const struct run_timing *const timing = &run_timed(run)->timing;
    const bool has_clock =
        figure_known(time) && figure_known(timing->started) && figure_known(run->first_seen);
    const int64_t so_far = has_clock ? figure_max(time - timing->started, 0) : run->logged_age;
    if (!figure_known(timing->duration))
        return so_far;
    return has_clock && time < run->last_seen ? figure_min(so_far, timing->duration)
                                              : timing->duration;
}

/*
 * A healthy process can end its last run and exit between two looks. Only its status, its log or
 * the status of the command that started it tells that from a kill.
 */
static bool was_killed(const struct run *run, const struct pace *pace)
{
    const struct command_end own = run->status.exit;
    if (run->end.ending != ENDING_DIED || pace->end_logged || own.status == 0)
        return false;
    const bool log_lacks_end = run->log != 0 && !run->log_only;
    return command_end_is_bad(own) || log_lacks_end || !run->source->command_succeeded;
}

static bool buffer_is_late(const struct snapshot *snapshot, const struct pace *pace)
{
    const int64_t buffers = (snapshot->totals.records + BUFFER_RECORDS - 1) / BUFFER_RECORDS;
    const int64_t filling = pace->age - snapshot->still_for;
    return buffers > 0 && snapshot->still_for / LATE_BUFFER_RATIO > filling / buffers;
}

static enum standstill find_standstill(const struct snapshot *snapshot, const struct pace *pace)
{
    const struct run *const run = snapshot->run;
    const int64_t stall_after = run->settings->stall_after;
    const bool is_still = snapshot->still_for >= stall_after;
    if (!pace->going || run->status.exit.status == 0)
        return STANDSTILL_NONE;
    if (pace->stopped || pace->stage == STAGE_WRITING)
        return !is_still       ? STANDSTILL_NONE
               : pace->stopped ? STANDSTILL_STOPPED
                               : STANDSTILL_WRITING;
    /* A pause that the run before had too, and came out of, is a long kernel. */
    if (pace->shows_progress)
        return is_still && snapshot->still_for / 3 * 2 > run->usual_pause ? STANDSTILL_SEEN
                                                                          : STANDSTILL_NONE;
    if (pace->age < stall_after || (snapshot->totals.records > 0 && !is_still))
        return STANDSTILL_NONE;
    if (pace->overdue)
        return STANDSTILL_OVERDUE;
    if (buffer_is_late(snapshot, pace) && snapshot->still_for / 3 * 2 > run->usual_pause)
        return STANDSTILL_NO_BUFFER;
    return figure_known(pace->average) &&
                   (pace->age - run->unwatched - run->stopped_for) / PAST_AVERAGE_RATIO >
                       pace->average
               ? STANDSTILL_PAST_AVERAGE
               : STANDSTILL_NONE;
}

static int64_t time_left(const struct snapshot *snapshot, const struct pace *pace)
{
    const struct run *const run = snapshot->run;
    const struct run_timing *const timing = &run_timed(run)->timing;
    if (snapshot->ended || !figure_known(pace->age) || pace->stage > STAGE_ON_DEVICE)
        return UNKNOWN;
    const int64_t on_device =
        pace->age - (figure_known(timing->launched) ? timing->launched - timing->started : 0);
    /* Where progress is out of sight, the last task may have completed as early as the launch. */
    const int64_t still = pace->shows_progress ? snapshot->still_for : on_device;
    const int64_t of_stall = run->status.stall_timeout - figure_max(still, 0);
    const int64_t of_run = run->status.run_timeout - figure_max(on_device, 0);
    if (of_stall > 0 && of_run > 0)
        return figure_min(of_stall, of_run);
    return of_stall > 0 ? of_stall : of_run > 0 ? of_run : UNKNOWN;
}

/* A file is paired with timing lines by a guess, and a failure in a log has a verdict of its own.
 */
static enum run_outcome outcome_of(const struct run *run)
{
    const enum run_outcome timed = run_timed(run)->timing.outcome;
    if (figure_known(run->end.code))
        return run->end.code == 0 ? OUTCOME_SUCCEEDED : OUTCOME_FAILED;
    return run->source->info.kind != SOURCE_PROCESS ||
                   (timed == OUTCOME_FAILED && run->awaits_log_group)
               ? OUTCOME_UNKNOWN
               : timed;
}

struct pace pace_of(const struct snapshot *snapshot)
{
    const struct run *const run = snapshot->run;
    const struct run_timing *const timing = &run_timed(run)->timing;
    const struct program_times *const times = run_series_program(&run->source->series, timing);
    const int64_t overdue_at = times ? program_times_overdue_at(times) : UNKNOWN;
    const bool is_latest = snapshot->latest || snapshot->time >= run->stage_since;
    struct pace pace = {
        .age = run_age_at(run, snapshot->time),
        .usual = times ? figure_or(program_times_usual(times), times->warm_up) : UNKNOWN,
        .average = !figure_known(overdue_at) && run->status.earlier_runs >= AVERAGE_RUNS_LEAST &&
                           figure_known(run->status.earlier_span)
                       ? run->status.earlier_span / run->status.earlier_runs
                       : UNKNOWN,
        .stage = is_latest ? run->status.stage : STAGE_UNKNOWN,
        .outcome = snapshot->ended ? outcome_of(run) : OUTCOME_UNKNOWN,
        .shows_progress = figure_known(snapshot->observed.reading_records) ||
                          (snapshot->totals.records > 0 && run->visibility == VISIBILITY_FULL),
        .stopped = figure_known(run->stopped_at) && snapshot->time >= run->stopped_at &&
                   (!figure_known(run->resumed_at) || snapshot->time < run->resumed_at),
        .end_logged = snapshot->ended && timing->exact && figure_known(timing->duration),
    };
    pace.killed = snapshot->ended && was_killed(run, &pace);
    pace.going = !snapshot->ended ||
                 (run->end.ending != ENDING_SEEN && !pace.end_logged && run->end.code != 0);
    pace.overdue =
        figure_known(overdue_at) && pace.age - run->unwatched - run->stopped_for >= overdue_at;
    pace.standstill = find_standstill(snapshot, &pace);
    pace.time_left = time_left(snapshot, &pace);
    return pace;
}
