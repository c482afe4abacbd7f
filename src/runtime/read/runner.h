/* A runner in another process: the object that drives one device, and the run that it is on. */
#pragma once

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
    uint64_t first_word;
    enum region_access access;
};

enum run_phase {
    PHASE_PREPARING, /* the collectors may still hold the run before */
    PHASE_RUNNING,
    PHASE_COMPLETE,
};

/* The run in progress or, between runs, what the last one left in its context. */
struct run_mark {
    uint64_t context;
    uint64_t epoch; /* 0 if no run is known */
    bool active;
    enum run_phase phase;
    int64_t started; /* CLOCK_MONOTONIC, or UNKNOWN */
    int64_t code;    /* UNKNOWN until it is complete */
};

enum runner_state {
    RUNNER_PRESENT,
    RUNNER_UNCLEAR, /* caught between two steps: look again later */
    RUNNER_GONE,
};

/* `last_context` is where to find the last run's mark if none is active, or 0. */
enum runner_state runner_look(const struct runner *runner, uint64_t last_context,
                              struct run_mark *mark);

/* Ask after each copy: the next run reuses every address. */
bool runner_is_still_at(const struct runner *runner, const struct run_mark *mark);

/* Tells a runner from a stray copy of its first word. */
bool runner_is_plausible(const struct runner *runner);

int64_t runner_device(const struct runner *runner); /* UNKNOWN until it has one */
bool runner_stats_enabled(const struct runner *runner);

/* The ring sizes that it last built. Changes nothing if it keeps none. */
void runner_capacities(const struct runner *runner, struct capacities *capacities);
