#include "runtime/read/tasks.h"

#include <string.h>

#include "model/event/kernel_names.h"
#include "runtime/read/task_waits.h"

enum {
    INLINE_EDGE_LIMIT = 64,
    EDGE_WAITS = 1, /* the flags of an edge. Before there were any, every edge did both */
    EDGE_RETAINS = 2,
    EDGE_FLAGS = EDGE_WAITS | EDGE_RETAINS,
    READY_LISTED = TASK_LIMIT / 8, /* so that a long queue leaves room for what waits */
};

/* What the scheduler has given to each core. All of it is 64-bit, so memcmp() compares it. */
struct scheduler_view {
    uint64_t completed;
    uint64_t count;
    struct {
        uint64_t running;
        uint64_t queued;
        uint64_t unit;
    } cores[CORE_LIMIT];
};

struct task_reader {
    const struct remote *remote;
    struct task_graph graph;
    struct task_waits waits;
    struct task_state state;
    uint16_t *rows;             /* for each node, 1 + its index in state.tasks; 0 if not listed */
    ARRAY(uint32_t) listed;     /* the node of each of state.tasks */
    ARRAY(uint32_t) core_nodes; /* the node that each of state.cores runs, or NO_NODE */
};

static bool read_scheduler(struct scheduler_view *view, const struct remote *remote,
                           struct device device)
{
    const struct device_layout *const layout = device.layout;
    const uint64_t executor = device.bias + layout->executor;
    memset(view, 0, sizeof *view);
    if (!remote_field(remote, executor, layout->completed, &view->completed) ||
        !remote_field(remote, executor, layout->tasks.cores.count, &view->count) ||
        view->count == 0 || view->count > CORE_LIMIT || view->count > layout->core_slot.count)
        return false;
    for (uint32_t core = 0; core < view->count; core++) {
        const struct field_request requests[] = {
            {field_at(layout->core_slot, core), &view->cores[core].running},
            {field_at(layout->tasks.cores.queued_slot, core), &view->cores[core].queued},
            {field_at(layout->tasks.cores.unit, core), &view->cores[core].unit}};
        if (!remote_fields(remote, executor, requests, COUNT_OF(requests)))
            return false;
    }
    return true;
}

static int64_t id_of(const struct task_reader *reader, uint32_t node)
{
    const struct task_node *const nodes = reader->graph.nodes.items;
    return node == NO_NODE ? UNKNOWN : task_id_of(nodes[node].ring, nodes[node].number);
}

static uint64_t slot_of(const struct task_reader *reader, uint32_t node)
{
    const struct task_node *const task = &reader->graph.nodes.items[node];
    return task_graph_slot_of(&reader->graph, task->ring, task->number);
}

/* The cube cores come first, and then each cluster's two vector cores. */
static struct core place_core(int64_t id, int64_t count)
{
    const int64_t clusters = count / UNIT_COUNT;
    struct core core = core_new(id);
    if (count % UNIT_COUNT == 0) {
        core.cluster = id < clusters ? id : (id - clusters) / 2;
        core.unit = id < clusters ? UNIT_AIC : (id - clusters) % 2 ? UNIT_AIV1 : UNIT_AIV0;
    }
    return core;
}

static bool add_cores(struct task_reader *reader, const struct scheduler_view *view,
                      const struct task_state *earlier, int64_t since)
{
    for (size_t i = 0; i < view->count; i++) {
        const uint32_t running = task_graph_node_at(&reader->graph, view->cores[i].running);
        const uint32_t queued = task_graph_node_at(&reader->graph, view->cores[i].queued);
        struct core core = place_core((int64_t)i, (int64_t)view->count);
        if (view->cores[i].running && (running == NO_NODE || view->cores[i].unit >= UNIT_COUNT))
            return false;
        if (running != NO_NODE) {
            const bool same =
                i < earlier->cores.count && earlier->cores.items[i].task == id_of(reader, running);
            core.status = CORE_BUSY;
            core.cluster = core.unit == view->cores[i].unit ? core.cluster : UNKNOWN;
            core.unit = (enum core_unit)view->cores[i].unit;
            core.task = id_of(reader, running);
            core.queued = id_of(reader, queued);
            core.since = same ? earlier->cores.items[i].since : since;
            reader->graph.nodes.items[running].status = TASK_RUNNING;
        }
        if (running != NO_NODE && queued != NO_NODE)
            ARRAY_PUSH(&reader->waits.queues, (struct queued_task){running, queued});
        ARRAY_PUSH(&reader->state.cores, core);
        ARRAY_PUSH(&reader->core_nodes, running);
    }
    return true;
}

