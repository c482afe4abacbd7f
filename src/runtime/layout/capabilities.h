/* What can be read of a build: which parts each capability takes, and what is lost without it. */
#pragma once

#include <stdbool.h>

#include "runtime/layout/parts.h"

enum capability {
    CAN_DEVICE, /* the core: without it, a process has no sources in memory */
    CAN_RUNS,
    CAN_RUN_COUNT,
    CAN_START_TIME,
    CAN_OUTCOME,
    CAN_PROGRAM,
    CAN_RANK,
    CAN_SIZES,
    CAN_STATS_FLAG,
    CAN_RECORD_STORE,
    CAN_CURRENT_BUFFER,
    CAN_DEP_POOL,
    CAN_DEP_GEN,
    CAN_TIMEOUTS,
    CAN_DIRECT_READINGS,
    CAN_TASKS,
    CAN_KERNEL_NAMES,
    CAPABILITY_COUNT
};

enum {
    WAY_LIMIT = 5,
    WAY_PART_LIMIT = 6,
};

/* One way in which builds provide a capability. Each list ends at PART_NONE. */
struct capability_way {
    enum part needs[WAY_PART_LIMIT];
    /* The way is wrong for a build that has even one name of these parts. */
    enum part unless[WAY_PART_LIMIT];
};

enum platforms {
    ON_ANY,
    ON_SIMULATORS,
    ON_HARDWARE,
};

struct capability_row {
    const char *key;   /* in JSON */
    const char *label; /* in text */
    const char *loss;  /* what the user does without */
    enum platforms platforms;
    enum capability builds_on; /* an earlier one */
    struct capability_way ways[WAY_LIMIT];
};

extern const struct capability_row CAPABILITIES[CAPABILITY_COUNT];

enum presence {
    PRESENT_NOT_AT_ALL,
    PRESENT_IN_PART, /* some of its names were found, so it was probably renamed */
    PRESENT_WHOLE,
};

bool capability_way_is_ruled_out(const struct capability_way *way,
                                 const enum presence parts[PART_COUNT]);
void capabilities_decide(bool can[CAPABILITY_COUNT], const enum presence parts[PART_COUNT]);
