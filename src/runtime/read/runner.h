/* A runner in another process: the object that drives one device. */
#pragma once

#include <limits.h>

#include "runtime/layout/layout.h"

/* Which copy of a collector's region is the live one, if any. */
enum region_access {
    ACCESS_DEVICE_ADDRESS, /* simulators: device addresses are the process's own */
    ACCESS_HOST_ADDRESS,   /* a2a3: mapped in the host, at other addresses, and hidden */
    ACCESS_NONE,           /* a5: the host has only a stale copy */
};

struct runner {
    struct remote remote;
    const struct layout *layout;
    uint64_t address;
    uint64_t bias; /* of its library: add it to a symbol's address */
    enum region_access access;
};

/* What every runner of this library starts with: the address of its virtual table. */
uint64_t runner_first_word(const struct runner *runner);

bool runner_exists(const struct runner *runner);

/* Tells a runner from a stray copy of its first word. */
bool runner_is_plausible(const struct runner *runner);

int64_t runner_device(const struct runner *runner); /* UNKNOWN until it has one */

/* The runs that all the library's runners have begun, or UNKNOWN: the log's latest `inv`. */
int64_t runner_runs_begun(const struct runner *runner);

/* A run's configuration. `context` is the run's, or 0 for what the runner was last given. */
bool runner_stats_are_off(const struct runner *runner, uint64_t context); /* false if unknown */
bool runner_prefix(const struct runner *runner, uint64_t context, char prefix[PATH_MAX]);

/* The ring sizes that it last built. Changes nothing if it keeps none. */
void runner_capacities(const struct runner *runner, struct capacities *capacities);

/* After how long hardware gives up, in nanoseconds. UNKNOWN also where the default holds. */
struct runner_timeouts {
    int64_t kernel;    /* the driver's watchdog for one operator */
    int64_t stream;    /* the host's wait for the run */
    int64_t scheduler; /* with no task completing */
};

struct runner_timeouts runner_timeouts(const struct runner *runner);