static void list_task(struct task_reader *reader, uint32_t node)
{
    if (node == NO_NODE || reader->rows[node] || reader->listed.count == TASK_LIMIT)
        return;
    const struct task_node *const from = &reader->graph.nodes.items[node];
    struct task task = task_new(id_of(reader, node), (enum task_status)from->status);
    task.missing = from->missing;
    ARRAY_PUSH(&reader->state.tasks, task);
    ARRAY_PUSH(&reader->listed, node);
    reader->rows[node] = (uint16_t)reader->listed.count;
}

static uint32_t oldest_node(const struct task_ring *ring)
{
    return ring->unreleased < ring->head ? ring->nodes[ring->unreleased - ring->tail] : NO_NODE;
}

static int compare_since(const void *left, const void *right)
{
    const struct core *const a = *(const struct core *const *)left;
    const struct core *const b = *(const struct core *const *)right;
    return a->since != b->since ? (a->since > b->since) - (a->since < b->since)
                                : (a->task > b->task) - (a->task < b->task);
}

/* The tasks that wait for no other: those longest on a core first, as the likeliest to be stuck. */
static void list_roots(struct task_reader *reader)
{
    const struct core *cores[CORE_LIMIT];
    const size_t count = reader->state.cores.count;
    for (size_t i = 0; i < count; i++)
        cores[i] = &reader->state.cores.items[i];
    qsort((void *)cores, count, sizeof(const struct core *), compare_since);
    for (size_t i = 0; i < count; i++)
        list_task(reader, reader->core_nodes.items[cores[i]->id]);

    for (enum task_status status = TASK_ASYNC_WAIT; status <= TASK_READY; status++) {
        const size_t limit = reader->listed.count + READY_LISTED;
        for (uint32_t node = 0; node < reader->graph.nodes.count && reader->listed.count < limit;
             node++)
            if (reader->graph.nodes.items[node].status == status)
                list_task(reader, node);
    }
}

/* After the roots and each ring's oldest task come those nearest to a root, and then the rest. */
static void list_tasks(struct task_reader *reader)
{
    list_roots(reader);
    const size_t roots = reader->listed.count;
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        list_task(reader, oldest_node(&reader->graph.rings[ring]));
    for (size_t i = 0; i < roots; i++) {
        const int64_t waiters = task_waits_search(&reader->waits, reader->listed.items[i]);
        reader->state.tasks.items[i].waiters = waiters;
        for (size_t at = 0; at < reader->waits.reached.count && at < TASK_LIMIT; at++)
            list_task(reader, reader->waits.reached.items[at]);
    }
    for (uint32_t node = 0; node < reader->graph.nodes.count; node++)
        list_task(reader, node);
}

/* Listed producers come first, so that a task with very many still has its place in the tree. */
static void add_producers(struct task_reader *reader, bool listed)
{
    const struct task_graph *const graph = &reader->graph;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        const uint32_t end =
            (reader->rows[node] != 0) == listed ? task_graph_end_of_edges(graph, node) : 0;
        for (uint32_t edge = graph->nodes.items[node].first_edge; edge < end; edge++) {
            const uint16_t row = reader->rows[graph->edges.items[edge]];
            if (row)
                task_add_producer(&reader->state.tasks.items[row - 1], id_of(reader, node));
        }
    }
}

/* Slots are reused, so a descriptor counts only in its own place, and with the task's own id. */
static void read_kernels(const struct task_reader *reader, uint32_t node, struct task *task)
{
    const struct device_layout *const layout = reader->graph.layout;
    const struct task_ring *const ring = &reader->graph.rings[task_id_ring(task->id)];
    const uint64_t index = (uint64_t)task_id_number(task->id) % ring->window;
    uint64_t descriptor = 0;
    uint64_t id = 0;
    uint64_t kernels[UNIT_COUNT] = {0};
    const struct field_request requests[] = {{layout->task_id, &id},
                                             {field_at(layout->tasks.kernels, 0), &kernels[0]},
                                             {field_at(layout->tasks.kernels, 1), &kernels[1]},
                                             {field_at(layout->tasks.kernels, 2), &kernels[2]}};
    if (!remote_field(reader->remote, slot_of(reader, node), layout->slot_task, &descriptor) ||
        descriptor != ring->descriptors + index * layout->tasks.descriptor.size ||
        !remote_fields(reader->remote, descriptor, requests, COUNT_OF(requests)) ||
        id != (uint64_t)task->id)
        return;
    for (enum core_unit unit = 0; unit < UNIT_COUNT; unit++)
        task->kernels[unit] = kernels[unit] < KERNEL_LIMIT ? (int64_t)kernels[unit] : UNKNOWN;
}

