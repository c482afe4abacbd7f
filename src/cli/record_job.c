#include "cli/record_job.h"

#include <event2/event.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "app/recorder.h"
#include "app/recorder_status.h"
#include "base/path.h"
#include "base/text.h"
#include "feed/job/job.h"
#include "feed/job/signals.h"
#include "feed/live/live.h"
#include "model/intake/intake.h"
#include "output/report/closing_lines.h"

struct wrapper {
    struct app app;
    struct recorder recorder;
    struct taps *taps;
    struct job job;
};

/* It may have left a worker behind, and the end of the last one has yet to be seen. */
static bool has_runtime_process(const struct app *app)
{
    ARRAY_EACH (source, &app->session->sources)
        if ((*source)->info.kind == SOURCE_PROCESS && !(*source)->gone && !(*source)->only_logged)
            return !feed_scheduler_has_ended(app->scheduler, app->processes);
    return false;
}

static bool is_over(struct wrapper *wrapper)
{
    struct app *const app = &wrapper->app;
    if (wrapper->job.pid)
        return false;
    app->logs_end |= job_is_over(&wrapper->job) && !has_runtime_process(app);
    return signals_came_for_us() || (app->logs_end && feed_scheduler_is_done(app->scheduler));
}

static void send_command_end(struct wrapper *wrapper, int status)
{
    const struct command_end end = {WIFEXITED(status) ? WEXITSTATUS(status) : UNKNOWN,
                                    WIFSIGNALED(status) ? WTERMSIG(status) : UNKNOWN};
    const struct feed_event event = {EVENT_COMMAND_ENDED, .time = clock_now(), .command_end = &end};
    sink_send(app_sink(&wrapper->app), &event, &(struct error){""});
}

static void on_child(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    struct wrapper *const wrapper = context;
    const pid_t job = wrapper->job.pid;
    int status = 0;
    for (pid_t child = 0; (child = job_reap(&wrapper->job, &status));)
        if (child == job)
            send_command_end(wrapper, status);
        else
            failure_hook_reaped(&wrapper->recorder.hook, child, status);
}

/* A file that is the job's output is searched in any case. */
static void follow_logs(struct app *app)
{
    ARRAY_EACH (path, &app->options->logs)
        if (!path_is_same_file(*path, "/proc/self/fd/1") &&
            !path_is_same_file(*path, "/proc/self/fd/2"))
            app_follow_log(app, *path, true);
}

static bool open_taps(struct wrapper *wrapper, struct error *error)
{
    char *const library = taps_find_library(error);
    wrapper->taps = library ? taps_open(library, error) : NULL;
    free(library);
    return wrapper->taps;
}

static bool start_job(struct wrapper *wrapper, struct error *error)
{
    const struct options *const options = wrapper->app.options;
    const bool capture_has_output = strcmp(options->output, "-") == 0;
    const struct job_options job = {
        options->job, capture_has_output ? STDERR_FILENO : STDOUT_FILENO, wrapper->taps};
    const struct live_options descendants = {.pid = getpid(),
                                             .names = &wrapper->app.options->layout,
                                             .own_job = true,
                                             .job_is_over = &wrapper->app.logs_end,
                                             .logs = options->logs.items,
                                             .log_count = options->logs.count,
                                             .read_hidden = wrapper->taps ? taps_read : NULL,
                                             .hidden_context = wrapper->taps};
    const struct sink sink = app_sink(&wrapper->app);
    if (!live_feed_open(&descendants, sink, &wrapper->app.processes, error))
        return false;
    feed_scheduler_add(wrapper->app.scheduler, wrapper->app.processes);
    if (!job_start(&wrapper->job, &job, error))
        return false;
    job_add_feeds(&wrapper->job, options->job[0], sink, wrapper->app.scheduler);
    follow_logs(&wrapper->app);
    return true;
}

/* Nothing that goes wrong here ends the job, so it is said at once and the wait goes on. */
static void wait_for_job(struct wrapper *wrapper)
{
    bool has_named_feed = false;
    bool has_named_recorder = false;
    while (!is_over(wrapper)) {
        event_base_loop(wrapper->app.loop, EVLOOP_ONCE);
        if (wrapper->taps)
            taps_update(wrapper->taps);
        const struct error *const failure = feed_scheduler_failure(wrapper->app.scheduler);
        if (failure && !has_named_feed)
            recorder_say(&wrapper->recorder, "warning: %s", failure->text);
        if (wrapper->recorder.failed && !has_named_recorder)
            recorder_say(&wrapper->recorder, "recording has stopped, and the job goes on: %s",
                         wrapper->recorder.failure.text);
        has_named_feed = failure;
        has_named_recorder = wrapper->recorder.failed;
    }
}

static void print_outcome(struct session *session, const char *capture)
{
    session_match_logs(session);
    closing_lines_write(stderr, session, strcmp(capture, "-") != 0 ? capture : NULL);
}

static void run_job(struct wrapper *wrapper, struct error *error)
{
    struct event *const child = evsignal_new(wrapper->app.loop, SIGCHLD, on_child, wrapper);
    evsignal_add(child, NULL);
    if (start_job(wrapper, error)) {
        wait_for_job(wrapper);
        struct error already_said;
        recorder_close(&wrapper->recorder, wrapper->recorder.failed ? &already_said : error);
        print_outcome(wrapper->app.session, wrapper->app.options->output);
    } else {
        recorder_abandon(&wrapper->recorder);
    }
    event_free(child);
}

int record_job(const struct options *options, struct error *error)
{
    struct wrapper wrapper = {.job = JOB_NOT_STARTED};
    app_open(&wrapper.app, options, RETAIN_RECENT);
    const bool ready = app_read_names(&wrapper.app, error) &&
                       (!options->tap || open_taps(&wrapper, error)) &&
                       recorder_open(&wrapper.recorder, &wrapper.app, false, error);
    if (ready)
        run_job(&wrapper, error);
    app_close(&wrapper.app);
    job_close(&wrapper.job);
    taps_close(wrapper.taps);
    return ready ? job_exit_status(&wrapper.job) : STATUS_ERROR;
}
