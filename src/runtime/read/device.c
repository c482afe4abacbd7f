#include "runtime/read/device.h"

#include "base/array.h"

enum {
    CORES_BYTES_LIMIT = 32768
};

static int64_t figure_of(struct field field, uint64_t value)
{
    const int64_t figure = field_signed(field, value);
    return field_exists(field) && figure >= 0 ? figure : UNKNOWN;
}

static int64_t level_within(uint64_t tail, uint64_t head, uint64_t capacity)
{
    const int64_t level = counter_distance(tail, head);
    return capacity > 0 && (uint64_t)level <= capacity ? level : UNKNOWN;
}

static bool read_ring(const struct remote *remote, const struct device_layout *layout,
                      uint64_t runtime, int ring, struct device_state *state)
{
    const uint32_t at = (uint32_t)ring;
    struct span spans[RING_RESOURCES];
    uint64_t sizes[RING_RESOURCES];
    uint64_t tail_pointer = 0;
    const struct field_request allocator[] = {
        {field_at(layout->rings.task_head, at), &spans[RESOURCE_TASK_WINDOW].head},
        {field_at(layout->rings.task_tail_pointer, at), &tail_pointer},
        {field_at(layout->rings.heap_head, at), &spans[RESOURCE_HEAP].head},
        {field_at(layout->rings.heap_tail, at), &spans[RESOURCE_HEAP].tail},
        {field_at(layout->rings.capacities[RESOURCE_TASK_WINDOW], at),
         &sizes[RESOURCE_TASK_WINDOW]},
        {field_at(layout->rings.capacities[RESOURCE_HEAP], at), &sizes[RESOURCE_HEAP]},
    };
    const struct field_request dep_pool[] = {
        {field_at(layout->rings.deps_head, at), &spans[RESOURCE_DEP_POOL].head},
        {field_at(layout->rings.deps_tail, at), &spans[RESOURCE_DEP_POOL].tail},
        {field_at(layout->rings.capacities[RESOURCE_DEP_POOL], at), &sizes[RESOURCE_DEP_POOL]},
    };
    /* The tail is read after the head, so that a race can't invent a peak. */
    struct span *tasks = &spans[RESOURCE_TASK_WINDOW];
    if (!remote_fields(remote, runtime, allocator, COUNT_OF(allocator)) ||
        !remote_field(remote, tail_pointer, layout->task_tail, &tasks->tail) ||
        !remote_fields(remote, runtime, dep_pool, COUNT_OF(dep_pool)))
        return false;
    if (tasks->tail > tasks->head)
        tasks->head = tasks->tail;

    const struct span heap = spans[RESOURCE_HEAP];
    const struct span deps = spans[RESOURCE_DEP_POOL];
    const uint64_t heap_size = sizes[RESOURCE_HEAP];
    if (!figure_known(level_within(tasks->tail, tasks->head, sizes[RESOURCE_TASK_WINDOW])) ||
        heap_size > INT64_MAX)
        return false;
    state->reading.rings[ring].tasks = *tasks;
    state->reading.rings[ring].heap =
        level_within(heap.tail, heap.head + (heap.head < heap.tail ? heap_size : 0), heap_size);
    state->reading.rings[ring].deps = level_within(deps.tail, deps.head, sizes[RESOURCE_DEP_POOL]);
    for (enum resource resource = 0; resource < RESOURCE_TENSORMAP; resource++)
        state->capacities.of[pool_index((struct pool){resource, ring})] =
            figure_max((int64_t)sizes[resource], 0);
    return true;
}

static uint64_t running_runtime(const struct remote *remote, struct device device)
{
    uint64_t runtime = 0;
    if (!device.layout ||
        !remote_read(remote, device.bias + device.layout->runtime, &runtime, sizeof runtime))
        return 0;
    return runtime;
}

