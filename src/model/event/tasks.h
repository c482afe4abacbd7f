/* A run's cores and unfinished tasks at one moment, from a simulator's memory or a stall dump. */
#pragma once

#include "base/array.h"
#include "model/event/record.h"

enum {
    TASK_LIMIT = 256,    /* that one state lists; its `counts` include the rest */
    CORE_LIMIT = 128,    /* a5 has 108 */
    PRODUCER_LIMIT = 16, /* that one task lists; its `missing` includes the rest */
};

/* The runtime's task id is `ring << 32 | number`. Each of these passes an unknown on. */
int64_t task_id_of(int ring, int64_t number);
int task_id_ring(int64_t id); /* or NO_RING */
int64_t task_id_number(int64_t id);

/* A cluster has one cube core and two vector cores, and a task may have a kernel for each. */
enum core_unit {
    UNIT_AIC,
    UNIT_AIV0,
    UNIT_AIV1,
    UNIT_UNKNOWN,
    UNIT_COUNT = UNIT_UNKNOWN
};

enum task_status {
    TASK_RUNNING,    /* on a core */
    TASK_ASYNC_WAIT, /* its kernel has returned, and it waits for a transfer or a peer's signal */
    TASK_READY,      /* its producers are done, and no core runs it */
    TASK_WAITING,    /* for its producers */
    TASK_STATUS_COUNT
};

struct task {
    int64_t id;
    enum task_status status;
    int64_t kernels[UNIT_COUNT]; /* the `func_id` for each unit, or UNKNOWN */
    int64_t missing;             /* how many producers it waits for, or UNKNOWN */
    int64_t waiters;             /* tasks that wait for it, directly or not; or UNKNOWN */
    int64_t expected;            /* TASK_ASYNC_WAIT: the value that a counter must reach, */
    int64_t observed;            /* and the value that it has. Either may be UNKNOWN */
    int producer_count;          /* 0 if the input doesn't name them */
    int64_t producers[PRODUCER_LIMIT];
};

enum core_status {
    CORE_IDLE,
    CORE_BUSY,
    CORE_FINISHED, /* its kernel has returned, and the scheduler has not noticed */
    CORE_STATUS_COUNT
};

struct core {
    int64_t id;
    enum core_unit unit;
    enum core_status status;
    int64_t cluster; /* this and the rest may be UNKNOWN */
    int64_t task;
    int64_t kernel;
    int64_t queued; /* the task that is next on this core */
    int64_t since;  /* when it was first seen with this task */
};

/*
 * The task at the end of the waits that keep a ring's oldest one. The chain between them may be
 * longer than a state can list, and the oldest may have finished, and be kept for a reader.
 */
struct ring_wait {
    int64_t oldest;
    int64_t root;
};

struct task_state {
    ARRAY(struct task) tasks;
    ARRAY(struct core) cores;
    int64_t counts[TASK_STATUS_COUNT];          /* of all such tasks, listed or not; or UNKNOWN */
    int64_t completed;                          /* or UNKNOWN */
    int64_t total;                              /* submitted so far, or UNKNOWN */
    struct ring_wait ring_waits[RUNTIME_RINGS]; /* each may be UNKNOWN */
};

/* Each starts with every figure UNKNOWN. */
struct task task_new(int64_t id, enum task_status status);
struct core core_new(int64_t id);
struct task_state task_state_new(void);

struct task_state task_state_copy(const struct task_state *state);
void task_state_free(struct task_state *state);
size_t task_state_bytes(const struct task_state *state);

bool task_states_equal(const struct task_state *a, const struct task_state *b);

/* An empty state says that the run is moving again, so that earlier states no longer hold. */
bool task_state_is_empty(const struct task_state *state);

/* Each returns NULL if there is none. A task on several cores gives a busy one if it can. */
const struct task *task_state_find(const struct task_state *state, int64_t id);
const struct core *task_state_core_of(const struct task_state *state, int64_t id);

/* Does nothing if it is there already, or the list is full. */
void task_add_producer(struct task *task, int64_t producer);

/* Captures and reports use these names, so they never change. */
const char *task_status_key(enum task_status status);
const char *core_status_key(enum core_status status);
const char *core_unit_key(enum core_unit unit); /* NULL for UNIT_UNKNOWN */
