// With --timing: a run's timing lines, and from generation 6 the queue in memory that they pass.
#pragma once

#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <unistd.h>

#include "generation.h"

#if GENERATION >= 6
struct LogSlot {
    std::atomic<size_t> sequence;
    struct {
        uint32_t size;
        char data[512];
    } record;
};

struct HostLogAsyncSink {
    pid_t pid = getpid();
    std::atomic<size_t> enqueue_position{0};
    std::array<LogSlot, 64> queue{}; // small, so that tests go round it
};

struct SimplerHostLogState {
    void *sink_context;
};

class HostLogger
{
  public:
    static HostLogger &get_instance()
    {
        static HostLogger instance;
        return instance;
    }

    void enqueue(const char *line)
    {
        if (!state_)
            state_ = new SimplerHostLogState{new HostLogAsyncSink};
        auto *sink = static_cast<HostLogAsyncSink *>(state_->sink_context);
        const size_t position = sink->enqueue_position;
        LogSlot &slot = sink->queue[position % sink->queue.size()];
        slot.sequence = position;
        sink->enqueue_position++;
        slot.record.size = static_cast<uint32_t>(std::strlen(line));
        std::memcpy(slot.record.data, line, slot.record.size);
        slot.sequence = position + sink->queue.size();
    }

  private:
    SimplerHostLogState *state_ = nullptr;
};
#endif

inline void log_span(unsigned long long number, unsigned long long program, const char *part,
                     long long start, long long duration)
{
    char line[256];
    std::snprintf(line, sizeof line,
                  "[STRACE] v=1 pid=%d tid=%d inv=%llu hid=%llx depth=%d name=chip.run%s ts=%lld "
                  "dur=%lld %s\n",
                  getpid(), getpid(), number, program, *part != '\0', part, start, duration,
                  start == 0 ? "clk=dev" : "");
    std::fputs(line, stderr);
#if GENERATION >= 6
    HostLogger::get_instance().enqueue(line);
#endif
}
