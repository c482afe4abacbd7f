/* What one log message says, as numbers. Entries that belong together make a log group. */
#pragma once

#include <stdbool.h>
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
    LOG_TIMEOUT_EXIT,       /* a scheduler timeout, from builds that give it no class */
    LOG_FATAL,              /* code */
    LOG_GRAPH_FULL,         /* resource, code: host_build_graph ran out of it */
    LOG_GRAPH_REQUEST,      /* request: printed whichever resource ran out */
    LOG_GRAPH_REFUSED,      /* host_build_graph would not upload what it had built */

    LOG_ERROR,           /* an error that we don't know; `logger` says whose it is */
    LOG_DRIVER_ERROR,    /* driver_code: a call to the driver failed */
    LOG_WAIT_FAILED,     /* driver_code: the run ended badly on the device, or took too long */
    LOG_COMM_ERROR,      /* driver_code: setting up or using the communicator failed */
    LOG_OUT_OF_MEMORY,   /* size, driver_code */
    LOG_TENSOR_UNPLACED, /* the memory that could not be had was for an argument */
    LOG_RINGS_UNPLACED,  /* it was for the rings */
    LOG_DRIVER_DETAIL,   /* driver_code: the runtime's explanation of it */
    LOG_CORE_REPORT,     /* core: it stopped, and the line that says why comes next */
    LOG_CORE_EXCEPTION,  /* core: a kernel faulted */
    LOG_CORE_TRAP,       /* core: a watchdog stopped it, which shows no fault */

    LOG_STATUS,           /* code, scheduler_code */
    LOG_CODE_DETAIL,      /* code: the runtime's name for it, and its explanation */
    LOG_EXECUTION_FAILED, /* code: the result of the AICPU's executor */
    LOG_RUN_FAILED,       /* code or driver_code, epoch, stage: the caller's exception */
    LOG_PROCESS_DIED,     /* pid, and signal or exit_status */

    LOG_DRAIN_FAILED,   /* driver_code: of the earlier error */
    LOG_CLEANUP,        /* driver_code: freeing memory, or resetting the device */
    LOG_DEVICE_REFUSED, /* an earlier failure left the device unusable */

    /* What became of the job after an error or a wait. They are sent only then. */
    LOG_WENT_ON,    /* a run or a test succeeded */
    LOG_RUN_OVER,   /* a run ended, with no sign of success */
    LOG_JOB_FAILED, /* a traceback, or a failed test */

    LOG_RECONCILE,       /* collector, total, collected, dropped, lost, unflushed */
    LOG_IGNORED_SETTING, /* resource, size */
    LOG_KIND_COUNT
};

enum log_field {
    FIELD_RANK, /* these three say who logged it, if the line or the file's name does */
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
    FIELD_DRIVER_CODE,
    FIELD_STAGE,
    FIELD_SIGNAL,
    FIELD_EXIT_STATUS,
    FIELD_LOGGED_AT, /* the line's own time stamp: see log_time_between() */
    FIELD_LOGGER,
    FIELD_COUNT
};

/* Whose logger wrote a line. Captures store these numbers, and those of the stages. */
enum logger {
    LOGGER_NONE = -1,   /* it has no prefix, or one that may be the job's own */
    LOGGER_RUNTIME = 0, /* on the host, or on a simulated device */
    LOGGER_DEVICE = 1,  /* the runtime on a real device, through the driver's logger */
    LOGGER_DRIVER = 2,
};

/* How far the job had come. */
enum job_stage {
    STAGE_SETUP = 0,   /* outside any run: opening the device, registering, copying */
    STAGE_PREPARE = 1, /* on the host, before the launch. host_build_graph orchestrates here */
    STAGE_RUN = 2,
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

/* It has no prefix of the runtime's, and words that any program might print. */
bool log_entry_may_be_the_jobs(const struct log_entry *entry);

/*
 * A time stamp is in nanoseconds, on the monotonic clock or on the calendar with no time zone.
 * Gives `later - earlier`, or false if either is unknown or they are on different clocks.
 */
bool log_time_between(int64_t earlier, int64_t later, int64_t *difference);

/* Captures store kinds and fields by these names, so they never change. */
const char *log_kind_name(enum log_kind kind);
const char *log_field_name(enum log_field field);
