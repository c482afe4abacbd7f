#include "runtime/read/task_graph.h"

#include <string.h>

enum {
    STATE_PENDING,
    STATE_COMPLETED,
    STATE_CONSUMED,
};

/* Any count that is read may be nonsense, so each has a limit that bounds time and memory. */
enum {
    LIVE_TASK_LIMIT = 1 << 20, /* in one ring */
    EDGE_LIMIT = 1 << 21,
    SLOT_SIZE_LIMIT = 1024,
    COPY_BYTES = 65536,
    PAGE_BYTES = 4096,
    CACHED_PAGES = 1024,
};

/* The links of all lists lie close together, so they are copied a page at a time. */
struct page_cache {
    uint64_t addresses[CACHED_PAGES];
    uint8_t pages[CACHED_PAGES][PAGE_BYTES];
};

static int64_t signed_field(const uint8_t *object, size_t length, struct field field)
{
    return field_signed(field, field_get(object, length, field));
}

static bool read_ring_header(struct task_ring *ring, const struct remote *remote,
                             const struct task_layout *layout, uint64_t header, uint32_t index)
{
    uint64_t head = 0;
    uint64_t tail = 0;
    uint64_t window = 0;
    const struct field_request requests[] = {
        {field_at(layout->rings.head, index), &head},
        {field_at(layout->rings.tail, index), &tail},
        {field_at(layout->rings.window, index), &window},
        {field_at(layout->rings.slots, index), &ring->slots},
        {field_at(layout->rings.descriptors, index), &ring->descriptors}};
    if (!remote_fields(remote, header, requests, COUNT_OF(requests)) || window == 0 ||
        window > INT32_MAX || (window & (window - 1)) != 0 || head > INT32_MAX || tail > head ||
        head - tail > window || head - tail > LIVE_TASK_LIMIT)
        return false;
    ring->window = (uint32_t)window;
    ring->tail = ring->unreleased = (uint32_t)tail;
    ring->head = (uint32_t)head;
    ring->nodes = memory_new(head - tail + 1, sizeof *ring->nodes);
    return true;
}

/* The cores, which are read later, tell which of the tasks are running. */
static struct task_node node_of(const struct task_layout *layout, const uint8_t *slot)
{
    const size_t size = layout->slot.whole.size;
    const int64_t producers = signed_field(slot, size, layout->slot.producers);
    const int64_t done = signed_field(slot, size, layout->slot.producers_done);
    const int64_t blocks = signed_field(slot, size, layout->slot.blocks);
    const bool submitted = producers > 0 && producers <= INT32_MAX && done > 0;
    const bool returned =
        blocks > 0 && signed_field(slot, size, layout->slot.blocks_done) == blocks;
    return (struct task_node){.consumer_list = field_get(slot, size, layout->slot.consumers),
                              .missing = submitted ? (int32_t)figure_max(producers - done, 0) : -1,
                              .status = !submitted || done < producers ? TASK_WAITING
                                        : returned                     ? TASK_ASYNC_WAIT
                                                                       : TASK_READY};
}

static bool add_task(struct task_graph *graph, int ring_index, uint32_t number, const uint8_t *slot)
{
    const struct task_layout *const layout = &graph->layout->tasks;
    struct task_ring *const ring = &graph->rings[ring_index];
    const uint64_t state = field_get(slot, layout->slot.whole.size, layout->slot.state);
    ring->unreleased += state == STATE_CONSUMED && ring->unreleased == number;
    ring->nodes[number - ring->tail] =
        state == STATE_PENDING ? (uint32_t)graph->nodes.count : NO_NODE;
    if (state == STATE_PENDING) {
        struct task_node node = node_of(layout, slot);
        node.ring = (uint8_t)ring_index;
        node.number = number;
        ARRAY_PUSH(&graph->nodes, node);
    }
    return state <= STATE_CONSUMED;
}

static bool read_slots(struct task_graph *graph, const struct remote *remote, int ring_index)
{
    const struct task_ring *const ring = &graph->rings[ring_index];
    const size_t size = graph->layout->tasks.slot.whole.size;
    uint8_t copy[COPY_BYTES];
    for (uint32_t number = ring->tail; number < ring->head;) {
        const int64_t before_wrap = ring->window - number % ring->window;
        const size_t count = (size_t)figure_min(figure_min(ring->head - number, before_wrap),
                                                (int64_t)(sizeof copy / size));
        if (!remote_read(remote, task_graph_slot_of(graph, ring_index, number), copy, count * size))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!add_task(graph, ring_index, number++, copy + i * size))
                return false;
    }
    return true;
}

