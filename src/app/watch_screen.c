#include "app/watch_screen.h"

#include <errno.h>
#include <event2/event.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "app/save.h"
#include "app/screen_loop.h"
#include "model/intake/intake.h"
#include "tui/dashboard.h"

struct watch {
    struct app *app;
    struct dashboard *dashboard;
    struct screen_loop *screen;
    struct saver *saver;
    bool live;
    uint64_t revision; /* of the session, at the last step */
    size_t sources;
};

static struct activity describe_feeds(void *context)
{
    const struct feed_scheduler *const scheduler = ((const struct watch *)context)->app->scheduler;
    const struct feed_progress progress = feed_scheduler_progress(scheduler);
    const struct error *const failure = feed_scheduler_failure(scheduler);
    return (struct activity){progress.activity, progress.percent, failure ? failure->text : NULL,
                             feed_scheduler_is_done(scheduler)};
}

static bool start_saving(void *context, const char *path, struct error *error)
{
    const struct watch *const watch = context;
    return saver_start(watch->saver, watch->app->session, path, error);
}

static void on_saved(void *context, const char *path, const char *failure)
{
    const struct watch *const watch = context;
    if (watch->screen) {
        dashboard_report_save(watch->dashboard, path, failure);
        screen_loop_hurry(watch->screen);
    } else if (failure) {
        fprintf(stderr, "scopetop: not saved: %s\n", failure);
    }
}

/* If the input gave nothing, print an error and open no screen. */
static bool has_failed_outright(const struct app *app)
{
    if (!feed_scheduler_failure(app->scheduler) || !feed_scheduler_is_done(app->scheduler))
        return false;
    ARRAY_EACH (source, &app->session->sources) {
        if ((*source)->runs.count > 0)
            return false;
    }
    return true;
}

static void on_step(void *context)
{
    struct watch *const watch = context;
    const struct app *const app = watch->app;
    const bool changed = app->session->revision != watch->revision;
    const bool paused = dashboard_is_paused(watch->dashboard);
    const bool first_data =
        changed && dashboard_is_empty(watch->dashboard) &&
        (app->session->sources.count != watch->sources || app->session->bytes > 0);
    watch->revision = app->session->revision;
    watch->sources = app->session->sources.count;

    if (has_failed_outright(app))
        screen_loop_stop(watch->screen);
    else if (first_data || (feed_scheduler_is_done(app->scheduler) && !(paused && watch->live)))
        screen_loop_hurry(watch->screen);
    else if (!paused && (changed || feed_scheduler_is_busy(app->scheduler) ||
                         dashboard_is_empty(watch->dashboard)))
        screen_loop_touch(watch->screen);
}

static bool check_source_dir(const char *path, struct error *error)
{
    struct stat status;
    if (path && stat(path, &status) != 0)
        return error_set(error, "--source-dir %s: %s", path, strerror(errno));
    return !path || S_ISDIR(status.st_mode) ||
           error_set(error, "--source-dir %s: not a folder", path);
}

/* The dashboard only reads the session, so logs are matched to runs before each frame and key. */
static struct screen updated_screen(const struct watch *watch)
{
    session_match_logs(watch->app->session);
    return dashboard_screen(watch->dashboard);
}

static void draw(void *self, struct frame *frame)
{
    const struct screen screen = updated_screen(self);
    screen.ops->draw(screen.self, frame);
}

static enum screen_reply press(void *self, int key)
{
    const struct screen screen = updated_screen(self);
    return screen.ops->press(screen.self, key);
}

static const struct screen_ops OPS = {draw, press};

static bool show(struct watch *watch, struct error *error)
{
    struct app *const app = watch->app;
    watch->screen = screen_loop_new(app->loop, app->options, (struct screen){&OPS, watch}, error);
    if (!watch->screen)
        return false;
    feed_scheduler_on_step(app->scheduler, on_step, watch);
    watch->saver = saver_new(app->loop, on_saved, watch);
    screen_loop_run(watch->screen);
    feed_scheduler_on_step(app->scheduler, NULL, NULL);
    screen_loop_free(watch->screen);
    watch->screen = NULL;
    saver_free(watch->saver);
    return true;
}

bool watch_screen_run(struct app *app, struct error *error)
{
    const struct options *const options = app->options;
    if (!check_source_dir(options->source_dir, error))
        return false;
    struct watch watch = {.app = app, .live = options->paths.count == 0 || options->follow};
    watch.dashboard = dashboard_new(&(struct dashboard_setup){.session = app->session,
                                                              .live = watch.live,
                                                              .refresh = options->delay,
                                                              .source_dir = options->source_dir,
                                                              .start_saving = start_saving,
                                                              .describe = describe_feeds,
                                                              .context = &watch});

    /* One step first, so that the first frame has data and a plain refusal needs no screen. */
    event_base_loop(app->loop, EVLOOP_ONCE | EVLOOP_NONBLOCK);
    const bool shown = has_failed_outright(app) || show(&watch, error);
    dashboard_free(watch.dashboard);
    if (shown && feed_scheduler_failure(app->scheduler))
        return error_set(error, "%s", feed_scheduler_failure(app->scheduler)->text);
    return shown;
}
