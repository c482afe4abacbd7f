/* Keeps -o from replacing anything that the same command reads. */
#pragma once

#include "app/options.h"
#include "base/error.h"

/* Looks at the named files, the other parts of a named capture, and what a named folder brings. */
bool output_guard_check(const struct options *options, struct error *error);