/* The bytes from `address` to the end of its page, or NULL. */
static const uint8_t *read_cached(struct page_cache *cache, const struct remote *remote,
                                  uint64_t address)
{
    const uint64_t page = address - address % PAGE_BYTES;
    const size_t index = page / PAGE_BYTES % CACHED_PAGES;
    if (page == 0 || (cache->addresses[index] != page &&
                      !remote_read(remote, page, cache->pages[index], PAGE_BYTES)))
        return NULL;
    cache->addresses[index] = page;
    return cache->pages[index] + address % PAGE_BYTES;
}

static bool read_link_field(struct page_cache *cache, const struct remote *remote, uint64_t link,
                            struct field field, uint64_t *value)
{
    const uint64_t address = link + field.offset;
    const uint8_t *const bytes =
        address % sizeof *value ? NULL : read_cached(cache, remote, address);
    if (bytes)
        memcpy(value, bytes, sizeof *value);
    return bytes != NULL;
}

/*
 * A task is in the list of each producer that it still waits for, and of no other. So a list that
 * loops, or is garbage, soon gives some task more producers than it lacks.
 */
static bool read_consumers(struct task_graph *graph, const struct remote *remote,
                           struct page_cache *cache, int32_t *producers_seen)
{
    const struct task_layout *const layout = &graph->layout->tasks;
    uint32_t links = 0;
    ARRAY_EACH (node, &graph->nodes) {
        node->first_edge = (uint32_t)graph->edges.count;
        for (uint64_t link = node->consumer_list, slot = 0; link != 0;) {
            if (links++ == EDGE_LIMIT ||
                !read_link_field(cache, remote, link, layout->link.consumer, &slot) ||
                !read_link_field(cache, remote, link, layout->link.next, &link))
                return false;
            const uint32_t consumer = task_graph_node_at(graph, slot);
            if (consumer == NO_NODE)
                return false;
            const int32_t missing = graph->nodes.items[consumer].missing;
            if (missing >= 0 && ++producers_seen[consumer] > missing)
                return false;
            ARRAY_PUSH(&graph->edges, consumer);
        }
    }
    return true;
}

static void read_edges(struct task_graph *graph, const struct remote *remote)
{
    struct page_cache *const cache = memory_resize(NULL, 1, sizeof *cache);
    int32_t *const producers_seen = memory_new(graph->nodes.count + 1, sizeof *producers_seen);
    memset(cache->addresses, 0, sizeof cache->addresses);
    graph->has_edges = field_exists(graph->layout->tasks.link.next) &&
                       read_consumers(graph, remote, cache, producers_seen);
    free(producers_seen);
    free(cache);
    if (graph->has_edges)
        return;
    graph->edges.count = 0;
    ARRAY_EACH (node, &graph->nodes)
        node->first_edge = 0;
}

bool task_graph_read(struct task_graph *graph, const struct remote *remote,
                     const struct device_layout *layout, uint64_t header)
{
    *graph = (struct task_graph){.layout = layout};
    const uint32_t slot_size = layout->tasks.slot.whole.size;
    if (slot_size == 0 || slot_size > SLOT_SIZE_LIMIT)
        return false;
    for (uint32_t ring = 0; ring < RUNTIME_RINGS && ring < layout->tasks.rings.head.count; ring++)
        if (!read_ring_header(&graph->rings[ring], remote, &layout->tasks, header, ring) ||
            !read_slots(graph, remote, (int)ring))
            return false;
    read_edges(graph, remote);
    return true;
}

void task_graph_free(struct task_graph *graph)
{
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        free(graph->rings[ring].nodes);
    ARRAY_FREE(&graph->nodes);
    ARRAY_FREE(&graph->edges);
}

uint32_t task_graph_node_at(const struct task_graph *graph, uint64_t slot)
{
    const uint64_t size = graph->layout->tasks.slot.whole.size;
    for (const struct task_ring *ring = graph->rings; ring < graph->rings + RUNTIME_RINGS; ring++) {
        const uint64_t offset = slot - ring->slots;
        if (offset >= ring->window * size || offset % size != 0)
            continue;
        const uint32_t age = ((uint32_t)(offset / size) - ring->tail) & (ring->window - 1);
        return age < ring->head - ring->tail ? ring->nodes[age] : NO_NODE;
    }
    return NO_NODE;
}

uint64_t task_graph_slot_of(const struct task_graph *graph, int ring, uint32_t number)
{
    const uint64_t index = number % graph->rings[ring].window;
    return graph->rings[ring].slots + index * graph->layout->tasks.slot.whole.size;
}
