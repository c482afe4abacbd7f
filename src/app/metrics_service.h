/* Serves an app's metrics over HTTP, for `serve` and for `record --listen`. */
#pragma once

#include "app/app.h"

/* A zeroed one is closed. */
struct metrics_service {
    struct app *app;
    struct metrics *metrics;
    struct server *server;
};

/* Close it even if this fails. */
bool metrics_service_open(struct metrics_service *service, struct app *app, struct error *error);
void metrics_service_announce(const struct metrics_service *service);
void metrics_service_close(struct metrics_service *service);
