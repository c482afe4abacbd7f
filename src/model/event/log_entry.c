#include "model/event/log_entry.h"

#include "base/clock.h"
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

bool log_entry_may_be_the_jobs(const struct log_entry *entry)
{
    const enum log_kind kind = entry->kind;
    const bool is_outcome = kind == LOG_WENT_ON || kind == LOG_RUN_OVER || kind == LOG_JOB_FAILED;
    return is_outcome || kind == LOG_IGNORED_SETTING ||
           (entry->fields[FIELD_LOGGER] == LOGGER_NONE &&
            (kind == LOG_ERROR || kind == LOG_REQUEST || kind == LOG_POOL_STATE ||
             (kind == LOG_PROCESS_DIED && !figure_known(entry->fields[FIELD_PID]))));
}

bool log_time_between(int64_t earlier, int64_t later, int64_t *difference)
{
    static const int64_t LONGEST_UPTIME = INT64_C(200000000) * SECOND; /* six years */
    const bool comparable = figure_known(earlier) && figure_known(later) &&
                            (earlier > LONGEST_UPTIME) == (later > LONGEST_UPTIME);
    *difference = comparable ? later - earlier : 0;
    return comparable;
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
        [LOG_TIMEOUT_EXIT] = "timeout_exit",
        [LOG_GRAPH_FULL] = "graph_full",
        [LOG_GRAPH_REQUEST] = "graph_request",
        [LOG_GRAPH_REFUSED] = "graph_refused",
        [LOG_ERROR] = "error",
        [LOG_WAIT_FAILED] = "wait_failed",
        [LOG_COMM_ERROR] = "comm_error",
        [LOG_TENSOR_UNPLACED] = "tensor_unplaced",
        [LOG_RINGS_UNPLACED] = "rings_unplaced",
        [LOG_DRIVER_DETAIL] = "driver_detail",
        [LOG_CORE_REPORT] = "core_report",
        [LOG_CORE_TRAP] = "core_trap",
        [LOG_CODE_DETAIL] = "code_detail",
        [LOG_EXECUTION_FAILED] = "execution_failed",
        [LOG_PROCESS_DIED] = "process_died",
        [LOG_DRAIN_FAILED] = "drain_failed",
        [LOG_CLEANUP] = "cleanup",
        [LOG_DEVICE_REFUSED] = "device_refused",
        [LOG_WENT_ON] = "went_on",
        [LOG_RUN_OVER] = "run_over",
        [LOG_JOB_FAILED] = "job_failed",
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
        [FIELD_DRIVER_CODE] = "driver_code",
        [FIELD_STAGE] = "stage",
        [FIELD_SIGNAL] = "signal",
        [FIELD_EXIT_STATUS] = "exit_status",
        [FIELD_LOGGED_AT] = "logged_at",
        [FIELD_LOGGER] = "logger",
    };
    return NAMES[field];
}
