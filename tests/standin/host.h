// The host's objects: collectors, their record stores, and the runner.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "callables.h"
#include "context.h"
#include "plan.h"
#include "region.h"

#if GENERATION >= 6
struct CollectedRecord {
    ScopeStatsRecord record;
    uint64_t run_epoch;
    uint32_t local_seq;
};
#else
using CollectedRecord = ScopeStatsRecord;
#endif

#if GENERATION >= 7
namespace standin::store
{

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
#if GENERATION >= 7
    standin::store::RecordBlocks records_;
    std::array<standin::store::RunReceipts, 2> run_receipts_;
#else
    std::vector<CollectedRecord> records_;
#endif
    uint64_t total_collected_ = 0;
};

struct DepGenCollector : ProfilerBase {
    void *shm_dev_ = nullptr;
    uint64_t total_collected_ = 0;
};

constexpr size_t SLOT_COUNT = 2;

#if GENERATION >= 7
// NOLINTBEGIN(misc-non-private-member-variables-in-classes): data to be read from outside
template <typename Slot>
struct Slots {
    std::vector<Slot> slots_ = std::vector<Slot>(SLOT_COUNT);
    Slot &operator[](size_t index)
    {
        return slots_[index];
    }
};
// NOLINTEND(misc-non-private-member-variables-in-classes)
#else
template <typename Slot>
using Slots = std::array<Slot, SLOT_COUNT>;
#endif

struct RunOwner {
    uint32_t pipeline_slot;
    const void *volatile owner;
};

struct KernelArgs {
    uint64_t runtime_args;
    volatile uint64_t regs;
};

#if HARDWARE
#define RunnerBase DeviceRunnerBase
#else
#define RunnerBase SimDeviceRunnerBase
#endif

// The real runner is at the top level. Two generations here are not, since nothing promises that.
#if GENERATION == 2 || GENERATION == 7
inline namespace ascend
{
#endif

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): data to be read from outside
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): aligned as the runtime's runner is
struct alignas(GENERATION == 1 ? 8 : 64) RunnerBase {
    virtual ~RunnerBase() = default;

    union { // anonymous, and so is any member of it
        int device_id_ = -1;
        unsigned device_bits_;
    };
#if HARDWARE
    struct {
        KernelArgs args;
    } kernel_args_{};
    struct {
        uint64_t op_execute_timeout_us = 45000000;
        int32_t stream_sync_timeout_ms = 50000;
        int32_t scheduler_timeout_ms = 0;
    } timeout_config_;
#else
    KernelArgs kernel_args_{};
    std::string aicpu_so_path_;
    std::unordered_map<int32_t, CallableState> callables_;
    std::unordered_map<uint64_t, ChipCallableBuffer> chip_callable_buffers_;
#endif
    volatile uint64_t device_wall_ns_ = 0;
#if HAS_CLAIMS
    struct {
        bool valid_ = false;
        std::vector<uint8_t> key_;
    } prebuilt_runtime_arena_cache_;
#elif !IS_OLDEST
    bool prebuilt_runtime_arena_cache_valid_ = false;
    std::vector<uint8_t> prebuilt_runtime_arena_cache_key_;
#endif
    char other_state[400 * 1024] = {};
#if HAS_CLAIMS
    Slots<RunOwner> active_native_runs_{};
    volatile size_t active_native_run_count_ = 0;
#elif GENERATION >= 2
    std::atomic<const void *> active_native_run_{nullptr};
#endif
#if HAS_RESERVATIONS
    Slots<RunOwner> native_run_reservations_{};
#endif
#if GENERATION >= 7 && HARDWARE
    struct RunResultStorage {
        uint32_t pipeline_slot;
        DeviceRunResultRegion region;
    };
    std::unordered_map<uint64_t, RunResultStorage> run_result_storage_;
#elif GENERATION >= 7
    struct RunResultSlot {
        bool armed;
        DeviceRunResultRegion result;
    };
    Slots<RunResultSlot> device_run_results_{};
#elif HAS_CLAIMS
    Slots<DeviceRunResultRegion> device_run_results_{};
#endif
    ScopeStatsCollector scope_stats_collector_;
#if GENERATION <= 4
    bool enable_scope_stats_ = false;
#endif
    std::string output_prefix_;
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

struct DeviceRunner : RunnerBase {
    DepGenCollector dep_gen_collector_;
};

#if GENERATION == 2 || GENERATION == 7
} // namespace ascend
#endif
