#include "feed/live/reader.h"

#include <string.h>

#include "base/hash.h"
#include "feed/live/file_backfill.h"
#include "feed/live/prefixes.h"
#include "feed/run_path.h"
#include "runtime/read/store.h"

#define SHORTEST_INTERVAL (10 * MILLISECOND)
#define TICK_INTERVAL (100 * MILLISECOND)
#define IDLE_TICK_INTERVAL (500 * MILLISECOND)
/* Looks this far apart mean that we were stopped, or starved of the processor. */
#define ABSENCE SECOND
#define CLOCK_JUMP (5 * MILLISECOND)
/* Building and stopping its collector keeps a run of the runtime from being shorter. */
#define SHORTEST_RUN (100 * MILLISECOND)
/* File times come from the kernel's tick, which is at most this long. */
#define FILE_TIME_ERROR (10 * MILLISECOND)

enum {
    CHECKED_RECORDS_LIMIT = 100000
};

static const char STATS_OFF[] =
    "scope stats are off; run the job with --enable-scope-stats, CallConfig.enable_scope_stats or "
    "pypto's RunConfig(enable_scope_stats=True)";
static const char HIDDEN[] = "up to 512 recent records are out of sight in device memory; "
                             "`scopetop record --tap` can read them";
static const char OUT_OF_REACH[] = "up to 512 recent records are out of sight in device memory";
static const char ON_CALLERS_STREAM[] =
    "this run is queued on the job's own stream, so its end shows only when the job waits for it";
static const char DISTRUSTED[] =
    "its records in memory can't be right, so they come from each run's "
    "file once it has ended; see scopetop doctor";
static const char STOPPED[] = "the process is stopped, by a signal or a debugger";

static int64_t wall_offset(void)
{
    /* Losing the processor between the two clocks would look like a jump. */
    int64_t offset = 0;
    for (int tries = 0; tries < 4; tries++) {
        const int64_t before = clock_now();
        offset = clock_read(CLOCK_REALTIME) - before;
        if (clock_now() - before < MILLISECOND)
            break;
    }
    return offset;
}

struct reader *reader_new(struct runner runner, struct reader_host host,
                          struct event_sender *sender, uint64_t identity,
                          const struct source_info *info)
{
    struct reader *reader = memory_new(1, sizeof *reader);
    reader->runner = runner;
    reader->host = host;
    reader->sender = sender;
    reader->source = hash_number(identity, runner.address);
    reader->info = *info;
    reader->launcher_rank = info->rank;
    reader->inherited_at = reader->last_length = reader->looked_at = UNKNOWN;
    reader->latest = run_mark_new();
    reader->wall_offset = wall_offset();
    return reader;
}

void reader_free(struct reader *reader)
{
    file_backfill_free(reader->backfill);
    live_run_free(reader->run);
    free((void *)reader->info.job_folder);
    free(reader);
}

static void send_own(struct reader *reader, struct feed_event event)
{
    event.source = reader->source;
    event_sender_send(reader->sender, event);
}

static const char *problem_of(const struct reader *reader, enum visibility visibility)
{
    if (reader->stopped)
        return STOPPED;
    if (reader->run && reader->run->mark.on_callers_stream)
        return ON_CALLERS_STREAM;
    if (reader->build_problem && visibility != VISIBILITY_STATS_OFF)
        return reader->build_problem;
    if (visibility == VISIBILITY_FILES_ONLY)
        return DISTRUSTED;
    if (visibility == VISIBILITY_STORE_ONLY)
        return reader->runner.access == ACCESS_HOST_ADDRESS ? HIDDEN : OUT_OF_REACH;
    return visibility == VISIBILITY_STATS_OFF ? STATS_OFF : NULL;
}

static void describe(struct reader *reader, enum visibility visibility)
{
    struct source_info *info = &reader->info;
    const char *problem = problem_of(reader, visibility);
    /* A launcher's number holds on all of a job's hosts. The runtime's own start at 0 on each. */
    const int64_t rank = figure_or(reader->launcher_rank,
                                   figure_or(reader->latest.rank, run_path_rank(reader->prefix)));
    if (reader->announced && visibility == info->visibility && problem == info->problem &&
        rank == info->rank)
        return;
    info->visibility = visibility;
    info->problem = problem;
    info->stopped = reader->stopped;
    info->rank = rank;
    free((void *)info->job_folder);
    info->job_folder = run_path_job_folder(reader->prefix);
    reader->announced = true;
    send_own(reader, (struct feed_event){.kind = EVENT_SOURCE_SEEN, .source_info = info});
}

