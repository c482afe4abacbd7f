/* Shows what an app's feeds bring on the dashboard, until the user leaves. */
#pragma once

#include "app/app.h"

/* False if there is no screen to be had, or if a feed failed. */
bool watch_screen_run(struct app *app, struct error *error);
