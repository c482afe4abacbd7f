// What the stand-in was asked to do, and what its program and its two libraries offer each other.
#pragma once

#include <cstdint>

#include "workload.h"

// One member for each option; usage in options.cpp explains them. A count of 0 means "never".
struct Plan {
    const char *platform = "a2a3sim";
    const char *library = nullptr;
    const char *device_library = nullptr;
    const char *directory = nullptr;
    const char *prefix = nullptr;
    uint64_t generation = 4;
    uint64_t rank = 0;
    uint64_t stats_runs = 0;
    uint64_t heap_unit = 1;
    uint64_t devices = 0;
    uint64_t runners = 1;
    uint64_t runs = 1;
    uint64_t records = 2000;
    uint64_t run_ms = 0;
    uint64_t work = 0;
    uint64_t linger_ms = 100;
    uint64_t gap_ms = 0;
    uint64_t stall_at = 0;
    uint64_t stall_ms = 0;
    uint64_t hung_tasks = 0;
    uint64_t deadlock_at = 0;
    uint64_t drop_buffer = 0;
    uint64_t strand_buffer = 0;
    uint64_t ballast_mib = 0;
    bool no_epoch = false;
    bool receipts = false;
    bool pipelined = false;
    bool callers_stream = false;
    bool miscount = false;
    bool inherit = false;
    bool wait = false;
    bool step = false;
    bool hold_prepared = false;
    bool hold_end = false;
    bool hold_complete = false;
    bool hold = false;
    bool garbage = false;
    bool dep_gen = false;
    bool lose_dep_gen = false;
    bool no_scope_stats = false;
    bool no_file = false;
    bool no_device_library = false;
    bool timing = false;
    bool quiet = false;
};

Plan plan_from_arguments(int argc, char **argv);

// The simulated device, in the library that is mapped as aicpu_sim_*.
struct DeviceCalls {
    void (*start)();
    void (*sample)(const struct workload_record *record);
    void (*hang)(uint64_t tasks); // 0 ends the hang
    void (*fail)(int32_t orch_error_code);
    void (*finish_orchestration)();
    void (*stop)();
    volatile void *(*pointer)(int number); // where it keeps each pointer; null after the last
};

struct RunnerSetup {
    const Plan *plan;
    int device;
    const char *output_prefix;
    const char *device_library; // null on hardware
    const DeviceCalls *device_calls;
    void (*announce)(const char *event);
    void (*pause)(const char *event); // announces, then waits for a line on standard input
};

// The host side, in libhost_runtime.so.
struct RuntimeCalls {
    void *(*create)(const RunnerSetup *setup);
    int (*run)(void *runner);
    void (*destroy)(void *runner);
};

enum {
    EXIT_UNSUPPORTED = 77
};
