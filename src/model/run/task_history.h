/* The states of a run's cores and tasks that a live feed read while the run stood still. */
#pragma once

#include "model/event/tasks.h"

/* It holds from `time` until the next one. */
struct timed_task_state {
    int64_t time;
    struct task_state state;
};

/* A zeroed one is empty. When it is full, the state that held for the shortest time is emptied. */
struct task_history {
    ARRAY(struct timed_task_state) states;
};

void task_history_add(struct task_history *history, const struct task_state *state, int64_t time);

/* NULL if the run was moving then. */
const struct task_state *task_history_at(const struct task_history *history, int64_t time);

size_t task_history_bytes(const struct task_history *history);
void task_history_free(struct task_history *history);
