// The simulated device's state, which a simulator keeps in the same process as the host.
#include <atomic>
#include <vector>

#include "plan.h"

struct TaskDescriptor {
    struct {
        uint64_t raw;
    } task_id;
    int32_t kernel_id[3];
};

struct TaskPayload {
    int32_t fanin_actual_count;
    struct {
        uintptr_t packed;
    } fanin_inline_edges[2];
};

struct DepListEntry {
    struct TaskSlotState *slot_state;
    DepListEntry *next;
};

struct alignas(64) TaskSlotState {
    DepListEntry *fanout_head;
    int32_t task_state;
    int32_t fanin_refcount;
    int32_t fanin_count;
    TaskPayload *payload;
    TaskDescriptor *task;
    int16_t completed_subtasks;
    int16_t total_required_subtasks;
};

struct SharedMemoryHeader {
    struct {
        struct {
            int32_t current_task_index;
            int32_t last_task_alive;
        } fc;
        uint64_t task_window_size;
        TaskSlotState *slot_states;
        TaskDescriptor *task_descriptors;
    } rings[WORKLOAD_RINGS];
    std::atomic<int32_t> last_task_alive[WORKLOAD_RINGS];
    std::atomic<int32_t> orchestrator_done;
    std::atomic<int32_t> orch_error_code;
    std::atomic<int32_t> sched_error_code;
    std::atomic<int32_t> sched_stall_detail;
    std::atomic<int64_t> sched_stall_task_id;
};

struct TaskAllocator {
    int32_t window_size_;
    std::atomic<int32_t> *last_alive_ptr_;
    uint64_t heap_size_;
    int32_t local_task_id_;
    uint64_t heap_top_;
    uint64_t heap_tail_;
};

struct DepListPool {
    int32_t capacity;
    int32_t top;
    int32_t tail;
};

struct DeviceRuntime {
    struct {
        SharedMemoryHeader *sm_header;
        struct {
            TaskAllocator task_allocator;
        } rings[WORKLOAD_RINGS];
        struct {
            int32_t pool_size;
            int32_t next_entry_idx;
            int32_t free_num;
        } tensor_map;
    } orchestrator;
    struct {
        struct {
            int64_t other_state;
            DepListPool dep_pool;
        } ring_sched_states[WORKLOAD_RINGS];
    } scheduler;
};

struct Executor {
    struct {
        std::atomic<int32_t> completed_tasks_;
        struct {
            uint64_t registers;
            TaskSlotState *volatile running_slot_state;
            TaskSlotState *pending_slot_state;
            uint8_t running_subslot;
        } core_exec_states_[6];
        int32_t cores_total_num_;
    } sched_ctx_;
};

static Executor g_aicpu_executor;
static TaskDescriptor running_task;
static TaskSlotState running_slot = {nullptr, 0, 1, 1, nullptr, &running_task, 0, 1};
static SharedMemoryHeader header;
static DeviceRuntime arena;
static DeviceRuntime *volatile rt;

static void start()
{
    arena = {};
    header.orchestrator_done = 0;
    header.orch_error_code = 0;
    header.sched_stall_task_id = -1;
    arena.orchestrator.sm_header = &header;
    arena.orchestrator.tensor_map.pool_size = WORKLOAD_TENSORMAP_CAPACITY;
    for (int ring = 0; ring < WORKLOAD_RINGS; ring++) {
        header.last_task_alive[ring] = 0;
        arena.orchestrator.rings[ring].task_allocator = {
            workload_window(ring), &header.last_task_alive[ring], WORKLOAD_HEAP_CAPACITY, 0, 0, 0};
        arena.scheduler.ring_sched_states[ring].dep_pool = {WORKLOAD_DEP_POOL_CAPACITY, 1, 1};
    }
    g_aicpu_executor.sched_ctx_.completed_tasks_ = 0;
    rt = &arena;
}