/* What to expect until the region has been tried. */
static enum visibility likely_visibility(const struct reader *reader)
{
    const struct runner *runner = &reader->runner;
    if (!runner->layout->can[CAN_RECORD_STORE] || reader->memory_check == MEMORY_DIFFERS)
        return VISIBILITY_FILES_ONLY;
    if (!runner->layout->can[CAN_CURRENT_BUFFER])
        return VISIBILITY_STORE_ONLY;
    return runner->access == ACCESS_DEVICE_ADDRESS ||
                   (runner->access == ACCESS_HOST_ADDRESS && runner->remote.read_hidden)
               ? VISIBILITY_FULL
               : VISIBILITY_STORE_ONLY;
}

static bool announce(struct reader *reader, const struct run_mark *mark)
{
    if (figure_known(reader->inherited_at) &&
        !(mark->active && (!figure_known(mark->started) ||
                           clock_from_monotonic(mark->started) >= reader->inherited_at)))
        return false;
    reader->info.device = runner_device(&reader->runner);
    if (!figure_known(reader->info.device))
        return false;
    reader->source = hash_number(reader->source, (uint64_t)reader->info.device);
    describe(reader, likely_visibility(reader));
    return true;
}

static void find_device(struct reader *reader)
{
    const struct runner *runner = &reader->runner;
    char path[PATH_MAX];
    if (!remote_text(&runner->remote, runner->address, runner->layout->runner.device_library, path,
                     sizeof path))
        *path = '\0';
    const uint64_t hash = hash_text(HASH_START, path);
    if (!reader->device.layout || hash != reader->device_path)
        reader->device = reader->host.find_device(reader->host.context, path);
    reader->device_path = hash;
}

/* The runner takes these from a run's configuration while it prepares the run. */
static void read_configuration(struct reader *reader)
{
    const struct runner *runner = &reader->runner;
    const struct run_mark *mark = &reader->run->mark;
    char path[PATH_MAX];
    if (runner_prefix(runner, mark->context, path) && runner_is_still_at(runner, mark)) {
        reader->host.resolve(reader->host.context, path);
        memcpy(reader->prefix, path, sizeof path);
        if (*path && !reader->run->prefix)
            reader->run->prefix = prefix_as_seen_here(reader->info.pid, path);
    }
    if (runner->access == ACCESS_DEVICE_ADDRESS)
        find_device(reader);
    reader->run->visibility = runner_stats_are_off(runner, mark->context)
                                  ? VISIBILITY_STATS_OFF
                                  : likely_visibility(reader);
    describe(reader, reader->run->visibility);
}

static bool sample(struct reader *reader, const struct run_mark *mark)
{
    struct live_run *run = reader->run;
    reader->latest = run->mark = *mark;
    if (mark->active)
        reader->last_seen = reader->sender->now;
    run_clock_look(&reader->clock, reader->clock_host, run, reader->prefix);
    if (mark->phase == PHASE_PREPARING) {
        describe(reader, reader->info.visibility);
        return false;
    }
    if (!run->sampled)
        read_configuration(reader);
    const bool more = live_run_sample(run, &reader->runner, reader->device);
    describe(reader, run->visibility);
    return more;
}

/* When the next run began, or the latest moment at which it surely had not. */
static int64_t next_start(const struct reader *reader)
{
    const uint64_t epoch = reader->run->mark.epoch;
    struct run_mark mark;
    switch (runner_look(&reader->runner, &reader->latest, &mark)) {
    case RUNNER_GONE:
        return reader->last_seen + SHORTEST_RUN;
    case RUNNER_PRESENT:
        if (!mark.active && mark.epoch == reader->latest.epoch)
            return INT64_MAX;
        if (mark.epoch == epoch + 1 && mark.started > reader->run->mark.started)
            return clock_from_monotonic(mark.started);
        return reader->last_seen;
    default:
        return reader->last_seen;
    }
}

