/* scopetop serve: metrics for Prometheus, until a signal stops it. */
#include "app/metrics_service.h"
#include "cli/commands.h"

/* Stop if a feed has failed: stale metrics would hide that from Prometheus. */
static bool has_failed(const struct app *app)
{
    return feed_scheduler_failure(app->scheduler);
}

static bool serve(struct app *app, const struct metrics_service *service, struct error *error)
{
    app_catch_stop_signals(app);
    metrics_service_announce(service);
    return app_run(app, has_failed, error);
}

int cmd_serve(const struct options *options, struct error *error)
{
    struct app app;
    app_open(&app, options, RETAIN_RECENT);
    struct metrics_service service = {0};
    const bool served = metrics_service_open(&service, &app, error) &&
                        app_add_feeds(&app, APP_AS_IT_GOES, error) && serve(&app, &service, error);
    metrics_service_close(&service);
    app_close(&app);
    return served ? STATUS_FINE : STATUS_ERROR;
}
