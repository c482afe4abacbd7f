/* Result regions: where the device of a build from mid-September on says how a run ended. */
#pragma once

#include "runtime/read/runner.h"

/* The magnitude of the runtime's code. UNKNOWN if it left none, as when a watchdog ended it. */
int64_t results_failure_code(const struct runner *runner, uint64_t epoch);

/* The lowest epoch above `after` whose call is open and has no result yet, or 0. */
uint64_t results_oldest_open(const struct runner *runner, uint64_t after);
