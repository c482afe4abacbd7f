#include "app/recorder.h"

#include <event2/event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

/* A file is promised a frame every second. Someone is probably watching a stream. */
#define FILE_INTERVAL (900 * MILLISECOND)
#define STREAM_INTERVAL (250 * MILLISECOND)
#define URGENT_SPACING (20 * MILLISECOND) /* a failure is many events: they share a frame */

static void describe(const struct recorder *recorder, struct buffer *line)
{
    const struct parts *const parts = capture_writer_parts(recorder->writer);
    buffer_format(line, "%s run%s", format_exact(recorder->runs).text, text_plural(recorder->runs));
    if (recorder->bad_runs)
        buffer_format(line, " (%s FAILED)", format_exact(recorder->bad_runs).text);
    buffer_format(line, ", %s record%s, %s", format_exact(recorder->records).text,
                  text_plural(recorder->records), format_size(parts->total_size).text);
    if (parts->count > 1)
        buffer_format(line, " in %d files", parts->count);
}

static void clear_status(const struct recorder *recorder)
{
    if (recorder->shows_status)
        fputs("\r\033[K", stderr);
}

static void show_status(const struct recorder *recorder)
{
    struct buffer line = {0};
    buffer_add_text(&line, "recording: ");
    describe(recorder, &line);
    const char *const activity = feed_scheduler_progress(recorder->app->scheduler).activity;
    if (activity) {
        buffer_add_text(&line, "; ");
        text_add_safe(&line, activity, strlen(activity));
    }
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t shown = (size_t)figure_min((int64_t)line.length, window.ws_col ? window.ws_col - 1 : 79);
    while ((line.bytes[shown] & 0xc0) == 0x80) /* not inside a character */
        shown--;
    fprintf(stderr, "\r%.*s\033[K", (int)shown, line.bytes);
    buffer_free(&line);
}

static void fail(struct recorder *recorder)
{
    struct error again;
    capture_writer_close(recorder->writer, &again);
    recorder->writer = NULL;
    recorder->failed = true;
    event_base_loopbreak(recorder->app->loop);
}

static void flush(evutil_socket_t unused, short what, void *context)
{
    (void)unused, (void)what;
    struct recorder *const recorder = context;
    if (!recorder->writer)
        return;
    recorder->flushed_at = clock_now();
    if (!capture_writer_flush(recorder->writer, &recorder->failure))
        fail(recorder);
    else if (recorder->shows_status && tcgetpgrp(STDERR_FILENO) == getpgrp())
        show_status(recorder);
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

static bool tells_of_failure(const struct recorder *recorder, const struct feed_event *event)
{
    switch (event->kind) {
    case EVENT_LOG_ENTRY:
        return event->entry->kind != LOG_RECONCILE && event->entry->kind != LOG_WINDOW_BLOCKED &&
               event->entry->kind != LOG_HEAP_BLOCKED;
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

static void count(struct recorder *recorder, const struct feed_event *event)
{
    if (event->kind == EVENT_RECORDS)
        recorder->records += (int64_t)event->batch->count;
    recorder->runs = (int64_t)recorder->app->session->runs_begun;
    recorder->bad_runs += event->kind == EVENT_RUN_ENDED && tells_of_failure(recorder, event);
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

static bool take(void *context, const struct feed_event *event, struct error *error)
{
    struct recorder *const recorder = context;
    (void)error; /* the feeds go on: a job's verdict is still worth having with a full disk */
    if (event->kind == EVENT_WARNING && recorder->shows_status) {
        clear_status(recorder);
        fprintf(stderr, "scopetop: warning: %s\n", ARRAY_LAST(&recorder->app->session->warnings));
    }
    if (!recorder->writer)
        return true;
    count(recorder, event);
    const struct feed_event unique = made_unique(recorder, event);
    if (!sink_send(capture_writer_sink(recorder->writer), &unique, &recorder->failure))
        fail(recorder);
    else if (figure_known(event->time) && tells_of_failure(recorder, event))
        flush_soon(recorder);
    return true;
}

bool recorder_open(struct recorder *recorder, struct app *app, bool shows_status,
                   struct error *error)
{
    const struct options *const options = app->options;
    *recorder =
        (struct recorder){.app = app, .opened_at = clock_now(), .shows_status = shows_status};
    recorder->writer = capture_writer_open(
        &(struct capture_options){options->output, options->force, options->max_size}, error);
    if (!recorder->writer)
        return false;
    app_add_sink(app, (struct sink){take, recorder});
    app->has_screen = shows_status;

    const struct timeval interval =
        clock_timeval(strcmp(options->output, "-") == 0 ? STREAM_INTERVAL : FILE_INTERVAL);
    recorder->flush_timer = event_new(app->loop, -1, EV_PERSIST, flush, recorder);
    recorder->urgent_flush = evtimer_new(app->loop, flush, recorder);
    evtimer_add(recorder->flush_timer, &interval);
    /* From the start the file is known for a capture, and a remote watcher knows that we run. */
    if (!options->paths.count)
        flush_soon(recorder);
    return true;
}

static void detach(struct recorder *recorder)
{
    app_remove_sink(recorder->app, recorder);
    event_free(recorder->flush_timer);
    event_free(recorder->urgent_flush);
    clear_status(recorder);
}

bool recorder_close(struct recorder *recorder, struct error *error)
{
    detach(recorder);
    struct buffer summary = {0};
    if (recorder->writer && recorder->shows_status &&
        capture_writer_flush(recorder->writer, &recorder->failure))
        describe(recorder, &summary);
    if (recorder->writer)
        recorder->failed = !capture_writer_close(recorder->writer, &recorder->failure);
    if (recorder->failed)
        *error = recorder->failure;
    else if (summary.length)
        fprintf(stderr, "recorded %s\n", summary.bytes);
    buffer_free(&summary);
    return !recorder->failed;
}

void recorder_abandon(struct recorder *recorder)
{
    detach(recorder);
    struct error ignored;
    if (recorder->writer)
        capture_writer_close(recorder->writer, &ignored);
    const char *const path = recorder->app->options->output;
    struct stat status;
    if (strcmp(path, "-") != 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}