/* The lowest id on any core. A ring's tail can't tell, as it lags behind completed tasks. */
static int64_t running_task(const struct remote *remote, struct device device)
{
    const struct device_layout *layout = device.layout;
    const struct field slots = layout->core_slot;
    uint8_t cores[CORES_BYTES_LIMIT];
    const size_t length = (size_t)slots.count * slots.stride;
    if (!field_exists(layout->task_id) || length > sizeof cores ||
        !remote_read(remote, device.bias + layout->executor + slots.offset, cores, length))
        return UNKNOWN;

    uint64_t lowest = UINT64_MAX;
    for (uint32_t core = 0; core < slots.count; core++) {
        const struct field slot = {.offset = core * slots.stride, .size = slots.size};
        uint64_t task = 0;
        uint64_t id = 0;
        if (remote_field(remote, field_get(cores, length, slot), layout->slot_task, &task) &&
            remote_field(remote, task, layout->task_id, &id) && id < lowest)
            lowest = id;
    }
    return lowest == UINT64_MAX ? UNKNOWN : figure_of(layout->task_id, lowest);
}

static void read_scheduler(const struct remote *remote, struct device device,
                           struct reading *reading)
{
    const struct device_layout *layout = device.layout;
    const int64_t before = reading->completed;
    uint64_t completed = 0;
    if (!layout->executor ||
        !remote_field(remote, device.bias + layout->executor, layout->completed, &completed))
        return;
    /* The count is cleared as the run ends, and so are the cores. */
    reading->completed = figure_max(before, figure_of(layout->completed, completed));
    if (!figure_known(reading->stall_class))
        reading->stuck_task = !figure_known(before) || reading->completed == before
                                  ? running_task(remote, device)
                                  : UNKNOWN;
}

void device_read_levels(const struct remote *remote, struct device device,
                        struct device_state *state)
{
    const struct device_layout *layout = device.layout;
    const uint64_t runtime = state->runtime ? state->runtime : running_runtime(remote, device);
    if (!layout || runtime == 0)
        return;

    struct device_state next = *state;
    for (int ring = 0; ring < RUNTIME_RINGS && ring < (int)layout->rings.task_head.count; ring++)
        if (!read_ring(remote, layout, runtime, ring, &next))
            return;

    uint64_t made = 0;
    uint64_t freed = 0;
    uint64_t capacity = 0;
    const struct field_request tensormap[] = {{layout->entries_made, &made},
                                              {layout->entries_free, &freed},
                                              {layout->entries_capacity, &capacity}};
    if (!remote_fields(remote, runtime, tensormap, COUNT_OF(tensormap)) ||
        !remote_field(remote, runtime, layout->header, &next.header))
        return;
    next.reading.tensormap = level_within(freed, made, capacity);
    next.capacities.of[pool_index(TENSORMAP_POOL)] = figure_max((int64_t)capacity, 0);
    read_scheduler(remote, device, &next.reading);
    next.runtime = runtime;
    *state = next;
}

void device_read_status(const struct remote *remote, struct device device,
                        struct device_state *state)
{
    const struct device_layout *layout = device.layout;
    if (!layout)
        return;
    uint64_t code = 0;
    uint64_t scheduler_code = 0;
    uint64_t orchestrated = 0;
    uint64_t stall_class = 0;
    uint64_t stuck_task = 0;
    const struct field_request status[] = {
        {layout->status.code, &code},
        {layout->status.scheduler_code, &scheduler_code},
        {layout->status.orchestrated, &orchestrated},
        {layout->status.stall_class, &stall_class},
        {layout->status.stuck_task, &stuck_task},
    };
    if (!remote_fields(remote, state->header, status, COUNT_OF(status)))
        return;
    struct reading *reading = &state->reading;
    reading->code = figure_of(layout->status.code, code);
    reading->scheduler_code = figure_of(layout->status.scheduler_code, scheduler_code);
    reading->orchestrated = orchestrated != 0;
    if (stall_class != 0) {
        reading->stall_class = figure_of(layout->status.stall_class, stall_class);
        reading->stuck_task = figure_of(layout->status.stuck_task, stuck_task);
    }
}
