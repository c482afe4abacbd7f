/* scopetop serve: metrics for Prometheus, until it is told to stop. */
#include <stdio.h>

#include "app/app.h"
#include "base/clock.h"
#include "cli/commands.h"
#include "output/metrics/server.h"

#define REQUEST_TIMEOUT (10 * SECOND)
#define USUAL_PEAK_WINDOW (120 * SECOND) /* two of Prometheus's usual intervals */

static bool take_event(void *metrics, const struct feed_event *event, struct error *error)
{
    (void)error;
    metrics_take(metrics, event, clock_now());
    return true;
}

/* Figures that look fresh while nothing feeds them are worse than a target that is down. */
static bool has_failed(const struct app *app)
{
    return feed_scheduler_failure(app->scheduler);
}

static bool serve(struct app *app, const struct server *server, struct error *error)
{
    app_catch_stop_signals(app);
    fprintf(stderr, "scopetop: serving http://%s/metrics\n", server_address(server));
    return app_run(app, has_failed, error);
}

int cmd_serve(const struct options *options, struct error *error)
{
    struct app app;
    app_open(&app, options, RETAIN_RECENT);
    struct metrics *const metrics =
        metrics_new(app.session, options->peak_window ? options->peak_window : USUAL_PEAK_WINDOW);
    app_add_sink(&app, (struct sink){take_event, metrics});
    struct server *const server =
        server_open(app.loop, metrics, options->listen ? options->listen : SERVER_DEFAULT_ADDRESS,
                    REQUEST_TIMEOUT, error);
    const bool served =
        server && app_add_feeds(&app, APP_AS_IT_GOES, error) && serve(&app, server, error);
    server_close(server);
    metrics_free(metrics);
    app_close(&app);
    return served ? STATUS_FINE : STATUS_ERROR;
}
