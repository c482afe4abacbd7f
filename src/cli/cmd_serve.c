/* scopetop serve: metrics for Prometheus, until it is told to stop. */
#include <event2/event.h>
#include <signal.h>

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

static void on_signal(evutil_socket_t number, short what, void *loop)
{
    (void)number;
    (void)what;
    event_base_loopbreak(loop);
}

/* Figures that look fresh while nothing feeds them are worse than a target that is down. */
static void stop_on_failure(void *context)
{
    const struct app *const app = context;
    if (feed_scheduler_failure(app->scheduler))
        event_base_loopbreak(app->loop);
}

static bool serve(struct app *app, const struct server *server, struct error *error)
{
    struct event *const stops[] = {evsignal_new(app->loop, SIGINT, on_signal, app->loop),
                                   evsignal_new(app->loop, SIGTERM, on_signal, app->loop)};
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        evsignal_add(stops[i], NULL);
    feed_scheduler_on_step(app->scheduler, stop_on_failure, app);
    fprintf(stderr, "scopetop: serving http://%s/metrics\n", server_address(server));
    event_base_dispatch(app->loop);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        event_free(stops[i]);

    const struct error *const failure = feed_scheduler_failure(app->scheduler);
    if (failure)
        *error = *failure;
    return !failure;
}

int cmd_serve(const struct options *options, struct error *error)
{
    struct app app;
    app_open(&app, options, RETAIN_RECENT);
    struct metrics *const metrics =
        metrics_new(app.session, options->peak_window ? options->peak_window : USUAL_PEAK_WINDOW);
    app.also = (struct sink){take_event, metrics};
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
