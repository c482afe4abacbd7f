/* One state of a run's tasks, put together from memory, a stall dump, a timeout and deps.json. */
#pragma once

#include "model/diagnosis/kernel_naming.h"

enum task_origin {
    TASKS_UNKNOWN,
    TASKS_FROM_MEMORY,
    TASKS_FROM_DUMP,
    TASKS_FROM_TIMEOUT, /* the scheduler's timeout alone, which names one task at most */
};

struct known_tasks {
    enum task_origin origin;
    struct task_state state;
    struct kernel_naming naming;
};

void known_tasks_of(struct known_tasks *known, const struct snapshot *snapshot);
void known_tasks_free(struct known_tasks *known);

/* The kernel that the task's core runs, else the first that the task has. */
struct kernel known_tasks_kernel(const struct known_tasks *known, const struct task *task);

/* The core on which the task is next in line, or NULL. */
const struct core *known_tasks_queued_on(const struct known_tasks *known, int64_t id);

/* Does `task` wait for `other`: as its consumer, or in line behind it on a core? */
bool known_tasks_waits_for(const struct known_tasks *known, const struct task *task, int64_t other);

/* For how long the core had had its task at the snapshot's time, at least; or UNKNOWN. */
int64_t core_busy_for(const struct core *core, const struct snapshot *snapshot);
