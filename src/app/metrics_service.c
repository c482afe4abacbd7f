#include "app/metrics_service.h"

#include <stdio.h>

#include "base/clock.h"
#include "output/metrics/server.h"

#define REQUEST_TIMEOUT (10 * SECOND)
#define USUAL_PEAK_WINDOW (120 * SECOND) /* two of Prometheus's usual intervals */

static bool take_event(void *metrics, const struct feed_event *event, struct error *error)
{
    (void)error;
    metrics_take(metrics, event, clock_now());
    return true;
}

bool metrics_service_open(struct metrics_service *service, struct app *app, struct error *error)
{
    const struct options *const options = app->options;
    service->app = app;
    service->metrics =
        metrics_new(app->session, options->peak_window ? options->peak_window : USUAL_PEAK_WINDOW);
    app_add_sink(app, (struct sink){take_event, service->metrics});
    service->server = server_open(app->loop, service->metrics,
                                  options->listen ? options->listen : SERVER_DEFAULT_ADDRESS,
                                  REQUEST_TIMEOUT, error);
    return service->server;
}

void metrics_service_announce(const struct metrics_service *service)
{
    if (service->server)
        fprintf(stderr, "scopetop: serving http://%s/metrics\n", server_address(service->server));
}

void metrics_service_close(struct metrics_service *service)
{
    if (!service->app)
        return;
    server_close(service->server);
    app_remove_sink(service->app, service->metrics);
    metrics_free(service->metrics);
    *service = (struct metrics_service){0};
}
