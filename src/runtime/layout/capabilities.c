#include "runtime/layout/capabilities.h"

#define SCOPE_STATS(offset) ((enum part)(PART_SCOPE_STATS + (offset)))
#define DEP_GEN(offset) ((enum part)(PART_DEP_GEN + (offset)))

// clang-format off
const struct capability_row CAPABILITIES[CAPABILITY_COUNT] = {
    [CAN_DEVICE] = {"device", "device",
        "nothing is read from memory; only the job's files and logs are shown",
        ON_ANY, CAN_DEVICE, {{.needs = {PART_RUNNER}}}},
    [CAN_RUNS] = {"runs", "runs",
        "runs are known only from the job's files and logs, once they have ended",
        ON_ANY, CAN_DEVICE,
        {{.needs = {PART_CONTEXT, PART_ACTIVE_RUN, PART_EPOCH}},
         {.needs = {PART_CONTEXT, PART_ACTIVE_RUN, PART_RUN_NUMBER}},
         {.needs = {PART_CONTEXT, PART_CLAIMS, PART_EPOCH}},
         /* Later builds may leave the registers set, and an idle device would look hung. */
         {.needs = {PART_REGISTERS}, .unless = {PART_CONTEXT, PART_ACTIVE_RUN, PART_CLAIMS}}}},
    [CAN_RUN_COUNT] = {"run_count", "run count",
        "a run that begins and ends between two looks is not counted, and two can pass for one",
        ON_ANY, CAN_RUNS,
        {{.needs = {PART_RUN_COUNTER}},
         {.needs = {PART_CONTEXT, PART_EPOCH}},
         {.needs = {PART_CONTEXT, PART_RUN_NUMBER}}}},
    [CAN_START_TIME] = {"start_time", "start time",
        "a run's age counts from when it was first seen, unless the log has its start",
        ON_ANY, CAN_RUNS, {{.needs = {PART_CONTEXT, PART_STARTED}}}},
    [CAN_OUTCOME] = {"outcome", "outcome",
        "how a run ended is known only from its records, the simulated device or the log",
        ON_ANY, CAN_RUNS, {{.needs = {PART_CONTEXT, PART_RESULT}}}},
    [CAN_PROGRAM] = {"program", "program",
        "only the log tells which program a run ran",
        ON_ANY, CAN_RUNS, {{.needs = {PART_CONTEXT, PART_PROGRAM}}}},
    [CAN_RANK] = {"rank", "rank",
        "a rank is known only from the process tree or the log",
        ON_ANY, CAN_RUNS,
        {{.needs = {PART_CONTEXT, PART_RANK}},
         {.needs = {PART_CONTEXT, PART_RUN_PREFIX}},
         {.needs = {PART_RUNNER_PREFIX}}}},
    [CAN_SIZES] = {"sizes", "sizes",
        "levels have no percentages or alerts until the run's file is written",
        ON_ANY, CAN_RUNS,
        {{.needs = {PART_SIZES}},
         {.needs = {PART_DEVICE_LIBRARY, SCOPE_STATS(TRANSPORT_REGION), PART_CAPACITIES}}}},
    [CAN_STATS_FLAG] = {"stats_flag", "stats flag",
        "records in memory can't be told from an earlier run's",
        ON_ANY, CAN_RUNS,
        {{.needs = {PART_CONTEXT, PART_RUN_STATS_FLAG}}, {.needs = {PART_RUNNER_STATS_FLAG}}}},
    [CAN_RECORD_STORE] = {"record_store", "record store",
        "records come from each run's file once it has ended, so a hung run shows none",
        ON_ANY, CAN_STATS_FLAG,
        {{.needs = {SCOPE_STATS(TRANSPORT_COLLECTOR), PART_RECORD, PART_STORE}, .unless = {PART_RECEIPTS}},
         {.needs = {SCOPE_STATS(TRANSPORT_COLLECTOR), PART_RECORD, PART_STORE, PART_RECEIPTS, PART_EPOCH}}}},
    [CAN_CURRENT_BUFFER] = {"current_buffer", "current buffer",
        "up to 512 of the newest records, and the device's own counts, are out of sight",
        ON_ANY, CAN_RECORD_STORE, {{.needs = {SCOPE_STATS(TRANSPORT_REGION)}}}},
    [CAN_DEP_POOL] = {"dep_pool", "dep pool",
        "records show no dep pool",
        ON_ANY, CAN_RECORD_STORE, {{.needs = {PART_DEP_POOL}}}},
    [CAN_DEP_GEN] = {"dep_gen", "dep_gen ledger",
        "records that dep_gen loses are known only from the log",
        ON_ANY, CAN_RUNS, {{.needs = {DEP_GEN(TRANSPORT_COLLECTOR), DEP_GEN(TRANSPORT_REGION)}}}},
    [CAN_TIMEOUTS] = {"timeouts", "timeouts",
        "the time left until the runtime gives up on a run is not read from it",
        ON_HARDWARE, CAN_DEVICE, {{.needs = {PART_TIMEOUTS}}}},
    [CAN_DIRECT_READINGS] = {"direct_readings", "direct readings",
        "no levels between records or with scope stats off, and no task on a core",
        ON_SIMULATORS, CAN_DIRECT_READINGS, {{.needs = {PART_RINGS}}}},
    [CAN_TASKS] = {"tasks", "tasks",
        "a stuck kernel, and what waits for it, are known only from the log's stall dump",
        ON_SIMULATORS, CAN_DIRECT_READINGS,
        {{.needs = {PART_SCHEDULER, PART_CORES, PART_TASKS, PART_CONSUMERS}}}},
    [CAN_KERNEL_NAMES] = {"kernel_names", "kernel names",
        "kernels are named only from a kernel_config.py or a name map",
        ON_SIMULATORS, CAN_RUNS, {{.needs = {PART_IMAGES}}}},
};
// clang-format on

bool capability_way_is_ruled_out(const struct capability_way *way,
                                 const enum presence parts[PART_COUNT])
{
    for (const enum part *part = way->unless; *part != PART_NONE; part++)
        if (parts[*part] != PRESENT_NOT_AT_ALL)
            return true;
    return false;
}

static bool way_works(const struct capability_way *way, const enum presence parts[PART_COUNT])
{
    for (const enum part *part = way->needs; *part != PART_NONE; part++)
        if (parts[*part] != PRESENT_WHOLE)
            return false;
    return way->needs[0] != PART_NONE && !capability_way_is_ruled_out(way, parts);
}

void capabilities_decide(bool can[CAPABILITY_COUNT], const enum presence parts[PART_COUNT])
{
    for (enum capability capability = 0; capability < CAPABILITY_COUNT; capability++) {
        const struct capability_row *row = &CAPABILITIES[capability];
        can[capability] = false;
        if (row->builds_on == capability || can[row->builds_on])
            for (int i = 0; i < WAY_LIMIT; i++)
                can[capability] |= way_works(&row->ways[i], parts);
    }
}