/* Asked once the file is open, so that it can't be of a run that starts after the answer. */
static bool is_runs_own(const struct reader *reader, const struct file_backfill *backfill)
{
    const struct live_run *run = reader->run;
    const int64_t offset = wall_offset();
    const int64_t written = file_backfill_written(backfill) - offset;
    const int64_t started = figure_known(run->mark.started)
                                ? clock_from_monotonic(run->mark.started)
                                : reader->first_seen;
    /* With no records to compare, the time alone has to decide. */
    const int64_t margin = run->order.sent > 0 ? 0 : FILE_TIME_ERROR;
    return llabs(offset - reader->wall_offset) < CLOCK_JUMP && written >= started &&
           written < next_start(reader) - margin &&
           !reader->host.is_shared(reader->host.context, reader->source, reader->prefix, started);
}

static struct file_backfill *open_own_file(const struct reader *reader)
{
    if (!*reader->prefix || reader->host.root < 0 ||
        reader->run->visibility == VISIBILITY_STATS_OFF)
        return NULL;
    char *path = memory_format("%s/scope_stats/scope_stats.jsonl", reader->prefix);
    struct file_backfill *backfill = file_backfill_open(reader->host.root, path, reader->run);
    free(path);
    if (backfill && is_runs_own(reader, backfill))
        return backfill;
    file_backfill_free(backfill);
    return NULL;
}

static void end_run(struct reader *reader, bool completed)
{
    struct live_run *run = reader->run;
    const bool cut_short =
        reader->died && !figure_known(live_run_code(run)) && !run->mark.result.failed;
    const struct command_end exit = cut_short ? run_clock_host_exit(reader->clock_host)
                                              : (struct command_end){UNKNOWN, UNKNOWN};
    /* A process that exited with 0, or while we were away, may well have finished its run first. */
    const bool died =
        cut_short && exit.status != 0 && (!reader->was_away || command_end_is_bad(exit));
    const enum ending ending =
        completed || (live_run_is_whole(run) && !died && (!cut_short || exit.status == 0))
            ? ENDING_SEEN
        : died ? ENDING_DIED
               : ENDING_NOT_SEEN;
    run_clock_end(&reader->clock, run, ending, exit);
    live_run_end(run, ending);
    live_run_free(run);
    reader->run = NULL;
    reader->latest.active = false;
    reader->last_length = reader->last_seen - reader->first_seen;
    reader->wall_offset = wall_offset();
}

/*
 * The file has what we lack: records, counters that were hidden, or proof of a proper end. One
 * whole run is compared with its file as well, if that takes no time to speak of.
 */
static void close_run(struct reader *reader)
{
    const struct live_run *run = reader->run;
    const bool worth_checking =
        reader->memory_check == MEMORY_UNCHECKED && run->order.sent <= CHECKED_RECORDS_LIMIT;
    if (!run->order.root_closed || run->visibility != VISIBILITY_FULL || reader->died ||
        worth_checking)
        reader->backfill = open_own_file(reader);
    if (!reader->backfill)
        end_run(reader, false);
}

static void go_on_completing(struct reader *reader)
{
    if (file_backfill_step(reader->backfill))
        return;
    struct live_run *run = reader->run;
    const bool may_be_anothers = reader->is_forked && !figure_known(run_path_rank(reader->prefix));
    const bool contradicts = !may_be_anothers && file_backfill_contradicts(reader->backfill, run);
    const bool completed = file_backfill_apply(reader->backfill, run);
    file_backfill_free(reader->backfill);
    reader->backfill = NULL;
    if (completed && run->order.sent > 0)
        reader->memory_check = MEMORY_AGREES;
    if (!contradicts) {
        end_run(reader, completed);
        return;
    }
    /* Records that were read too early say nothing against the layout. */
    if (run->order.misread == 0)
        reader->memory_check = MEMORY_DIFFERS;
    live_run_distrust_memory(run, "differ from those in its file");
    describe(reader, run->visibility);
    close_run(reader);
}

static bool is_new_run(const struct reader *reader, const struct run_mark *mark)
{
    if (mark->active || mark->epoch == 0)
        return mark->active && mark->epoch != reader->latest.epoch;
    /* It came and went between two looks. A context that is being reused has the old start. */
    return mark->epoch > reader->latest.epoch && mark->phase == PHASE_COMPLETE &&
           (mark->context == 0 || mark->started > reader->latest.started);
}

/* Its `inv`. Where that is out of sight, its epoch, which rises in step with it. */
static int64_t number_of(const struct reader *reader, const struct run_mark *mark)
{
    if (mark->number > 0)
        return mark->number;
    return reader->number + (int64_t)(mark->epoch - reader->latest.epoch) > 0
               ? reader->number + (int64_t)(mark->epoch - reader->latest.epoch)
               : (int64_t)mark->epoch;
}

