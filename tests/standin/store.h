// The collector's record store in each generation, and the file that is written from it.
#pragma once

#include <cinttypes>
#include <cstdio>

#include "host.h"

// A store is made as its run is launched. From generation 5, it keeps its records until the next
// is.
#if GENERATION >= 7

class Store
{
  public:
    Store(ScopeStatsCollector &owner, uint64_t run_epoch, bool use_receipts)
        : collector(owner), epoch(run_epoch),
          receipts(use_receipts ? &owner.run_receipts_[run_epoch % 2] : nullptr),
          records(use_receipts ? receipts->records : owner.records_)
    {
        records = {};
        if (receipts != nullptr)
            *receipts = {epoch, true, {}, 0, 0};
        else
            collector.total_collected_ = 0;
    }
    void append(const ScopeStatsBuffer &buffer)
    {
        using namespace standin::store;
        for (uint32_t i = 0; i < buffer.count; i++) {
            if (records.size_ % kRecordsPerBlock == 0)
                records.blocks_.push_back(std::make_unique<CollectedRecord[]>(kRecordsPerBlock));
            records.blocks_.back()[records.size_ % kRecordsPerBlock] = {buffer.records[i], epoch,
                                                                        buffer.local_seq};
            std::atomic_thread_fence(std::memory_order_release);
            records.size_++;
        }
        collector.total_collected_ += buffer.count; // with receipts, of all runs
        if (receipts != nullptr)
            receipts->received += buffer.count;
    }
    uint64_t run_epoch() const
    {
        return epoch;
    }
    size_t size() const
    {
        return records.size_;
    }
    const ScopeStatsRecord &operator[](size_t index) const
    {
        using standin::store::kRecordsPerBlock;
        return records.blocks_[index / kRecordsPerBlock][index % kRecordsPerBlock].record;
    }
    void close()
    {
        if (receipts != nullptr)
            *receipts = {};
    }

  private:
    ScopeStatsCollector &collector;
    uint64_t epoch;
    standin::store::RunReceipts *receipts;
    standin::store::RecordBlocks &records;
};

#else

class Store
{
  public:
    Store(ScopeStatsCollector &owner, uint64_t run_epoch, bool /*use_receipts*/)
        : collector(owner), epoch(run_epoch)
    {
        clear();
    }
    void append(const ScopeStatsBuffer &buffer)
    {
        const uint32_t count = buffer.count;
#if GENERATION == 6
        for (uint32_t i = 0; i < count; i++)
            collector.records_.push_back({buffer.records[i], epoch, buffer.local_seq});
#else
        collector.records_.insert(collector.records_.end(), buffer.records, buffer.records + count);
#endif
        collector.total_collected_ += count;
    }
    uint64_t run_epoch() const
    {
        return epoch;
    }
    size_t size() const
    {
        return collector.records_.size();
    }
    const ScopeStatsRecord &operator[](size_t index) const
    {
#if GENERATION == 6
        return collector.records_[index].record;
#else
        return collector.records_[index];
#endif
    }
    void close()
    {
        if (GENERATION <= 4)
            clear();
    }

  private:
    void clear()
    {
        collector.total_collected_ = 0;
        collector.records_ = std::vector<CollectedRecord>();
    }

    ScopeStatsCollector &collector;
    uint64_t epoch;
};

#endif

template <typename Value>
void write_capacities(FILE *file, const char *key, const Value (&values)[WORKLOAD_RINGS])
{
    fprintf(file, "\"%s\": [", key);
    for (int ring = 0; ring < WORKLOAD_RINGS; ring++)
        fprintf(file, "%s%" PRIu64, ring == 0 ? "" : ", ", static_cast<uint64_t>(values[ring]));
    fputs("], ", file);
}

inline void write_first_line(FILE *file, const ScopeStatsDataHeader &header,
                             const ScopeStatsBufferState &state)
{
#if IS_OLDEST
    fputs("{\"version\": 4, ", file);
#elif GENERATION >= 7
    fputs("{", file);
#else
    fputs("{\"version\": 6, ", file);
#endif
    fprintf(file, "\"fatal\": false, \"dropped\": %u, \"total\": %u, ", state.dropped_record_count,
            state.total_record_count);
    write_capacities(file, "task_window_max", header.task_window_cap);
    write_capacities(file, "heap_max", header.heap_cap);
#if !IS_OLDEST
    write_capacities(file, "dep_pool_max", header.dep_pool_cap);
#endif
    fprintf(file, "\"tensormap_max\": %d}\n", header.tensormap_cap);
}

inline void write_record(FILE *file, const ScopeStatsRecord &record)
{
    fprintf(file,
            "{\"site\": \"%s:%d\", \"phase\": \"%s\", \"depth\": %d, \"ring\": %d, "
            "\"task_window_start\": %d, \"task_window_end\": %d, "
            "\"heap_start\": %" PRIu64 ", \"heap_end\": %" PRIu64 ", ",
            record.site_file_basename, record.site_line, record.phase == 0 ? "begin" : "end",
            record.depth, record.ring_id, record.task_start, record.task_end, record.heap_start,
            record.heap_end);
#if !IS_OLDEST
    fprintf(file, "\"dep_pool_start\": %d, \"dep_pool_end\": %d, ", record.dep_pool_start,
            record.dep_pool_end);
#endif
    fprintf(file, "\"tensormap\": %d}\n", record.tensormap_used);
}
