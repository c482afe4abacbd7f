#include "app/recorder.h"

#include <event2/event.h>
#include <signal.h>
#include <stdio.h>

#include "app/recorder_status.h"
#include "base/clock.h"

/* A killed recorder loses less than a second of a file. Someone is probably watching a stream. */
#define FILE_INTERVAL (800 * MILLISECOND)
#define STREAM_INTERVAL (250 * MILLISECOND)
#define URGENT_SPACING (20 * MILLISECOND) /* a failure is many events: they share a frame */
#define CHECK_INTERVAL (250 * MILLISECOND)

static void fail(struct recorder *recorder)
{
    capture_writer_close(recorder->writer, &(struct error){""});
    event_del(recorder->room);
    recorder->writer = NULL;
    recorder->failed = true;
    event_base_loopbreak(recorder->app->loop);
}

/* Follows up a call on the writer, which has put any error in `failure`. */
static void conclude(struct recorder *recorder, bool has_worked)
{
    if (!has_worked) {
        fail(recorder);
        return;
    }
    const struct backlog *const backlog = &capture_writer_output(recorder->writer)->backlog;
    if (backlog->obstacle == WRITE_WOULD_BLOCK)
        event_add(recorder->room, NULL);
    if (recorder->waits_for_disk == (backlog->obstacle == WRITE_DISK_FULL))
        return;
    recorder->waits_for_disk = !recorder->waits_for_disk;
    if (recorder->waits_for_disk)
        recorder_say(recorder, "%s; waiting for space", backlog->cause.text);
    else
        recorder_say(recorder, "the disk has space again, and recording goes on");
}

static void on_room(evutil_socket_t unused, short what, void *context)
{
    (void)unused, (void)what;
    struct recorder *const recorder = context;
    conclude(recorder, capture_writer_retry(recorder->writer, &recorder->failure));
}

static void flush(struct recorder *recorder)
{
    recorder->flushed_at = clock_now();
    if (recorder->writer)
        conclude(recorder, capture_writer_flush(recorder->writer, &recorder->failure));
}

static void on_flush_timer(evutil_socket_t unused, short what, void *context)
{
    (void)unused, (void)what;
    struct recorder *const recorder = context;
    flush(recorder);
    if (recorder->writer)
        recorder_show_status(recorder);
}

static void flush_soon(struct recorder *recorder)
{
    const struct timeval wait = clock_timeval(recorder->flushed_at + URGENT_SPACING - clock_now());
    if (!evtimer_pending(recorder->urgent_flush, NULL))
        evtimer_add(recorder->urgent_flush, &wait);
}

static const struct run *run_of(const struct recorder *recorder, const struct feed_event *event)
{
    const struct source *const source = session_find_source(recorder->app->session, event->source);
    return source ? source_find_run(source, event->run) : NULL;
}

/* Not a wait, nor an error that a healthy job may print all day. */
static bool entry_shows_failure(const struct log_entry *entry)
{
    const enum log_kind kind = entry->kind;
    return !log_entry_may_be_the_jobs(entry) && kind != LOG_ERROR && kind != LOG_RECONCILE &&
           kind != LOG_WINDOW_BLOCKED && kind != LOG_HEAP_BLOCKED && kind != LOG_STALL_DUMP;
}

static bool shows_failure(const struct recorder *recorder, const struct feed_event *event)
{
    switch (event->kind) {
    case EVENT_LOG_ENTRY:
        return entry_shows_failure(event->entry);
    case EVENT_COUNTERS:
        return event->counters->fatal;
    case EVENT_READING:
        return event->reading->code > 0 || event->reading->scheduler_code > 0;
    case EVENT_RUN_ENDED:
        return run_of(recorder, event) && run_of(recorder, event)->failed;
    default:
        return false;
    }
}

/* A job reuses its output path, and two captures made from it must not pass for one run. */
static struct feed_event made_unique(const struct recorder *recorder,
                                     const struct feed_event *event)
{
    const struct source *const source = session_find_source(recorder->app->session, event->source);
    struct feed_event unique = *event;
    if (source && source->info.kind == SOURCE_FILE)
        unique.run ^= (uint64_t)recorder->opened_at;
    return unique;
}

static void protect_failure(void *context, const struct run *run)
{
    struct recorder *const recorder = context;
    if (!recorder->writer)
        return;
    capture_writer_note_failure(recorder->writer, run ? run->first_seen : UNKNOWN);
    if (recorder->is_live)
        flush_soon(recorder);
}

static bool take(void *context, const struct feed_event *event, struct error *error)
{
    struct recorder *const recorder = context;
    (void)error; /* the feeds go on: a job's verdict is worth having even with no capture */
    if (event->kind == EVENT_WARNING)
        recorder_say(recorder, "warning: %s", ARRAY_LAST(&recorder->app->session->warnings));
    if (!recorder->writer)
        return true;
    if (event->kind == EVENT_RECORDS)
        recorder->records += (int64_t)event->batch->count;
    const struct feed_event unique = made_unique(recorder, event);
    conclude(recorder,
             sink_send(capture_writer_sink(recorder->writer), &unique, &recorder->failure));
    if (shows_failure(recorder, event))
        protect_failure(recorder, run_of(recorder, event));
    return true;
}

