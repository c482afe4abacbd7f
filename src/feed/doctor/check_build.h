/* Which capabilities a build of the runtime has, and which names it lacks for the others. */
#pragma once

#include "model/event/checkup.h"
#include "runtime/layout/library.h"

/*
 * `subject` has its library's path and platform already. `device` is the simulated device's
 * library, or NULL if there is none to read.
 */
void check_build(struct subject *subject, const struct library *host, const struct library *device);
