// The stand-in's libhost_runtime.so: a runner that makes runs. It is built once for each
// generation.
#include <chrono>
#include <optional>

#include "native_run.h"
#include "transport.h"

namespace
{

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr int32_t TASK_WINDOW_DEADLOCK = 3;

uint64_t heap_position(int32_t task)
{
    const uint64_t bytes = static_cast<uint64_t>(task) * WORKLOAD_TASK_BYTES;
#if IS_OLDEST
    return bytes % WORKLOAD_HEAP_CAPACITY;
#else
    return bytes;
#endif
}

ScopeStatsRecord encode(const struct workload_record &from, uint64_t heap_unit)
{
    ScopeStatsRecord record{};
    memset(record.site_file_basename, '#', sizeof record.site_file_basename); // stale bytes
    memcpy(record.site_file_basename, from.file, strlen(from.file) + 1);
    record.site_line = from.line;
    record.phase = from.is_end ? 1 : 0;
    record.depth = record.ring_id = from.depth;
    record.task_start = from.task_tail;
    record.task_end = from.task_head;
    record.heap_start = heap_position(from.task_tail) / heap_unit;
    record.heap_end = heap_position(from.task_head) / heap_unit;
#if !IS_OLDEST
    record.dep_pool_start = from.task_tail + 1;
    record.dep_pool_end = from.task_head + 1;
#endif
    record.tensormap_used = from.tensormap;
    return record;
}

// A pace that, unlike sleeping to a deadline, can't make up for time that was taken from it.
void compute(uint64_t steps)
{
    static volatile uint64_t state = 1;
    for (uint64_t step = 0; step < steps; step++)
        state = state * 6364136223846793005 + 1;
}

void log_deadlock(const struct workload_record &last)
{
    fprintf(stderr,
            "[ERROR] FATAL: Task Allocator Deadlock - Task Ring Full! ring=3\n"
            "[ERROR] No reclaim progress for ~500 ms\n"
            "[ERROR]   Task ring 3: current=%d, last_alive=%d, active=%d/%d\n"
            "[ERROR]   Head task %d: state=0, consumers=0/1, scope_released=1\n"
            "[ERROR] runtime failed: orch_error_code=3 sched_error_code=0 runtime_status=-3\n",
            last.task_head + 1, last.task_tail, last.task_head + 1 - last.task_tail,
            workload_window(3), last.task_tail);
}

[[maybe_unused]] void fill_size_cache(std::vector<uint8_t> &key, bool &valid)
{
    for (int ring = 0; ring < WORKLOAD_RINGS && !valid; ring++) {
        const uint64_t sizes[] = {static_cast<uint64_t>(workload_window(ring)),
                                  WORKLOAD_HEAP_CAPACITY, WORKLOAD_DEP_POOL_CAPACITY};
        key.resize(key.size() + sizeof sizes);
        memcpy(&key[key.size() - sizeof sizes], sizes, sizeof sizes);
    }
    valid = true;
}

class Worker
{
  public:
    explicit Worker(const RunnerSetup &runner_setup)
        : setup(runner_setup), plan(*setup.plan), device(setup.device_calls), region(plan.platform),
          dep_gen(plan.platform)
    {
        runner->device_id_ = setup.device;
#if !HARDWARE
        runner->aicpu_so_path_ = setup.device_library != nullptr ? setup.device_library : "";
#endif
    }

    int run()
    {
        const bool was_queued = current->is_open();
        if (!was_queued)
            current->prepare();
        cache_capacities();
        if (plan.hold_prepared)
            setup.pause("prepared");
        std::optional<Store> store;
        std::optional<Transport> transport;
        if (current->has_stats()) {
            store.emplace(runner->scope_stats_collector_, current->epoch(), plan.receipts);
            open_scope_stats();
            transport.emplace(setup, region, *store);
        }
        if (plan.dep_gen || plan.lose_dep_gen)
            run_dep_gen();
        if (!was_queued)
            current->launch();
        NativeRun *next = HAS_CLAIMS ? &slots[1 - current->slot_index()] : current;
        if (plan.pipelined && current->epoch() < plan.runs) {
            next->prepare();
            next->launch();
        }
        setup.announce("began");

        int result = 0;
        std::thread([&] { result = orchestrate(transport ? &*transport : nullptr); }).join();
        current->leave_device();
        if (transport)
            transport->finish();
        end_run(store ? &*store : nullptr, result);
        current = next;
        setup.announce(result == 0 ? "ended" : "failed");
        return result;
    }

