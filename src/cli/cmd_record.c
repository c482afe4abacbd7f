/* scopetop record: processes, hosts or files into a capture. record_job.c wraps a command. */
#include "cli/commands.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "app/recorder.h"
#include "cli/record_job.h"
#include "feed/job/signals.h"

/* If one were closed, the capture would take its number, and a job's output would land in it. */
static void fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)!open("/dev/null", O_RDWR);
}

static bool is_done(const struct app *app)
{
    return feed_scheduler_is_done(app->scheduler);
}

static bool record_feeds(struct app *app, struct error *error)
{
    struct recorder recorder;
    const enum app_span span = app->options->once ? APP_AS_IT_STANDS : APP_AS_IT_GOES;
    /* The feeds first, so that --force destroys nothing for the sake of a mistyped name. */
    if (!app_add_feeds(app, span, error) ||
        !recorder_open(&recorder, app, isatty(STDERR_FILENO), error))
        return false;

    struct error failure;
    const bool fed = app_run(app, is_done, &failure);
    if (!fed && (!app->session->runs_begun || recorder_has_replaced_nothing(&recorder)))
        recorder_abandon(&recorder);
    else if (!recorder_close(&recorder, error))
        return false;
    if (!fed)
        *error = failure;
    return fed && (!app->options->once || app_check_hosts(app, error));
}

int cmd_record(const struct options *options, struct error *error)
{
    fill_standard_descriptors();
    signals_disarm(SIGXFSZ); /* a limit on file size is then an error like a full disk */
    if (options->job)
        return record_job(options, error);

    struct app app;
    app_open(&app, options, RETAIN_RECENT);
    app_catch_stop_signals(&app);
    const bool ok = record_feeds(&app, error);
    app_close(&app);
    return ok ? STATUS_FINE : STATUS_ERROR;
}