static bool retains(const struct task_reader *reader, uint32_t node, uint64_t producer_slot)
{
    const struct task_layout *const layout = &reader->graph.layout->tasks;
    uint64_t edges[INLINE_EDGE_LIMIT];
    uint64_t payload = 0;
    uint64_t count = 0;
    if (layout->inputs.edges.stride != sizeof *edges ||
        !remote_field(reader->remote, slot_of(reader, node), layout->slot.payload, &payload) ||
        !remote_field(reader->remote, payload, layout->inputs.count, &count) || count > INT32_MAX)
        return false;
    const size_t read = (size_t)figure_min(figure_min((int64_t)count, layout->inputs.edges.count),
                                           INLINE_EDGE_LIMIT);
    if (read == 0 || !remote_read(reader->remote, payload + layout->inputs.edges.offset, edges,
                                  read * sizeof *edges))
        return false;
    for (size_t i = 0; i < read; i++)
        if ((edges[i] & ~(uint64_t)EDGE_FLAGS) == producer_slot &&
            (edges[i] & EDGE_FLAGS) != EDGE_WAITS)
            return true;
    return false;
}

/* A ring's oldest task may have finished, and be kept only for a task that reads its output. */
static struct ring_wait find_ring_wait(const struct task_reader *reader, int index)
{
    const struct task_ring *const ring = &reader->graph.rings[index];
    uint32_t node = oldest_node(ring);
    for (size_t i = 0; i < reader->listed.count && node == NO_NODE && ring->unreleased < ring->head;
         i++)
        if (retains(reader, reader->listed.items[i],
                    task_graph_slot_of(&reader->graph, index, ring->unreleased)))
            node = reader->listed.items[i];
    if (node == NO_NODE || reader->waits.roots[node] == NO_NODE)
        return (struct ring_wait){UNKNOWN, UNKNOWN};
    return (struct ring_wait){task_id_of(index, ring->tail),
                              id_of(reader, reader->waits.roots[node])};
}

static void fill_state(struct task_reader *reader, int64_t completed)
{
    struct task_state *const state = &reader->state;
    list_tasks(reader);
    add_producers(reader, true);
    add_producers(reader, false);
    for (size_t i = 0; i < state->tasks.count; i++)
        read_kernels(reader, reader->listed.items[i], &state->tasks.items[i]);
    ARRAY_EACH (core, &state->cores) {
        const struct task *const task = task_state_find(state, core->task);
        core->kernel = task ? task->kernels[core->unit] : UNKNOWN;
    }
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        state->ring_waits[ring] = find_ring_wait(reader, ring);
    memset(state->counts, 0, sizeof state->counts);
    ARRAY_EACH (node, &reader->graph.nodes)
        state->counts[node->status]++;
    state->completed = completed;
    state->total = completed + (int64_t)reader->graph.nodes.count;
}

bool tasks_read(struct task_state *state, const struct remote *remote, struct device device,
                uint64_t header, const struct task_state *earlier, int64_t since)
{
    struct scheduler_view before;
    struct scheduler_view after;
    struct task_reader reader = {.remote = remote, .state = task_state_new()};
    bool read = device.layout && read_scheduler(&before, remote, device) &&
                before.completed <= INT32_MAX &&
                task_graph_read(&reader.graph, remote, device.layout, header);
    if (read) {
        reader.waits = task_waits_new(&reader.graph);
        reader.rows = memory_new(reader.graph.nodes.count + 1, sizeof *reader.rows);
        read = add_cores(&reader, &before, earlier, since);
    }
    if (read) {
        fill_state(&reader, (int64_t)before.completed);
        read = read_scheduler(&after, remote, device) && memcmp(&before, &after, sizeof after) == 0;
    }
    if (read)
        *state = reader.state;
    else
        task_state_free(&reader.state);
    task_waits_free(&reader.waits);
    task_graph_free(&reader.graph);
    ARRAY_FREE(&reader.listed);
    ARRAY_FREE(&reader.core_nodes);
    free(reader.rows);
    return read;
}
