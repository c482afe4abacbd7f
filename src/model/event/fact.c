#include "model/event/fact.h"

#include "base/figure.h"

struct fact fact_new(enum fact_kind kind)
{
    struct fact fact = {.kind = kind, .text = ""};
    for (int field = 0; field < FIELD_COUNT; field++)
        fact.fields[field] = UNKNOWN;
    return fact;
}

const char *fact_kind_name(enum fact_kind kind)
{
    static const char *const NAMES[FACT_KIND_COUNT] = {
        [FACT_SCOPE_DEADLOCK] = "scope_deadlock",
        [FACT_WINDOW_DEADLOCK] = "window_deadlock",
        [FACT_HEAP_DEADLOCK] = "heap_deadlock",
        [FACT_DEP_POOL_DEADLOCK] = "dep_pool_deadlock",
        [FACT_SPILL_DEADLOCK] = "spill_deadlock",
        [FACT_TENSORMAP_DEADLOCK] = "tensormap_deadlock",
        [FACT_WINDOW_BLOCKED] = "window_blocked",
        [FACT_HEAP_BLOCKED] = "heap_blocked",
        [FACT_HEAD_OF_LINE] = "head_of_line",
        [FACT_NO_RECLAIM] = "no_reclaim",
        [FACT_WINDOW_STATE] = "window_state",
        [FACT_HEAP_STATE] = "heap_state",
        [FACT_POOL_STATE] = "pool_state",
        [FACT_REQUEST] = "request",
        [FACT_OLDEST_TASK] = "oldest_task",
        [FACT_PRODUCER_TIMEOUT] = "producer_timeout",
        [FACT_CONSUMER_TIMEOUT] = "consumer_timeout",
        [FACT_SCHEDULER_STALL] = "scheduler_stall",
        [FACT_CORE_EXCEPTION] = "core_exception",
        [FACT_FATAL] = "fatal",
        [FACT_STATUS] = "status",
        [FACT_RUN_FAILED] = "run_failed",
        [FACT_DRIVER_ERROR] = "driver_error",
        [FACT_OUT_OF_MEMORY] = "out_of_memory",
        [FACT_RECONCILE] = "reconcile",
        [FACT_IGNORED_SETTING] = "ignored_setting",
    };
    return NAMES[kind];
}

const char *fact_field_name(enum fact_field field)
{
    static const char *const NAMES[FIELD_COUNT] = {
        [FIELD_RANK] = "rank",
        [FIELD_DEVICE] = "device",
        [FIELD_PID] = "pid",
        [FIELD_LINE] = "line",
        [FIELD_EPOCH] = "epoch",
        [FIELD_RING] = "ring",
        [FIELD_RESOURCE] = "resource",
        [FIELD_TASK] = "task",
        [FIELD_HEAD] = "head",
        [FIELD_TAIL] = "tail",
        [FIELD_USED] = "used",
        [FIELD_SIZE] = "size",
        [FIELD_REQUEST] = "request",
        [FIELD_RELEASED] = "released",
        [FIELD_CODE] = "code",
        [FIELD_SCHEDULER_CODE] = "scheduler_code",
        [FIELD_STALL_CLASS] = "stall_class",
        [FIELD_COMPLETED] = "completed",
        [FIELD_CORE] = "core",
        [FIELD_ORCHESTRATED] = "orchestrated",
        [FIELD_COLLECTOR] = "collector",
        [FIELD_TOTAL] = "total",
        [FIELD_COLLECTED] = "collected",
        [FIELD_DROPPED] = "dropped",
        [FIELD_LOST] = "lost",
        [FIELD_UNFLUSHED] = "unflushed",
        [FIELD_LOGGED_AT] = "logged_at",
    };
    return NAMES[field];
}