static void call_hook(struct recorder *recorder, const struct run *run, const char *kind)
{
    if (!recorder->app->options->on_failure)
        return;
    flush(recorder); /* the command may read the capture */
    failure_hook_call(&recorder->hook, run, kind);
}

static void report_failure(void *context, const struct run *run, enum verdict_kind kind)
{
    struct recorder *const recorder = context;
    /* What a log held before a restart was the earlier recorder's to report. */
    if (recorder->is_resumed && recorder->is_live && !figure_known(run->last_seen))
        return;
    recorder->failures++;
    call_hook(recorder, run, verdict_kind_key(kind));
}

static void on_check_timer(evutil_socket_t unused, short what, void *context)
{
    (void)unused, (void)what;
    struct recorder *const recorder = context;
    /* In a file that is half read, a run may only seem to have stalled or failed. */
    if (recorder->is_live)
        failure_watch_check(&recorder->watch, recorder->app->session, clock_now(), false);
    failure_hook_tend(&recorder->hook);
}

static struct event *start_timer(struct recorder *recorder, event_callback_fn callback,
                                 int64_t interval)
{
    const struct timeval period = clock_timeval(interval);
    struct event *const timer = event_new(recorder->app->loop, -1, EV_PERSIST, callback, recorder);
    evtimer_add(timer, &period);
    return timer;
}

static bool open_outputs(struct recorder *recorder, struct error *error)
{
    const struct options *const options = recorder->app->options;
    const struct capture_options capture = {.path = options->output,
                                            .force = options->force,
                                            .max_size = options->max_size,
                                            .keep = options->keep,
                                            .append = options->append,
                                            .clock = recorder->is_live ? clock_now : NULL};
    if (!options->listen || metrics_service_open(&recorder->service, recorder->app, error))
        recorder->writer = capture_writer_open(&capture, error);
    if (!recorder->writer)
        metrics_service_close(&recorder->service);
    return recorder->writer;
}

bool recorder_open(struct recorder *recorder, struct app *app, bool shows_status,
                   struct error *error)
{
    *recorder = (struct recorder){
        .app = app,
        .watch = {.notice = protect_failure, .report = report_failure, .context = recorder},
        .hook = {.app = app},
        .opened_at = clock_now(),
        .is_live = !app->options->paths.count && !app->options->once,
        .shows_status = shows_status};
    if (!open_outputs(recorder, error))
        return false;
    app_add_sink(app, (struct sink){take, recorder});
    app->has_screen = true;
    metrics_service_announce(&recorder->service);

    const struct parts *const parts = &capture_writer_output(recorder->writer)->parts;
    recorder->is_resumed = parts->is_resumed;
    recorder->flush_timer =
        start_timer(recorder, on_flush_timer, parts->is_stream ? STREAM_INTERVAL : FILE_INTERVAL);
    recorder->check_timer = start_timer(recorder, on_check_timer, CHECK_INTERVAL);
    recorder->urgent_flush = evtimer_new(app->loop, on_flush_timer, recorder);
    recorder->room = event_new(app->loop, parts->fd, EV_WRITE, on_room, recorder);
    /* From the start the file is known for a capture, and a remote watcher knows that we run. */
    if (!app->options->paths.count)
        flush_soon(recorder);
    return true;
}

/* Call it once the writer is closed. */
static void release(struct recorder *recorder)
{
    recorder->writer = NULL;
    metrics_service_close(&recorder->service);
    failure_hook_close(&recorder->hook);
    failure_watch_free(&recorder->watch);
    app_remove_sink(recorder->app, recorder);
    event_free(recorder->flush_timer);
    event_free(recorder->check_timer);
    event_free(recorder->urgent_flush);
    event_free(recorder->room);
    recorder_clear_status(recorder);
}

/* Not an exit status or Ctrl-C, which are the command's own affair and its user's. */
static bool command_has_crashed(const struct session *session)
{
    const int64_t number = session->command.signal;
    return number == SIGSEGV || number == SIGBUS || number == SIGABRT || number == SIGILL ||
           number == SIGFPE || number == SIGKILL;
}

bool recorder_close(struct recorder *recorder, struct error *error)
{
    failure_watch_check(&recorder->watch, recorder->app->session, clock_now(), true);
    if (!recorder->failures && command_has_crashed(recorder->app->session))
        call_hook(recorder, NULL, "command-crashed");
    if (recorder->shows_status)
        flush(recorder);
    char *const summary =
        recorder->writer && recorder->shows_status ? recorder_describe(recorder) : NULL;
    event_del(recorder->room);
    if (recorder->writer)
        recorder->failed = !capture_writer_close(recorder->writer, &recorder->failure);
    release(recorder);
    if (recorder->failed)
        *error = recorder->failure;
    else if (summary)
        fprintf(stderr, "recorded %s\n", summary);
    free(summary);
    return !recorder->failed;
}

bool recorder_has_replaced_nothing(const struct recorder *recorder)
{
    return recorder->writer && capture_writer_output(recorder->writer)->parts.must_replace;
}

void recorder_abandon(struct recorder *recorder)
{
    event_del(recorder->room);
    if (recorder->writer)
        capture_writer_discard(recorder->writer);
    release(recorder);
}
