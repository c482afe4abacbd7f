/* A copy of a simulator's unfinished tasks, and of who waits for whom. */
#pragma once

#include "model/event/tasks.h"
#include "runtime/layout/device_layout.h"

#define NO_NODE UINT32_MAX

/* One unfinished task. */
struct task_node {
    uint64_t consumer_list; /* its address */
    uint32_t number;        /* within its ring */
    int32_t missing;        /* producers that are not done; negative while it is being submitted */
    uint32_t first_edge;    /* its consumers are `edges` from here up to the next node's */
    uint8_t ring;
    uint8_t status; /* an enum task_status */
};

struct task_ring {
    uint64_t slots; /* this and the next are addresses */
    uint64_t descriptors;
    uint32_t window;
    uint32_t tail;
    uint32_t head;
    uint32_t unreleased; /* its oldest task that is still needed; the tail may lag behind it */
    uint32_t *nodes;     /* for each task from the tail on, or NO_NODE if it has finished */
};

struct task_graph {
    const struct device_layout *layout;
    struct task_ring rings[RUNTIME_RINGS];
    ARRAY(struct task_node) nodes; /* by ring, then oldest first */
    ARRAY(uint32_t) edges;
    bool has_edges; /* false if the lists of consumers made no sense */
};

/* `header` is the address of the shared header. Free the graph even if this fails. */
bool task_graph_read(struct task_graph *graph, const struct remote *remote,
                     const struct device_layout *layout, uint64_t header);
void task_graph_free(struct task_graph *graph);

/* The unfinished task in the slot at that address, or NO_NODE. */
uint32_t task_graph_node_at(const struct task_graph *graph, uint64_t slot);
uint64_t task_graph_slot_of(const struct task_graph *graph, int ring, uint32_t number);

static inline uint32_t task_graph_end_of_edges(const struct task_graph *graph, uint32_t node)
{
    return node + 1 < graph->nodes.count ? graph->nodes.items[node + 1].first_edge
                                         : (uint32_t)graph->edges.count;
}
