/* scopetop record: processes, hosts or files into a capture. record_job.c wraps a command. */
#include "cli/commands.h"

#include <event2/event.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/recorder.h"
#include "cli/record_job.h"

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* Were one closed, the capture would take its number, and a job's output would land in it. */
static void fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)!open("/dev/null", O_RDWR);
}

static bool check_output_is_no_input(const struct options *options, struct error *error)
{
    struct stat output;
    struct stat input;
    if (stat(options->output, &output) != 0)
        return true;
    ARRAY_EACH (path, &options->paths)
        if (stat(*path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return error_set(error, "%s is both the input and the output", options->output);
    return true;
}

static void on_stop_signal(evutil_socket_t number, short what, void *loop)
{
    (void)number, (void)what;
    event_base_loopbreak(loop);
}

static void on_step(void *context)
{
    const struct app *const app = context;
    if (feed_scheduler_is_done(app->scheduler))
        event_base_loopbreak(app->loop);
}

static bool is_under_nohup(void)
{
    struct sigaction action;
    return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static bool record_feeds(struct app *app, struct error *error)
{
    struct recorder recorder;
    const enum app_span span = app->options->once ? APP_AS_IT_STANDS : APP_AS_IT_GOES;
    /* The feeds first, so that --force destroys nothing for the sake of a mistyped name. */
    if (!app_add_feeds(app, span, error) ||
        !recorder_open(&recorder, app, isatty(STDERR_FILENO), error))
        return false;
    feed_scheduler_on_step(app->scheduler, on_step, app);
    event_base_dispatch(app->loop);

    const struct error *const failure = feed_scheduler_failure(app->scheduler);
    if (failure && !recorder.runs)
        recorder_abandon(&recorder);
    else if (!recorder_close(&recorder, error))
        return false;
    if (failure)
        *error = *failure;
    return !failure && (!app->options->once || app_check_hosts(app, error));
}

static bool record_until_stopped(struct app *app, struct error *error)
{
    struct event *stops[COUNT_OF(STOP_SIGNALS)];
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        stops[i] = evsignal_new(app->loop, STOP_SIGNALS[i], on_stop_signal, app->loop);
        if (STOP_SIGNALS[i] != SIGHUP || !is_under_nohup())
            evsignal_add(stops[i], NULL);
    }
    const bool ok = record_feeds(app, error);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        event_free(stops[i]);
    return ok;
}

int cmd_record(const struct options *options, struct error *error)
{
    if (!check_output_is_no_input(options, error))
        return STATUS_ERROR;
    fill_standard_descriptors();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    if (options->job)
        return record_job(options, error);

    struct app app;
    app_open(&app, options, RETAIN_RECENT);
    const bool ok = record_until_stopped(&app, error);
    app_close(&app);
    return ok ? STATUS_FINE : STATUS_ERROR;
}
