// The steps of a run's life, as each generation shows them in the runner and the context.
#pragma once

#include <chrono>
#include <cstdio>

#include "host.h"
#include "host_log.h"

namespace simpler::strace
{
struct StraceScope {
    static uint64_t allocate_inv()
    {
#if IS_OLDEST
        static uint64_t private_count;
        return ++private_count;
#else
        static std::atomic<uint32_t> global_inv;
        return ++global_inv;
#endif
    }
};
} // namespace simpler::strace

constexpr uint64_t RUN_MAGIC = 0x534d504c52554e31;
constexpr uint64_t PROGRAM_HASH = HARDWARE ? 0x9f3c61d2a0b41e55 : 0;
constexpr int DRIVER_TIMEOUT_CODE = 507018;

inline long long monotonic_ns()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class NativeRun
{
  public:
    NativeRun(DeviceRunner &owner, const RunnerSetup &runner_setup, size_t slot_number)
        : runner(owner), setup(runner_setup), slot(slot_number)
    {
    }
    uint64_t epoch() const
    {
        return number;
    }
    size_t slot_index() const
    {
        return slot;
    }
    bool is_open() const
    {
        return open;
    }
    bool has_stats() const
    {
        const Plan &plan = *setup.plan;
        return !plan.no_scope_stats && (plan.stats_runs == 0 || number <= plan.stats_runs);
    }

    // A simulator's run is active from here on. Hardware's only has a slot.
    void prepare()
    {
        open = true;
        number = simpler::strace::StraceScope::allocate_inv();
        started = monotonic_ns();
        fill_context();
#if HAS_RESERVATIONS
        runner.native_run_reservations_[slot].owner = &context;
#else
        claim();
#endif
#if GENERATION >= 7 && HARDWARE
        runner.run_result_storage_[number] = {};
#endif
#if GENERATION <= 4
        runner.enable_scope_stats_ = has_stats();
#endif
        runner.output_prefix_ = setup.output_prefix;
    }

    void launch()
    {
#if HAS_RESERVATIONS
        claim();
#endif
        registers() = 0x7000;
        launched = monotonic_ns();
        log(".bind", started, launched - started);
#if GENERATION >= 4
        context.runner_trace_start_ns = monotonic_ns();
#endif
#if GENERATION >= 2
        context.phase = NativeRunPhase::Running;
#endif
#if GENERATION >= 7 && HARDWARE
        context.caller_owns_submission = setup.plan->callers_stream;
        if (setup.plan->callers_stream)
            release();
#endif
    }

    void leave_device()
    {
        runner.device_wall_ns_ = static_cast<uint64_t>(monotonic_ns());
    }

    // Before the collector is freed. Later builds keep their registers from run to run.
    void free_registers()
    {
        if (GENERATION <= 4)
            registers() = 0;
    }

    // `code` is the runtime's own, negated.
    void complete(int code)
    {
        log(".runner_run", launched, monotonic_ns() - launched);
        if (code == 0)
            log(".runner_run.device_wall", 0, monotonic_ns() - launched);
        [[maybe_unused]] const int result = HARDWARE && code != 0 ? DRIVER_TIMEOUT_CODE : code;
#if GENERATION >= 7 || HAS_CLAIMS
        result_region() = {number, 0, code == 0 ? 1U : 2U, code, 0, {}};
#endif
#if GENERATION == 2
        context.execution_rc = result;
#elif GENERATION > 2
        context.completion_rc = result;
        context.runner_trace_start_ns = 0;
#endif
#if GENERATION >= 2
        context.phase = NativeRunPhase::Complete;
#endif
    }

    void finalize()
    {
        log("", started, monotonic_ns() - started);
        open = false;
        release();
#if GENERATION >= 7 && HARDWARE
        runner.run_result_storage_.erase(number);
#endif
#if GENERATION >= 2
        context.magic = 0;
#endif
    }

    template <typename Spoil>
    void spoil_context([[maybe_unused]] Spoil spoil)
    {
#if GENERATION >= 4
        spoil(context.magic);
        spoil(context.runner);
        spoil(context.descriptor.run_epoch);
        spoil(context.trace_start_ns);
        spoil(context.phase);
#endif
    }

  private:
    volatile uint64_t &registers()
    {
#if HARDWARE
        return runner.kernel_args_.args.regs;
#else
        return runner.kernel_args_.regs;
#endif
    }

#if GENERATION >= 7 || HAS_CLAIMS
    DeviceRunResultRegion &result_region()
    {
#if GENERATION >= 7 && HARDWARE
        return runner.run_result_storage_[number].region;
#elif GENERATION >= 7
        return runner.device_run_results_[slot].result;
#else
        return runner.device_run_results_[slot];
#endif
    }
#endif

    void fill_context()
    {
#if GENERATION >= 2
        const uint64_t dispatch = setup.plan->devices != 0 ? number : 0;
        context.phase = NativeRunPhase::Prepared;
        context.config.enable_scope_stats = has_stats() ? 1 : 0;
        snprintf(context.config.output_prefix, sizeof context.config.output_prefix, "%s",
                 setup.output_prefix);
#if GENERATION == 2
        context.execution_rc = -1;
        context.dispatch_id = dispatch;
#else
        context.completion_rc = -1;
        context.descriptor.dispatch_id = dispatch;
        context.descriptor.run_epoch = setup.plan->no_epoch ? 0 : number;
#endif
#if GENERATION >= 7
        context.descriptor.provenance = {{setup.plan->rank != 0},
                                         static_cast<int32_t>(setup.plan->rank)};
#endif
        context.trace_hid = PROGRAM_HASH;
        context.trace_inv = static_cast<uint32_t>(number);
        context.trace_start_ns = monotonic_ns();
        context.runner = &runner;
        context.magic = RUN_MAGIC;
#endif
    }

    void claim()
    {
#if HAS_CLAIMS
        runner.active_native_runs_[runner.active_native_run_count_].owner = &context;
        runner.active_native_run_count_ = runner.active_native_run_count_ + 1;
#elif GENERATION >= 2
        runner.active_native_run_ = &context;
#endif
    }

    void release()
    {
#if HAS_CLAIMS
        // Only the oldest claim is ever released here. The entry past the count stays as it was.
        if (runner.active_native_run_count_ > 0 &&
            runner.active_native_runs_[0].owner == &context) {
            if (runner.active_native_run_count_ == 2)
                runner.active_native_runs_[0].owner = runner.active_native_runs_[1].owner;
            runner.active_native_run_count_ = runner.active_native_run_count_ - 1;
        }
#elif GENERATION >= 2
        runner.active_native_run_ = nullptr;
#endif
#if HAS_RESERVATIONS
        runner.native_run_reservations_[slot].owner = nullptr;
#endif
    }

    DeviceRunner &runner;
    const RunnerSetup &setup;
    size_t slot;
    void log(const char *part, long long start, long long duration) const
    {
        if (setup.plan->timing)
            log_span(number, PROGRAM_HASH, part, start, duration);
    }

    long long started = 0;
    long long launched = 0;
    uint64_t number = 0;
    bool open = false;
#if GENERATION == 2
    NativeRunState<RunnerBase> context{};
#elif GENERATION > 2
    NativeRunContext<RunnerBase> context{};
#endif
};
