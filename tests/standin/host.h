// The host's objects: collectors, their record stores, the runner and its run context.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "plan.h"
#include "region.h"

#ifdef LAYOUT_BLOCKS
namespace standin::store
{

struct CollectedRecord {
    ScopeStatsRecord record;
    uint64_t run_epoch;
    uint32_t local_seq;
};

constexpr size_t kRecordsPerBlock = 65536 / sizeof(CollectedRecord);

struct RecordBlocks {
    std::vector<std::unique_ptr<CollectedRecord[]>> blocks_;
    size_t size_ = 0;
};

struct RunReceipts {
    uint64_t run_epoch = 0;
    bool open = false;
    RecordBlocks records;
    uint64_t received = 0;
    uint64_t refused = 0;
};

} // namespace standin::store
#endif

struct BlockRange {
    uintptr_t dev_begin, dev_end;
    void *dev_base, *host_base;
};

struct ProfilerBase {
    struct {
        std::unordered_map<void *, void *> dev_to_host_;
        std::vector<BlockRange> block_ranges_;
    } manager_;
    void *shm_host_ = nullptr;
    void *shm_dev_ = nullptr; // hidden by the collector's own, and left null to catch a mix-up
    int device_id_ = -1;
};

struct ScopeStatsCollector : ProfilerBase {
    void *shm_dev_ = nullptr;
#ifdef LAYOUT_BLOCKS
    standin::store::RecordBlocks records_;
    std::array<standin::store::RunReceipts, 2> run_receipts_;
#else
    std::vector<ScopeStatsRecord> records_;
#endif
    uint64_t total_collected_ = 0;
};

struct DepGenCollector : ProfilerBase {
    void *shm_dev_ = nullptr;
    uint64_t total_collected_ = 0;
};

enum class NativeRunPhase : uint8_t {
    Prepared,
    Running,
    Complete
};

template <typename Runner>
struct NativeRunContext {
    volatile uint64_t magic;
    Runner *runner;
    struct {
        uint64_t generation;
        volatile uint64_t run_epoch;
    } descriptor;
    char other_state[8000];
    volatile long long trace_start_ns;
    volatile int completion_rc;
    std::atomic<NativeRunPhase> phase;
};

#ifdef LAYOUT_BLOCKS
#define RunnerBase DeviceRunnerBase
#else
#define RunnerBase SimDeviceRunnerBase
#endif

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): data to be read from outside
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): aligned as the runtime's runner is
struct alignas(64) RunnerBase {
    virtual ~RunnerBase() = default;

    int device_id_ = -1;
    std::string aicpu_so_path_;
    bool prebuilt_runtime_arena_cache_valid_ = false;
    std::vector<uint8_t> prebuilt_runtime_arena_cache_key_;
    char other_state[400 * 1024] = {};
    std::atomic<const void *> active_native_run_{nullptr};
    ScopeStatsCollector scope_stats_collector_;
    bool enable_scope_stats_ = false;
    std::string output_prefix_;
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

struct DeviceRunner : RunnerBase {
    DepGenCollector dep_gen_collector_;
};