static void begin_run(struct reader *reader, const struct run_mark *mark, bool looked_before)
{
    reader->number = number_of(reader, mark);
    reader->run = live_run_begin(reader->sender, reader->source, mark, reader->number);
    reader->run->began_in_sight = looked_before && !reader->was_away && mark->active;
    reader->first_seen = reader->last_seen = reader->sender->now;
    run_clock_begin(&reader->clock, reader->clock_host, reader->run, &reader->runner);
}

static void note_absence(struct reader *reader)
{
    const int64_t since = reader->looked_at;
    reader->looked_at = reader->sender->now = clock_now();
    if (figure_known(since) && reader->looked_at - since >= ABSENCE && reader->announced) {
        reader->was_away = true;
        send_own(reader, (struct feed_event){EVENT_UNWATCHED, .unwatched_since = since});
    }
}

static enum reader_state follow(struct reader *reader, struct run_mark mark)
{
    /* On attaching between runs, a later build still has the last one's records. */
    if (!mark.active && mark.context == 0 && !reader->run) {
        mark = run_mark_new();
        mark.epoch = store_leftover_epoch(&reader->runner);
        mark.phase = PHASE_COMPLETE;
    }
    if (!reader->run && is_new_run(reader, &mark)) {
        begin_run(reader, &mark, reader->tick_due > 0);
    } else if (!reader->run) {
        reader->wall_offset = wall_offset();
        describe(reader, reader->info.visibility);
        return READER_WAITING;
    } else if (!mark.active && mark.context == 0 && !reader->run->mark.active &&
               reader->run->mark.context == 0) {
        mark = reader->run->mark;
    }

    const bool same_run = mark.epoch == reader->run->mark.epoch;
    if (same_run && sample(reader, &mark))
        return READER_BUSY;
    if (same_run && mark.active)
        return READER_WAITING;
    run_clock_overtaken(&reader->clock, reader->run, &mark);
    close_run(reader);
    return READER_BUSY;
}

static void tick(struct reader *reader)
{
    if (reader->sender->now < reader->tick_due)
        return;
    reader->tick_due = reader->sender->now + (reader->run ? TICK_INTERVAL : IDLE_TICK_INTERVAL);
    send_own(reader, (struct feed_event){.kind = EVENT_TICK});
}

enum reader_state reader_poll(struct reader *reader)
{
    if (reader->backfill) {
        note_absence(reader);
        go_on_completing(reader);
        return READER_BUSY;
    }
    struct run_mark mark;
    const enum runner_state state =
        reader->gone ? RUNNER_GONE : runner_look(&reader->runner, &reader->latest, &mark);
    note_absence(reader);
    if (state == RUNNER_GONE && !reader->gone) {
        reader->gone = true;
        reader->died = !reader->host.is_alive(reader->host.context);
    }
    if (reader->gone && reader->run) {
        run_clock_overtaken(&reader->clock, reader->run, NULL);
        close_run(reader);
        return READER_BUSY;
    }
    if (reader->gone) {
        if (reader->announced)
            send_own(reader, (struct feed_event){.kind = EVENT_SOURCE_GONE});
        return READER_DONE;
    }
    if ((!reader->announced && !announce(reader, &mark)) || state == RUNNER_UNCLEAR)
        return READER_WAITING;
    const enum reader_state result = follow(reader, mark);
    reader->was_away &= result == READER_BUSY;
    tick(reader);
    return result;
}

/*
 * A finished run stays readable for about SHORTEST_RUN, so the longest interval misses nothing.
 * Looking more often is for runs that may be shorter, and for the counts and the code at the end.
 */
int64_t reader_interval(const struct reader *reader)
{
    const int64_t now = reader->sender->now;
    const struct live_run *run = reader->run;
    const bool may_be_short = reader->last_length < SHORTEST_RUN;
    if (may_be_short && reader->latest.epoch != 0 &&
        now - (run ? reader->first_seen : reader->last_seen) < 2 * SHORTEST_RUN)
        return SHORTEST_INTERVAL;
    return run && figure_known(run->orchestrated_at) &&
                   now - run->orchestrated_at < 2 * SHORTEST_RUN
               ? 2 * SHORTEST_INTERVAL
               : READER_LONGEST_INTERVAL;
}
