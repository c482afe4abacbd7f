// A run's context, and the region in which the device says how the run ended.
#pragma once

#include <atomic>
#include <cstdint>

#include "generation.h"

struct CallConfig {
    int32_t block_dim;
    int32_t enable_scope_stats;
    char output_prefix[1024];
};

#if GENERATION == 2

enum class NativeRunPhase : uint8_t {
    Prepared,
    Launching,
    Running,
    Complete
};

template <typename Runner>
struct NativeRunState {
    volatile uint64_t magic;
    Runner *runner;
    CallConfig config;
    char other_state[8000];
    uint64_t trace_hid;
    volatile unsigned trace_inv;
    volatile long long trace_start_ns;
    std::atomic<int> execution_rc;
    std::atomic<NativeRunPhase> phase;
    uint64_t dispatch_id;
};

#elif GENERATION > 2

enum class NativeRunPhase : uint8_t {
    Prepared,
    Running,
    Complete
};

// Behind a typedef, as in a C header.
typedef struct { // NOLINT(modernize-use-using)
    uint64_t generation;
    uint64_t dispatch_id;
    volatile uint64_t run_epoch;
#if GENERATION >= 7
    struct {
        uint8_t owner_instance_id[16];
        int32_t chip_rank;
    } provenance;
#endif
} NativeRunDescriptor;

template <typename Runner>
struct NativeRunContext {
    volatile uint64_t magic;
    Runner *runner;
    CallConfig config;
    NativeRunDescriptor descriptor;
    char other_state[8000];
    uint64_t trace_hid;
    volatile uint64_t trace_inv;
    volatile long long trace_start_ns;
    volatile long long runner_trace_start_ns;
    volatile int completion_rc;
    std::atomic<NativeRunPhase> phase;
#if GENERATION >= 7 && HARDWARE
    bool caller_owns_submission;
#endif
};

#endif

#if GENERATION >= 6
struct DeviceRunResultRegion {
    uint64_t published;
    uint32_t payload_bytes;
    uint32_t verdict;
    int32_t completion_code;
    uint32_t code_source;
    uint8_t payload[256];
};
#endif
