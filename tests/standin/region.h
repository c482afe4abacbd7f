// What device and host share. Names are the runtime's; order and sizes differ between builds.
#pragma once

#include <atomic>
#include <cstdint>

#include "generation.h"
#include "workload.h"

#if IS_OLDEST
constexpr uint32_t QUEUE_COUNT = 2;
constexpr uint32_t QUEUE_LENGTH = 6;
#else
constexpr uint32_t QUEUE_COUNT = 4;
constexpr uint32_t QUEUE_LENGTH = 8;
#endif
constexpr uint32_t BUFFER_COUNT = 4;
constexpr uint32_t BUFFER_RECORDS = 512;

struct ScopeStatsRecord {
#if IS_OLDEST
    int16_t phase, depth, ring_id;
    char site_file_basename[32];
    int32_t site_line, task_start, task_end, tensormap_used;
    uint64_t heap_start, heap_end;
#else
    char site_file_basename[32];
    uint64_t heap_start, heap_end;
    int32_t site_line, task_start, task_end, dep_pool_start, dep_pool_end, tensormap_used;
    int16_t depth, ring_id, phase;
#endif
};

struct alignas(64) ScopeStatsBuffer {
#if GENERATION >= 6
    uint64_t run_epoch;
    uint32_t local_seq;
#endif
    std::atomic<uint32_t> count;
    alignas(64) ScopeStatsRecord records[BUFFER_RECORDS];
};

struct DepGenBuffer {
#if GENERATION >= 6
    uint64_t run_epoch;
#endif
    std::atomic<uint32_t> count;
    uint64_t records[16];
};

struct ReadyQueueEntry {
    uint32_t instance_index;
    volatile uint64_t buffer_ptr;
    volatile uint32_t buffer_seq;
};

struct QueueHeader {
    ReadyQueueEntry queues[QUEUE_COUNT][QUEUE_LENGTH];
    std::atomic<uint32_t> queue_heads[QUEUE_COUNT];
    std::atomic<uint32_t> queue_tails[QUEUE_COUNT];
#if GENERATION == 2 || GENERATION == 4
    struct {
        volatile uint32_t rq_freeze_active, rq_contended, fq_freeze_active, fq_contended;
    } backpressure;
#endif
};

struct alignas(64) ScopeStatsDataHeader : QueueHeader {
    int32_t task_window_cap[WORKLOAD_RINGS];
#if !IS_OLDEST
    int32_t dep_pool_cap[WORKLOAD_RINGS];
#endif
    uint64_t heap_cap[WORKLOAD_RINGS];
    int32_t tensormap_cap;
    volatile uint32_t fatal_latched;
};

struct alignas(64) DepGenDataHeader : QueueHeader {
};

struct alignas(64) ScopeStatsBufferState {
    struct {
        std::atomic<uint32_t> head, tail;
    } free_queue;
    std::atomic<uint64_t> current_buf_ptr;
    std::atomic<uint32_t> current_buf_seq;
    volatile uint32_t dropped_record_count;
    volatile uint32_t total_record_count;
};

struct DepGenBufferState : ScopeStatsBufferState {
    volatile uint32_t total_overflow_record_count;
};

template <typename Header, typename State, typename Buffer>
struct Region {
    Header header;
    State state;
    Buffer buffers[BUFFER_COUNT];
};

using ScopeStatsRegion = Region<ScopeStatsDataHeader, ScopeStatsBufferState, ScopeStatsBuffer>;
using DepGenRegion = Region<DepGenDataHeader, DepGenBufferState, DepGenBuffer>;
