#include "model/event/log_entry.h"

#include "base/text.h"
#include "model/event/tasks.h"

struct log_entry log_entry_new(enum log_kind kind)
{
    struct log_entry entry = {.kind = kind, .text = ""};
    for (int field = 0; field < FIELD_COUNT; field++)
        entry.fields[field] = UNKNOWN;
    return entry;
}

struct log_entry log_entry_copy(const struct log_entry *entry)
{
    struct log_entry copy = *entry;
    copy.text = text_copy_safe(entry->text ? entry->text : "");
    if (entry->tasks) {
        const struct task_state tasks = task_state_copy(entry->tasks);
        copy.tasks = memory_copy(&tasks, sizeof tasks);
    }
    return copy;
}

void log_entry_free(const struct log_entry *entry)
{
    if (entry->tasks)
        task_state_free((struct task_state *)entry->tasks);
    free((void *)entry->tasks);
    free((void *)entry->text);
}

const char *log_kind_name(enum log_kind kind)
{
    static const char *const NAMES[LOG_KIND_COUNT] = {
        [LOG_SCOPE_DEADLOCK] = "scope_deadlock",
        [LOG_WINDOW_DEADLOCK] = "window_deadlock",
        [LOG_HEAP_DEADLOCK] = "heap_deadlock",
        [LOG_DEP_POOL_DEADLOCK] = "dep_pool_deadlock",
        [LOG_SPILL_DEADLOCK] = "spill_deadlock",
        [LOG_TENSORMAP_DEADLOCK] = "tensormap_deadlock",
        [LOG_WINDOW_BLOCKED] = "window_blocked",
        [LOG_HEAP_BLOCKED] = "heap_blocked",
        [LOG_HEAD_OF_LINE] = "head_of_line",
        [LOG_NO_RECLAIM] = "no_reclaim",
        [LOG_WINDOW_STATE] = "window_state",
        [LOG_HEAP_STATE] = "heap_state",
        [LOG_POOL_STATE] = "pool_state",
        [LOG_REQUEST] = "request",
        [LOG_OLDEST_TASK] = "oldest_task",
        [LOG_PRODUCER_TIMEOUT] = "producer_timeout",
        [LOG_CONSUMER_TIMEOUT] = "consumer_timeout",
        [LOG_SCHEDULER_STALL] = "scheduler_stall",
        [LOG_STALL_DUMP] = "stall_dump",
        [LOG_CORE_EXCEPTION] = "core_exception",
        [LOG_FATAL] = "fatal",
        [LOG_STATUS] = "status",
        [LOG_RUN_FAILED] = "run_failed",
        [LOG_DRIVER_ERROR] = "driver_error",
        [LOG_OUT_OF_MEMORY] = "out_of_memory",
        [LOG_RECONCILE] = "reconcile",
        [LOG_IGNORED_SETTING] = "ignored_setting",
    };
    return NAMES[kind];
}

const char *log_field_name(enum log_field field)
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
        [FIELD_RUNNING] = "running",
        [FIELD_READY] = "ready",
        [FIELD_WAITING] = "waiting",
        [FIELD_ASYNC_WAIT] = "async_wait",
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
