#include "feed/live/run_clock.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "runtime/process/exit_status.h"
#include "runtime/process/open_files.h"

/* In builds from July on. It is a constant in the device's code, so it can't be read. */
#define DEFAULT_STALL_TIMEOUT (10 * SECOND)
#define FILE_INTERVAL (400 * MILLISECOND)
/* An end that is placed less exactly than this, and than a tenth of the run, gives no duration. */
#define WIDEST_END (150 * MILLISECOND)

static int64_t stall_timeout_variable(const struct process *process)
{
    static const char *const VARIABLES[] = {"SIMPLER_SCHEDULER_TIMEOUT_MS=",
                                            "PTO2_SCHEDULER_TIMEOUT_MS="};
    int64_t milliseconds = UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(VARIABLES) && milliseconds <= 0; i++) {
        char *const setting = process_variables(process, VARIABLES[i]);
        if (setting)
            parse_count(setting + strlen(VARIABLES[i]), &milliseconds);
        free(setting);
    }
    return milliseconds > 0 && milliseconds <= INT32_MAX ? milliseconds * MILLISECOND : UNKNOWN;
}

struct run_clock_host run_clock_host_open(const struct process *process,
                                          const struct process_status *status)
{
    return (struct run_clock_host){process, exit_status_watch(process), process_start_time(status),
                                   stall_timeout_variable(process)};
}

void run_clock_host_close(const struct run_clock_host *host)
{
    if (host->exit_handle >= 0)
        close(host->exit_handle);
}

struct command_end run_clock_host_exit(const struct run_clock_host *host)
{
    const int status = exit_status_of(host->process, host->exit_handle);
    return (struct command_end){status >= 0 && WIFEXITED(status) ? WEXITSTATUS(status) : UNKNOWN,
                                status >= 0 && WIFSIGNALED(status) ? WTERMSIG(status) : UNKNOWN};
}

/* A process in a time namespace of its own can seem to do things in the future. */
static int64_t time_of(const struct live_run *run, int64_t monotonic)
{
    return figure_known(monotonic) ? figure_min(clock_from_monotonic(monotonic), run->sender->now)
                                   : UNKNOWN;
}

void run_clock_begin(struct run_clock *clock, const struct run_clock_host *host,
                     const struct live_run *run, const struct runner *runner)
{
    const struct runner_timeouts timeouts = runner_timeouts(runner);
    const int64_t started = time_of(run, run->mark.started);
    *clock = (struct run_clock){.timing = run_timing_new(run->number),
                                .status = run_status_new(),
                                .seen_going = UNKNOWN,
                                .seen_over = UNKNOWN,
                                .file_due = run->sender->now + FILE_INTERVAL,
                                .file_size = UNKNOWN};
    clock->status.stall_timeout =
        figure_or(timeouts.scheduler, figure_or(host->stall_timeout, DEFAULT_STALL_TIMEOUT));
    clock->status.run_timeout = figure_or(timeouts.kernel, timeouts.stream);
    if (figure_known(started) && run->mark.number > 0) {
        clock->status.earlier_runs = run->mark.number - 1;
        clock->status.earlier_span = figure_max(started - host->started, UNKNOWN);
    }
}

/* The size of the scope stats file under `prefix`, if the process has it open; or UNKNOWN. */
static int64_t open_file_size(const struct process *process, const char *prefix)
{
    open_file_list files = open_files_of(process);
    char *const stem = memory_format("%s/scope_stats/scope_stats.jsonl", prefix);
    int64_t size = UNKNOWN;
    ARRAY_EACH (file, &files) {
        struct stat own;
        /* The prefix may lead through a link, which the kernel's name for the file does not. */
        const char *const name = strstr(file->path, "/scope_stats/scope_stats.jsonl");
        if (name && (!figure_known(size) || text_starts_with(file->path, stem)) &&
            fstatat(process->directory, label_of("fd/%d", file->descriptor).text, &own, 0) == 0)
            size = own.st_size;
    }
    free(stem);
    open_files_free(&files);
    return size;
}

