#include "app/app.h"

#include <event2/event.h>
#include <signal.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/path.h"
#include "feed/file_feed.h"
#include "feed/follow/follow.h"
#include "feed/live/live.h"
#include "feed/names/name_finder.h"
#include "feed/paths_feed.h"
#include "feed/ssh/ssh.h"
#include "model/intake/intake.h"

static const int64_t PROGRESS_INTERVAL = 500 * MILLISECOND;

void app_open(struct app *app, const struct options *options, enum retention retention)
{
    struct settings settings = options->settings;
    settings.retention = retention;
    *app = (struct app){
        .options = options, .loop = event_base_new(), .session = session_new(settings)};
    app->scheduler = feed_scheduler_new(app->loop);
    app->names = name_finder_new(app_sink(app));
}

void app_close(struct app *app)
{
    ARRAY_EACH (stop, &app->stop_signals)
        event_free(*stop);
    ARRAY_FREE(&app->stop_signals);
    ARRAY_FREE(&app->sinks);
    feed_scheduler_free(app->scheduler);
    selection_free(&app->selection);
    name_finder_free(app->names);
    session_free(app->session);
    event_base_free(app->loop);
}

static void clear_progress(struct app *app)
{
    if (app->shows_progress)
        fputs("\r\033[K", stderr);
    app->shows_progress = false;
}

static bool take_event(void *context, const struct feed_event *event, struct error *error)
{
    struct app *const app = context;
    if (!session_take(app->session, event, error))
        return false;
    if (event->kind == EVENT_WARNING && !app->has_screen) {
        clear_progress(app);
        fprintf(stderr, "scopetop: warning: %s\n", ARRAY_LAST(&app->session->warnings));
    }
    ARRAY_EACH (sink, &app->sinks)
        if (!sink_send(*sink, event, error))
            return false;
    return name_finder_take(app->names, event, error);
}

void app_add_sink(struct app *app, struct sink sink)
{
    ARRAY_PUSH(&app->sinks, sink);
}

void app_remove_sink(struct app *app, const void *context)
{
    for (size_t i = app->sinks.count; i-- > 0;)
        if (app->sinks.items[i].context == context)
            ARRAY_REMOVE(&app->sinks, i, 1);
}

struct sink app_sink(struct app *app)
{
    return (struct sink){take_event, app};
}

static bool add_followed(struct app *app, const char *path, size_t index, struct error *error)
{
    struct feed feed;
    if (!follow_feed_open(path, index, app->selection.sink, &feed, error))
        return false;
    feed_scheduler_add(app->scheduler, feed);
    return true;
}

void app_follow_log(struct app *app, const char *path, bool may_appear)
{
    const struct file_request request = {.path = path,
                                         .role = FILE_LOG,
                                         .follow = true,
                                         .ends = &app->logs_end,
                                         .may_appear = may_appear};
    feed_scheduler_add(app->scheduler, file_feed_new(&request, app_sink(app)));
}

static bool add_files(struct app *app, bool follow, struct error *error)
{
    struct selection *const selection = &app->selection;
    if (!selection_open(selection, app->options, app_sink(app), error))
        return false;
    const struct feed files = paths_feed_new(selection->sink);
    paths_feed_seek(files, selection->times.since, selection->times.until);
    feed_scheduler_add(app->scheduler, selection_feed(selection, files));
    for (size_t i = 0; i < app->options->paths.count; i++) {
        const char *const path = app->options->paths.items[i];
        if (follow ? !add_followed(app, path, i, error)
                   : !paths_feed_add(files, path, false, error))
            return false;
    }
    ARRAY_EACH (path, &app->options->logs) {
        if (follow)
            app_follow_log(app, *path, false);
        else if (!paths_feed_add(files, *path, true, error))
            return false;
    }
    return true;
}

static bool add_processes(struct app *app, enum app_span span, struct error *error)
{
    const struct live_options live = {.pid = (pid_t)app->options->pid,
                                      .names = &app->options->layout,
                                      .once = span == APP_AS_IT_STANDS,
                                      .logs = app->options->logs.items,
                                      .log_count = app->options->logs.count,
                                      .timeout = app->options->settings.stall_after};
    if (!live_feed_open(&live, app_sink(app), &app->processes, error))
        return false;
    feed_scheduler_add(app->scheduler, app->processes);
    return true;
}

