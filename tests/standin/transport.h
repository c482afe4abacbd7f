// One run's way from the producer, through buffers and the ready queue, to the collector thread.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "mapping.h"
#include "store.h"

constexpr uint32_t PRODUCER_QUEUE = 1;

template <typename Region>
void hand_over(Mapping<Region> &region, uint32_t sequence)
{
    const uint32_t tail = region->header.queue_tails[PRODUCER_QUEUE];
    ReadyQueueEntry &entry = region->header.queues[PRODUCER_QUEUE][tail];
    entry.buffer_ptr = region.device_address(&region->buffers[sequence % BUFFER_COUNT]);
    entry.buffer_seq = region->state.current_buf_seq;
    region->header.queue_tails[PRODUCER_QUEUE] = (tail + 1) % QUEUE_LENGTH;
}

class Transport
{
  public:
    Transport(const RunnerSetup &runner_setup, Mapping<ScopeStatsRegion> &mapping, Store &records)
        : setup(runner_setup), region(mapping), store(records)
    {
        region->state.free_queue.tail = BUFFER_COUNT;
        collector = std::thread([this] { collect(); });
    }

    void append(const ScopeStatsRecord &record)
    {
        if (current != nullptr && current->count == BUFFER_RECORDS)
            give_up_full_buffer();
        if (current == nullptr)
            take_free_buffer();
        const uint32_t count = current->count.load(std::memory_order_relaxed);
        region->state.total_record_count =
            region->state.total_record_count + (setup.plan->miscount && count % 2 == 1 ? 0 : 1);
        current->records[count] = record;
        current->count.store(count + 1, std::memory_order_release);
    }

    // Returns when the collector has taken all that it is going to.
    void settle()
    {
        std::unique_lock lock(mutex);
        changed.wait(lock, [this] { return !has_work(); });
    }

    void finish()
    {
        if (current != nullptr)
            publish();
        {
            const std::scoped_lock lock(mutex);
            finished = true;
        }
        changed.notify_all();
        collector.join();
    }

  private:
    void give_up_full_buffer()
    {
        if (++filled == setup.plan->drop_buffer) {
            region->state.dropped_record_count =
                region->state.dropped_record_count + BUFFER_RECORDS;
            current->count = 0;
            return;
        }
        publish();
    }

    void publish()
    {
        {
            const std::scoped_lock lock(mutex);
            hand_over(region, published++);
        }
        changed.notify_all();
        region->state.current_buf_seq++;
        region->state.current_buf_ptr = 0;
        current = nullptr;
    }

    void take_free_buffer()
    {
        auto &free_queue = region->state.free_queue;
        std::unique_lock lock(mutex);
        if (free_queue.head == free_queue.tail) {
            set_contended(1);
            if (!has_work())
                setup.announce("held-back");
            changed.wait(lock, [&] { return free_queue.head != free_queue.tail; });
            set_contended(0);
        }
        current = &region->buffers[free_queue.head++ % BUFFER_COUNT];
        current->count = 0;
#if GENERATION >= 6
        current->run_epoch = store.run_epoch();
        current->local_seq = region->state.current_buf_seq;
#endif
        region->state.current_buf_ptr = region.device_address(current);
    }

    void set_contended([[maybe_unused]] uint32_t value)
    {
#if GENERATION == 2 || GENERATION == 4
        region->header.backpressure.fq_contended = value;
#endif
    }

    bool has_work() const
    {
        return collected < published && collected + 1 != setup.plan->strand_buffer;
    }

    void collect()
    {
        std::unique_lock lock(mutex);
        for (;;) {
            changed.wait(lock, [this] { return finished || has_work(); });
            if (!has_work())
                return;
            region->header.queue_heads[PRODUCER_QUEUE] = (collected + 1) % QUEUE_LENGTH;
            lock.unlock();
            store.append(region->buffers[collected % BUFFER_COUNT]);
            lock.lock();
            collected++;
            region->state.free_queue.tail++;
            changed.notify_all();
        }
    }

    const RunnerSetup &setup;
    Mapping<ScopeStatsRegion> &region;
    Store &store;
    ScopeStatsBuffer *current = nullptr;
    uint32_t filled = 0;
    uint32_t published = 0;
    uint32_t collected = 0;
    bool finished = false;
    std::mutex mutex;
    std::condition_variable changed;
    std::thread collector;
};
