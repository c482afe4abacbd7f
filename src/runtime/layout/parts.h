/*
 * A part is a group of names that are of no use without each other. A build has a part whole or
 * not at all, so code that has checked for the part can rely on every field of it.
 */
#pragma once

/* The parts that each collector has. scope_stats' come first, and then dep_gen's. */
enum transport_part {
    TRANSPORT_COLLECTOR,
    TRANSPORT_REGION,
    TRANSPORT_ADDRESS_MAP,
    TRANSPORT_ADDRESS_RANGES,
    TRANSPORT_WAIT_FLAGS,
    TRANSPORT_FREE_QUEUE,
    TRANSPORT_BUFFER_EPOCH,
    TRANSPORT_PART_COUNT
};

enum part {
    PART_NONE, /* ends a list */

    /* In libhost_runtime.so: the runner. */
    PART_RUNNER,
    PART_DEVICE_LIBRARY,
    PART_REGISTERS,
    PART_RUN_COUNTER,
    PART_DEVICE_TIME,
    PART_ACTIVE_RUN,
    PART_CLAIMS,
    PART_RESERVATIONS,
    PART_RUNNER_STATS_FLAG,
    PART_RUNNER_PREFIX,
    PART_SIZES,
    PART_TIMEOUTS,
    PART_HOST_LOG,
    PART_RESULT_SLOTS,
    PART_RESULT_MAP,
    PART_RESULT_REGION,
    PART_IMAGES,
    PART_PROGRAM_BUFFER,

    /* A run's context. */
    PART_CONTEXT,
    PART_EPOCH,
    PART_RUN_NUMBER,
    PART_STARTED,
    PART_LAUNCHED,
    PART_RESULT,
    PART_PROGRAM,
    PART_DISPATCH,
    PART_RANK,
    PART_CALLERS_STREAM,
    PART_RUN_STATS_FLAG,
    PART_RUN_PREFIX,

    /* The collectors. Add an enum transport_part to either. */
    PART_SCOPE_STATS,
    PART_DEP_GEN = PART_SCOPE_STATS + TRANSPORT_PART_COUNT,
    PART_CAPACITIES = PART_DEP_GEN + TRANSPORT_PART_COUNT,
    PART_DEP_POOL_CAPACITY,
    PART_FATAL_FLAG,

    /* Records, and their store. */
    PART_RECORD,
    PART_DEP_POOL,
    PART_STORE,
    PART_BLOCKS,
    PART_BLOCK_LENGTH,
    PART_RECEIPTS,
    PART_ELEMENT_RECORD,
    PART_ELEMENT_EPOCH,

    /* In the simulated device's library, aicpu_sim_*. */
    PART_FIRST_OF_DEVICE,
    PART_RINGS = PART_FIRST_OF_DEVICE,
    PART_DEVICE_DEP_POOL,
    PART_TENSORMAP,
    PART_STATUS,
    PART_STALL_DETAIL,
    PART_SCHEDULER,
    PART_CORES,
    PART_TASKS,
    PART_BLOCK_COUNTS,
    PART_CONSUMERS,
    PART_INPUTS,

    PART_COUNT
};

enum library_kind {
    LIBRARY_HOST,
    LIBRARY_DEVICE,
};

static inline enum library_kind part_library(enum part part)
{
    return part < PART_FIRST_OF_DEVICE ? LIBRARY_HOST : LIBRARY_DEVICE;
}