/* A large file takes many seconds to write, in which the run seems to stand still. */
static void look_at_file(struct run_clock *clock, const struct run_clock_host *host,
                         struct live_run *run, const char *prefix, struct run_status *status)
{
    if (run->visibility == VISIBILITY_STATS_OFF || run->sender->now < clock->file_due ||
        (run->visibility == VISIBILITY_FULL && !figure_known(run->orchestrated_at)))
        return;
    const int64_t size = open_file_size(host->process, prefix);
    if (figure_known(clock->file_size) && size > clock->file_size) {
        status->stage = STAGE_WRITING;
        status->written = size;
        run->has_moved = true;
    }
    clock->file_size = size;
    clock->file_due = run->sender->now + FILE_INTERVAL;
}

static enum run_stage stage_of(const struct run_clock *clock, const struct run_mark *mark)
{
    if (mark->phase == PHASE_PREPARING)
        return STAGE_PREPARING;
    const bool has_drained = figure_known(clock->timing.launched) && !figure_known(mark->launched);
    return mark->phase == PHASE_COMPLETE || has_drained || mark->signs.has_left_device
               ? STAGE_FINISHING
               : STAGE_ON_DEVICE;
}

static void send_timing(struct run_clock *clock, struct live_run *run)
{
    live_run_send(run, (struct feed_event){EVENT_RUN_TIMED, .timing = &clock->timing});
}

static void send_status(struct run_clock *clock, struct live_run *run)
{
    live_run_send(run, (struct feed_event){EVENT_RUN_STATUS, .status = &clock->status});
}

void run_clock_look(struct run_clock *clock, const struct run_clock_host *host,
                    struct live_run *run, const char *prefix)
{
    const struct run_mark *const mark = &run->mark;
    struct run_timing *const timing = &clock->timing;
    const bool is_first = clock->status.stage == STAGE_UNKNOWN;
    if (mark->active)
        clock->seen_going = run->sender->now;
    else
        clock->seen_over = figure_or(clock->seen_over, run->sender->now);

    const bool has_news = (mark->has_program && !timing->has_program) ||
                          (figure_known(mark->launched) && !figure_known(timing->launched));
    /* Older builds keep no start. A run that was not there at the look before is near enough. */
    timing->started =
        figure_or(timing->started, figure_or(time_of(run, mark->started), run->sender->now));
    timing->launched = figure_or(timing->launched, time_of(run, mark->launched));
    timing->dispatch = figure_or(mark->dispatch, timing->dispatch);
    timing->program = mark->has_program ? mark->program : timing->program;
    timing->has_program |= mark->has_program;
    if (is_first || has_news)
        send_timing(clock, run);

    struct run_status status = clock->status;
    const enum run_stage stage = stage_of(clock, mark);
    status.stage = stage > status.stage ? stage : status.stage;
    if (mark->active)
        look_at_file(clock, host, run, prefix, &status);
    const bool changed =
        status.stage != clock->status.stage || status.written != clock->status.written;
    clock->status = status;
    if (changed && mark->active)
        send_status(clock, run);
}

void run_clock_overtaken(struct run_clock *clock, const struct live_run *run,
                         const struct run_mark *next)
{
    const int64_t next_start = next ? time_of(run, next->started) : UNKNOWN;
    /* Hardware prepares the next run during this one, and then its start says nothing. */
    const bool began_since = next_start > figure_max(clock->seen_going, clock->timing.started);
    clock->seen_over = figure_or(clock->seen_over, began_since ? next_start : run->sender->now);
}

static int64_t estimate_duration(const struct run_clock *clock, const struct live_run *run)
{
    const int64_t started = clock->timing.started;
    const int64_t least = figure_max(clock->seen_going - started, 0);
    const int64_t most = clock->seen_over - started;
    const bool start_is_known = figure_known(run->mark.started) || run->began_in_sight;
    if (!start_is_known || !figure_known(clock->seen_over) ||
        most - least > figure_max(WIDEST_END, least / 10))
        return UNKNOWN;
    return least + (most - least) / 2;
}

void run_clock_end(struct run_clock *clock, struct live_run *run, enum ending ending,
                   struct command_end exit)
{
    const struct run_result result = run->mark.result;
    clock->status.driver_code = result.driver_code > 0 ? result.driver_code : UNKNOWN;
    clock->status.exit = exit;
    if (result.driver_code > 0 || figure_known(exit.status) || figure_known(exit.signal))
        send_status(clock, run);
    if (ending != ENDING_DIED)
        clock->timing.duration = estimate_duration(clock, run);
    if (result.failed || live_run_code(run) > 0)
        clock->timing.outcome = OUTCOME_FAILED;
    send_timing(clock, run);
}