  private:
    void end_run(Store *store, int result)
    {
        if (plan.hold_end)
            setup.pause("collected");
        else
            std::this_thread::sleep_for(milliseconds(plan.linger_ms));
        if (result == 0 && store != nullptr && !plan.no_file)
            write_file(*store);
        current->free_registers();
        if (store != nullptr)
            store->close();
        if (GENERATION <= 4) {
            region.close(runner->scope_stats_collector_);
            dep_gen.close(runner->dep_gen_collector_);
        }
        current->complete(result);
        if (plan.hold_complete)
            setup.pause("complete");
        current->finalize();
    }

    void cache_capacities()
    {
#if HAS_CLAIMS
        fill_size_cache(runner->prebuilt_runtime_arena_cache_.key_,
                        runner->prebuilt_runtime_arena_cache_.valid_);
#elif !IS_OLDEST
        fill_size_cache(runner->prebuilt_runtime_arena_cache_key_,
                        runner->prebuilt_runtime_arena_cache_valid_);
#endif
    }

    void open_scope_stats()
    {
        region.open(runner->scope_stats_collector_);
        for (int ring = 0; ring < WORKLOAD_RINGS; ring++) {
            region->header.task_window_cap[ring] = workload_window(ring);
            region->header.heap_cap[ring] = WORKLOAD_HEAP_CAPACITY;
#if !IS_OLDEST
            region->header.dep_pool_cap[ring] = WORKLOAD_DEP_POOL_CAPACITY;
#endif
        }
        region->header.tensormap_cap = WORKLOAD_TENSORMAP_CAPACITY;
    }

    void run_dep_gen()
    {
        runner->dep_gen_collector_.total_collected_ = 0;
        dep_gen.open(runner->dep_gen_collector_);
        dep_gen->state.free_queue.tail = BUFFER_COUNT;
        dep_gen->state.total_record_count = 5;
        dep_gen->state.total_overflow_record_count = 2;
        dep_gen->buffers[0].count = 7;
        hand_over(dep_gen, 0);
        if (plan.lose_dep_gen)
            return;
        dep_gen->header.queue_heads[PRODUCER_QUEUE] = 1;
        runner->dep_gen_collector_.total_collected_ = 7;
    }

    int orchestrate(Transport *transport)
    {
        const workload work = {current->epoch(), plan.records, plan.deadlock_at};
        const uint64_t count = plan.deadlock_at != 0 ? plan.deadlock_at : plan.records;
        const Clock::time_point start = Clock::now();
        if (device != nullptr)
            device->start();
        for (uint64_t index = 0; index < count; index++) {
            const struct workload_record record = workload_record_at(&work, index);
            if (device != nullptr)
                device->sample(&record);
            if (transport != nullptr)
                transport->append(encode(record, plan.heap_unit));
            compute(plan.work);
            if (index + 1 == plan.stall_at)
                stall(transport);
            // In steps of 5 ms, which keeps a paced stand-in cheap.
            const uint64_t due_ms = plan.run_ms * (index + 1) / count / 5 * 5;
            if (due_ms != plan.run_ms * index / count / 5 * 5)
                std::this_thread::sleep_until(start + milliseconds(due_ms));
        }
        return conclude(workload_record_at(&work, count - 1));
    }

    int conclude(const struct workload_record &last)
    {
        const bool deadlocked = plan.deadlock_at != 0;
        if (deadlocked) {
            std::this_thread::sleep_for(milliseconds(500));
            log_deadlock(last);
        }
        if (device != nullptr) {
            device->fail(deadlocked ? TASK_WINDOW_DEADLOCK : 0);
            device->finish_orchestration();
            device->stop();
        }
        return deadlocked ? -TASK_WINDOW_DEADLOCK : 0;
    }

    void stall(Transport *transport)
    {
        if (transport != nullptr)
            transport->settle();
        hang(plan.hung_tasks);
        if (plan.stall_ms == 0) {
            setup.pause("stalled");
        } else {
            setup.announce("stalled");
            std::this_thread::sleep_for(milliseconds(plan.stall_ms));
        }
        if (plan.garbage)
            spoil_everything();
        hang(0);
    }

