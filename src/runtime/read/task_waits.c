#include "runtime/read/task_waits.h"

#include <string.h>

enum {
    WHOLE_SEARCHES = 4,
    STEPS_ALWAYS_ALLOWED = 1 << 18
};

static uint32_t *no_nodes(size_t count)
{
    uint32_t *const nodes = memory_resize(NULL, count + 1, sizeof *nodes);
    return memset(nodes, 0xff, count * sizeof *nodes);
}

struct task_waits task_waits_new(const struct task_graph *graph)
{
    const size_t size = graph->nodes.count + graph->edges.count;
    return (struct task_waits){
        .graph = graph,
        .roots = no_nodes(graph->nodes.count),
        .marks = no_nodes(graph->nodes.count),
        .steps_left = figure_max(WHOLE_SEARCHES * (int64_t)size, STEPS_ALWAYS_ALLOWED)};
}

void task_waits_free(struct task_waits *waits)
{
    free(waits->roots);
    free(waits->marks);
    ARRAY_FREE(&waits->queues);
    ARRAY_FREE(&waits->reached);
}

static void reach(struct task_waits *waits, uint32_t node, uint32_t root, bool whole)
{
    waits->steps_left--;
    if (whole ? waits->marks[node] == root : waits->marks[node] != NO_NODE)
        return;
    waits->marks[node] = root;
    if (waits->roots[node] == NO_NODE)
        waits->roots[node] = root;
    ARRAY_PUSH(&waits->reached, node);
}

int64_t task_waits_search(struct task_waits *waits, uint32_t root)
{
    const struct task_graph *const graph = waits->graph;
    const bool whole = waits->steps_left > 0;
    waits->reached.count = 0;
    reach(waits, root, root, whole);
    for (size_t i = 0; i < waits->reached.count; i++) {
        const uint32_t node = waits->reached.items[i];
        /* Backwards, as the runtime's lists have the newest consumer first. */
        const uint32_t first = graph->nodes.items[node].first_edge;
        for (uint32_t end = task_graph_end_of_edges(graph, node); end > first; end--)
            reach(waits, graph->edges.items[end - 1], root, whole);
        if (graph->nodes.items[node].status == TASK_RUNNING)
            ARRAY_EACH (queue, &waits->queues)
                if (queue->running == node)
                    reach(waits, queue->queued, root, whole);
    }
    return whole && graph->has_edges ? (int64_t)waits->reached.count - 1 : UNKNOWN;
}