static uint64_t heap_position(int32_t task)
{
    return static_cast<uint64_t>(task) * WORKLOAD_TASK_BYTES % WORKLOAD_HEAP_CAPACITY;
}

static void sample(const struct workload_record *record)
{
    TaskAllocator &allocator = rt->orchestrator.rings[record->depth].task_allocator;
    allocator.local_task_id_ = record->task_head;
    allocator.last_alive_ptr_->store(record->task_tail, std::memory_order_release);
    allocator.heap_top_ = heap_position(record->task_head);
    allocator.heap_tail_ = heap_position(record->task_tail);
    DepListPool &pool = rt->scheduler.ring_sched_states[record->depth].dep_pool;
    pool.top = record->task_head + 1;
    pool.tail = record->task_tail + 1;
    rt->orchestrator.tensor_map.free_num = 5;
    rt->orchestrator.tensor_map.next_entry_idx = record->tensormap + 5;

    // One core runs the newest task of the record's ring.
    auto &scheduler = g_aicpu_executor.sched_ctx_;
    running_task.task_id.raw =
        static_cast<uint64_t>(record->depth) << 32 | static_cast<uint32_t>(record->task_head - 1);
    scheduler.core_exec_states_[4].running_slot_state =
        record->task_head > 0 ? &running_slot : nullptr;
    scheduler.completed_tasks_.store(scheduler.completed_tasks_ + 1, std::memory_order_relaxed);
}

// The slots exist only during a hang: at other times no core is counted, so no task is read.
static std::vector<TaskSlotState> slots;
static std::vector<TaskDescriptor> descriptors;
static std::vector<DepListEntry> links;
static TaskPayload payload;

static void depend(uint64_t consumer, uint64_t producer)
{
    slots[consumer].fanin_count++;
    links.push_back({&slots[consumer], slots[producer].fanout_head});
    slots[producer].fanout_head = &links.back();
}

// Task 1 of ring 2, with kernel 1, is on core 4. Each later task waits for the one before it and
// for one much earlier, and the ring's oldest task waits for the newest.
static void hang(uint64_t tasks)
{
    constexpr uint64_t RING = 2;
    auto &scheduler = g_aicpu_executor.sched_ctx_;
    scheduler.cores_total_num_ = 0;
    if (tasks < 2)
        return;
    uint64_t window = 4;
    while (window <= tasks)
        window *= 2;
    slots.assign(window, {});
    descriptors.resize(tasks);
    links.clear();
    links.reserve(2 * tasks);
    for (uint64_t task = 0; task < tasks; task++) {
        descriptors[task] = {{RING << 32 | task}, {task == 1 ? -1 : 2, task == 1 ? 1 : -1, -1}};
        slots[task] = {nullptr, 0, 1, 1, &payload, &descriptors[task], 0, 1};
        if (task > 1)
            depend(task, task - 1);
        if (task > 2)
            depend(task, task / 2);
    }
    depend(0, tasks - 1);
    for (auto &ring : header.rings)
        ring = {{0, 0}, 4, nullptr, nullptr};
    header.rings[RING] = {
        {static_cast<int32_t>(tasks), 0}, window, slots.data(), descriptors.data()};
    scheduler.core_exec_states_[4] = {0, &slots[1], nullptr, 1};
    scheduler.cores_total_num_ = 6;
}

static volatile void *pointer(int number)
{
    volatile void *const places[] = {
        &rt,
        &arena.orchestrator.sm_header,
        &arena.orchestrator.rings[3].task_allocator.last_alive_ptr_,
        &g_aicpu_executor.sched_ctx_.core_exec_states_[4].running_slot_state,
        &running_slot.task,
        nullptr};
    return places[number];
}

extern "C" const DeviceCalls standin_device = {
    start,
    sample,
    hang,
    [](int32_t code) { header.orch_error_code = code; },
    [] { header.orchestrator_done = 1; },
    [] { rt = nullptr; },
    pointer,
};
