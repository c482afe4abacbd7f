/* The task at the end of a chain of waits, and its kernel. A verdict holds one. */
#pragma once

#include "model/event/tasks.h"
#include "model/run/owners.h"

struct kernel {
    int64_t id;       /* the runtime's func_id, or UNKNOWN */
    const char *name; /* or NULL. It is good until the session takes its next event */
};

/* Of several tasks that could be to blame, the one with the later kind is chosen. */
enum stall_kind {
    STALL_NONE,
    STALL_NO_PRODUCER,       /* it waits, and no task that it waits for can be found */
    STALL_NOT_DISPATCHED,    /* it is ready, and no core takes it */
    STALL_COMPLETION_MISSED, /* its core has finished, and the scheduler has not noticed */
    STALL_ASYNC_WAIT,        /* its kernel has returned, and it waits for a transfer or a peer */
    STALL_IN_KERNEL,         /* its core is still in the kernel */
};

enum {
    FAULT_SIZE = 128
};

struct stuck_task {
    enum stall_kind kind;
    int64_t id; /* this and the other figures may be UNKNOWN */
    struct kernel kernel;
    int64_t kernels[UNIT_COUNT]; /* all that the task has */
    int64_t core;
    enum core_unit unit;
    int64_t running_for; /* at least this long */
    bool began_unseen;   /* it was on its core before scopetop attached, so maybe far longer */
    int64_t waiters;
    bool waiters_traced; /* else they are the tasks that wait, with nothing else to wait for */
    int64_t rivals;      /* other tasks that are stuck in the same way */
    struct holder holder;
    int64_t victim; /* the task that holds the ring or the tensor, if it only waits for this one */
    char fault[FAULT_SIZE]; /* the hardware's exception, or empty */
};

/* As `report --json` gives it. NULL for STALL_NONE. */
static inline const char *stall_kind_key(enum stall_kind kind)
{
    static const char *const KEYS[] = {
        NULL, "no-producer", "not-dispatched", "completion-missed", "async-wait", "in-kernel"};
    return KEYS[kind];
}

/* Is there a kernel to look at? A scheduler that misses or withholds a task is not its fault. */
static inline bool stuck_task_blames_kernel(const struct stuck_task *stuck)
{
    return stuck->kind == STALL_IN_KERNEL ||
           (stuck->kind == STALL_ASYNC_WAIT && figure_known(stuck->kernel.id));
}
