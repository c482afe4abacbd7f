/* What one log message says, as numbers. Facts that belong together make an incident. */
#pragma once

#include <stdint.h>

enum fact_kind {
    FACT_SCOPE_DEADLOCK,     /* ring */
    FACT_WINDOW_DEADLOCK,    /* ring */
    FACT_HEAP_DEADLOCK,      /* ring */
    FACT_DEP_POOL_DEADLOCK,  /* also its overflow */
    FACT_SPILL_DEADLOCK,     /* also its overflow */
    FACT_TENSORMAP_DEADLOCK, /* its figures come as FACT_POOL_STATE */
    FACT_WINDOW_BLOCKED,     /* waiting, not yet failed: ring, used, size */
    FACT_HEAP_BLOCKED,       /* the same; old logs give no `used` */
    FACT_HEAD_OF_LINE,       /* the runtime proved that an open scope holds the oldest task */
    FACT_NO_RECLAIM,         /* the runtime gave up waiting for the tail */
    FACT_WINDOW_STATE,       /* ring, head, tail, used, size */
    FACT_HEAP_STATE,         /* ring, used, size */
    FACT_POOL_STATE,         /* used, size, request, tail, head: of the pool that failed */
    FACT_REQUEST,            /* request */
    FACT_OLDEST_TASK,        /* task, released */
    FACT_PRODUCER_TIMEOUT,   /* ring, task */
    FACT_CONSUMER_TIMEOUT,   /* ring, task */
    FACT_SCHEDULER_STALL,    /* stall_class, ring, task, completed, total, core, orchestrated */
    FACT_CORE_EXCEPTION,     /* a kernel crashed */
    FACT_FATAL,              /* code */
    FACT_STATUS,             /* code, scheduler_code */
    FACT_RUN_FAILED,         /* code, epoch: the last word on a run */
    FACT_DRIVER_ERROR,       /* code */
    FACT_OUT_OF_MEMORY,      /* size */
    FACT_RECONCILE,          /* collector, total, collected, dropped, lost, unflushed */
    FACT_IGNORED_SETTING,    /* resource, size */
    FACT_KIND_COUNT
};

enum fact_field {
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

struct fact {
    enum fact_kind kind;
    int64_t fields[FIELD_COUNT]; /* UNKNOWN where the message has none */
    const char *text;            /* the message, without its prefix */
};

/* Every field UNKNOWN. */
struct fact fact_new(enum fact_kind kind);

/* Captures store kinds and fields by these names, so they never change. */
const char *fact_kind_name(enum fact_kind kind);
const char *fact_field_name(enum fact_field field);