static bool add_hosts(struct app *app, enum app_span span, struct error *error)
{
    const struct options *const options = app->options;
    const struct ssh_options ssh = {options->hosts, options->ssh, options->remote_path,
                                    span == APP_AS_IT_STANDS, options->settings.stall_after};
    return ssh_add_feeds(&ssh, app_sink(app), app->scheduler, error);
}

bool app_read_names(struct app *app, struct error *error)
{
    ARRAY_EACH (path, &app->options->paths)
        if (path_is_folder(*path))
            name_finder_add_folder(app->names, *path);
    ARRAY_EACH (path, &app->options->names)
        if (!name_finder_add_given(app->names, *path, error))
            return false;
    return true;
}

bool app_add_feeds(struct app *app, enum app_span span, struct error *error)
{
    const struct options *const options = app->options;
    const bool logs_alone =
        span == APP_AS_IT_STANDS && options->logs.count > 0 && !options->pid && !options->hosts;
    const bool live = options->paths.count == 0 && !logs_alone;
    return app_read_names(app, error) &&
           add_files(app, span == APP_AS_IT_GOES && (live || options->follow), error) &&
           (!live || (options->hosts ? add_hosts : add_processes)(app, span, error));
}

bool app_check_hosts(const struct app *app, struct error *error)
{
    struct buffer names = {0};
    ARRAY_EACH (source, &app->session->sources)
        if ((*source)->info.kind == SOURCE_HOST && (*source)->info.visibility == VISIBILITY_NONE)
            buffer_format(&names, "%s%s", names.length ? ", " : "", (*source)->label);
    const bool fine = !app->options->hosts || !names.length ||
                      error_set(error, "nothing could be read from %s", names.bytes);
    buffer_free(&names);
    return fine;
}

static void show_progress(struct app *app)
{
    const struct feed_progress progress = feed_scheduler_progress(app->scheduler);
    if (!progress.activity)
        return;
    fprintf(stderr, "\r%.70s %s\033[K", progress.activity,
            progress.percent < 0 ? "" : format_percent(progress.percent).text);
    app->shows_progress = true;
}

static bool check_feeds(const struct app *app, struct error *error)
{
    const struct error *const failure = feed_scheduler_failure(app->scheduler);
    if (failure)
        *error = *failure;
    return !failure;
}

bool app_read_all(struct app *app, struct error *error)
{
    const bool watched = !app->has_screen && isatty(STDERR_FILENO);
    int64_t next_progress = clock_now() + PROGRESS_INTERVAL;
    while (!feed_scheduler_is_done(app->scheduler) && !feed_scheduler_failure(app->scheduler) &&
           event_base_loop(app->loop, EVLOOP_ONCE) == 0) {
        if (watched && clock_now() >= next_progress) {
            show_progress(app);
            next_progress = clock_now() + PROGRESS_INTERVAL;
        }
    }
    clear_progress(app);
    session_match_logs(app->session);
    return check_feeds(app, error);
}

static void on_stop_signal(evutil_socket_t number, short what, void *loop)
{
    (void)number, (void)what;
    event_base_loopbreak(loop);
}

void app_catch_stop_signals(struct app *app)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction hangup;
    const bool under_nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        ARRAY_PUSH(&app->stop_signals,
                   evsignal_new(app->loop, SIGNALS[i], on_stop_signal, app->loop));
        if (SIGNALS[i] != SIGHUP || !under_nohup)
            evsignal_add(ARRAY_LAST(&app->stop_signals), NULL);
    }
}

bool app_run(struct app *app, bool (*is_over)(const struct app *app), struct error *error)
{
    while (!is_over(app) && event_base_loop(app->loop, EVLOOP_ONCE) == 0 &&
           !event_base_got_break(app->loop))
        app->logs_end = feed_scheduler_has_ended(app->scheduler, app->processes);
    return check_feeds(app, error);
}
