/* Follows the waits in a task graph, from the tasks that wait for none to all that they hold up. */
#pragma once

#include "runtime/read/task_graph.h"

/* A task that is ready, and next in line on the core that runs another. */
struct queued_task {
    uint32_t running;
    uint32_t queued;
};

struct task_waits {
    const struct task_graph *graph;
    ARRAY(struct queued_task) queues;
    uint32_t *roots; /* for each node, the first root that was found to hold it up, or NO_NODE */
    uint32_t *marks; /* the root of the latest search that reached each node */
    ARRAY(uint32_t) reached; /* by the latest search, nearest first, and starting with its root */
    int64_t steps_left;
};

struct task_waits task_waits_new(const struct task_graph *graph);
void task_waits_free(struct task_waits *waits);

/*
 * Finds all that wait for `root`, directly or not, and returns how many. Searches may overlap, so
 * after a few over the whole graph it follows only what no search has reached, and returns UNKNOWN.
 */
int64_t task_waits_search(struct task_waits *waits, uint32_t root);
