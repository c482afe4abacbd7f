/* What one log message says, as numbers. Facts that belong together make a log group. */
#pragma once

#include <stdint.h>

struct task_state;

enum log_kind {
    LOG_SCOPE_DEADLOCK,     /* ring */
    LOG_WINDOW_DEADLOCK,    /* ring */
    LOG_HEAP_DEADLOCK,      /* ring */
    LOG_DEP_POOL_DEADLOCK,  /* also its overflow */
    LOG_SPILL_DEADLOCK,     /* also its overflow */
    LOG_TENSORMAP_DEADLOCK, /* its figures come as LOG_POOL_STATE */
    LOG_WINDOW_BLOCKED,     /* waiting, not yet failed: ring, used, size */
    LOG_HEAP_BLOCKED,       /* the same; old logs give no `used` */
    LOG_HEAD_OF_LINE,       /* the runtime proved that an open scope holds the oldest task */
    LOG_NO_RECLAIM,         /* the runtime gave up waiting for the tail */
    LOG_WINDOW_STATE,       /* ring, head, tail, used, size */
    LOG_HEAP_STATE,         /* ring, used, size */
    LOG_POOL_STATE,         /* used, size, request, tail, head: of the pool that failed */
    LOG_REQUEST,            /* request */
    LOG_OLDEST_TASK,        /* task, released */
    LOG_PRODUCER_TIMEOUT,   /* ring, task */
    LOG_CONSUMER_TIMEOUT,   /* ring, task */
    LOG_SCHEDULER_STALL,    /* stall_class, ring, task, completed, total, core, orchestrated */
    LOG_STALL_DUMP,         /* completed, total, and `tasks`. Alone it is no failure */
    LOG_CORE_EXCEPTION,     /* a kernel crashed */
    LOG_FATAL,              /* code */
    LOG_STATUS,             /* code, scheduler_code */
    LOG_RUN_FAILED,         /* code, epoch: the last word on a run */
    LOG_DRIVER_ERROR,       /* code */
    LOG_OUT_OF_MEMORY,      /* size */
    LOG_RECONCILE,          /* collector, total, collected, dropped, lost, unflushed */
    LOG_IGNORED_SETTING,    /* resource, size */
    LOG_KIND_COUNT
};

enum log_field {
    FIELD_RANK, /* these three say who spoke, when the line or the file's name tells */
    FIELD_DEVICE,
    FIELD_PID,
    FIELD_LINE,
    FIELD_EPOCH,
    FIELD_RING,
    FIELD_RESOURCE,
    FIELD_TASK,
    FIELD_HEAD,
    FIELD_TAIL,
    FIELD_USED,
    FIELD_SIZE,
    FIELD_REQUEST,
    FIELD_RELEASED,
    FIELD_CODE,
    FIELD_SCHEDULER_CODE,
    FIELD_STALL_CLASS,
    FIELD_COMPLETED,
    FIELD_RUNNING, /* these four count the unfinished tasks at a scheduler timeout */
    FIELD_READY,
    FIELD_WAITING,
    FIELD_ASYNC_WAIT,
    FIELD_CORE,
    FIELD_ORCHESTRATED,
    FIELD_COLLECTOR,
    FIELD_TOTAL,
    FIELD_COLLECTED,
    FIELD_DROPPED,
    FIELD_LOST,
    FIELD_UNFLUSHED,
    FIELD_LOGGED_AT, /* the line's own time stamp, good only for ordering */
    FIELD_COUNT
};

struct log_entry {
    enum log_kind kind;
    int64_t fields[FIELD_COUNT];    /* UNKNOWN where the message has none */
    const char *text;               /* the message, without its prefix */
    const struct task_state *tasks; /* of a LOG_STALL_DUMP, else NULL */
};

/* Every field UNKNOWN. */
struct log_entry log_entry_new(enum log_kind kind);

/* A copy that owns its text, made safe, and its tasks. */
struct log_entry log_entry_copy(const struct log_entry *entry);
void log_entry_free(const struct log_entry *entry);

/* Captures store kinds and fields by these names, so they never change. */
const char *log_kind_name(enum log_kind kind);
const char *log_field_name(enum log_field field);