    // The hung kernel's image is the device's library, so it is named after device.cpp.
    void hang(uint64_t tasks)
    {
        if (device == nullptr || plan.hung_tasks == 0)
            return;
#if !HARDWARE
        const uint64_t hash = 0x5eed;
        for (int32_t slot = 0; slot < 4; slot++)
            runner->callables_[slot] = {0, hash};
        runner->chip_callable_buffers_[hash] = {0, load_program(setup.device_library)};
#endif
        device->hang(tasks);
    }

    // Fills each word of the object with nonsense in turn, and then puts the truth back.
    template <typename Object>
    void spoil(Object &object)
    {
        auto *bytes = const_cast<char *>(reinterpret_cast<volatile char *>(&object));
        const size_t size = sizeof(Object); // NOLINT(bugprone-sizeof-expression): pointers too
        const size_t width = size < 8 ? size : 8;
        for (char *word = bytes; word + width <= bytes + size; word += width) {
            uint64_t truth = 0;
            memcpy(&truth, word, width);
            const uint64_t itself = reinterpret_cast<uintptr_t>(word);
            for (const uint64_t lie : {~UINT64_C(0), itself, truth + (UINT64_C(80) << 20)}) {
                memcpy(word, &lie, width);
                setup.pause("spoiled");
            }
            memcpy(word, &truth, width);
        }
    }

    void spoil_everything()
    {
        ScopeStatsCollector &collector = runner->scope_stats_collector_;
        spoil(region->buffers[(region->state.free_queue.head - 1) % BUFFER_COUNT].count);
        spoil(region->state.current_buf_ptr);
        spoil(region->state.current_buf_seq);
        spoil(region->state.dropped_record_count);
        spoil(region->state.total_record_count);
        spoil(region->header.queue_heads);
        spoil(region->header.queue_tails);
        spoil(dep_gen->header.queues[PRODUCER_QUEUE][0]);
        spoil(collector.manager_.block_ranges_);
        spoil(collector.shm_dev_);
        spoil(collector.shm_host_);
        spoil(collector.total_collected_);
        spoil(collector.records_);
        spoil(runner->dep_gen_collector_.shm_dev_);
        spoil(runner->output_prefix_);
#if HAS_CLAIMS
        spoil(runner->prebuilt_runtime_arena_cache_);
        spoil(runner->active_native_runs_);
        spoil(runner->active_native_run_count_);
#elif GENERATION >= 2
        spoil(runner->prebuilt_runtime_arena_cache_key_);
        spoil(runner->active_native_run_);
#endif
#if HAS_RESERVATIONS
        spoil(runner->native_run_reservations_);
#elif !HARDWARE
        spoil(runner->aicpu_so_path_);
#endif
        spoil(runner->device_id_);
        current->spoil_context([this](auto &member) { this->spoil(member); });
        for (int i = 0; device != nullptr && device->pointer(i) != nullptr; i++)
            spoil(*static_cast<volatile uintptr_t *>(device->pointer(i)));
        setup.pause("restored");
    }

    void write_file(const Store &store)
    {
        const std::string path = runner->output_prefix_ + "/scope_stats/scope_stats.jsonl";
        FILE *file = fopen(path.c_str(), "we");
        if (file == nullptr)
            return;
        if (plan.miscount)
            region->state.total_record_count = static_cast<uint32_t>(store.size());
        write_first_line(file, region->header, region->state);
        for (size_t index = 0; index < store.size(); index++) {
            ScopeStatsRecord record = store[index];
            record.heap_start *= plan.heap_unit;
            record.heap_end *= plan.heap_unit;
            write_record(file, record);
        }
        fclose(file);
    }

    const RunnerSetup &setup;
    const Plan &plan;
    const DeviceCalls *device;
    std::unique_ptr<DeviceRunner> runner = std::make_unique<DeviceRunner>();
    NativeRun slots[SLOT_COUNT] = {{*runner, setup, 0}, {*runner, setup, 1}};
    NativeRun *current = slots;
    Mapping<ScopeStatsRegion> region;
    Mapping<DepGenRegion> dep_gen;
};

} // namespace

// NOLINTNEXTLINE(cert-err58-cpp): the lambdas are only named here, not called
extern "C" const RuntimeCalls standin_runtime = {
    [](const RunnerSetup *setup) -> void * { return new Worker(*setup); },
    [](void *worker) { return static_cast<Worker *>(worker)->run(); },
    [](void *worker) { delete static_cast<Worker *>(worker); },
};
