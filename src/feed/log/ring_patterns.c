/* The messages about rings, tasks and collectors, in their old and new wordings. */
#include <string.h>

#include "base/hash.h"
#include "feed/log/pattern.h"
#include "model/event/error_code.h"
#include "model/event/event.h"

static bool read_blocked(const struct match *match, struct log_entry *entry)
{
    const struct message *const message = &match->body;
    if (!message_has(message, "on=heap"))
        return true;
    /* Older lines have heap=, which is a write position and not a level. */
    const char *after = message_find(message, "heap_used=").after;
    entry->kind = LOG_HEAP_BLOCKED;
    entry->fields[FIELD_USED] = after ? message_read_number(&after) : UNKNOWN;
    entry->fields[FIELD_SIZE] = after && *after++ == '/' ? message_read_number(&after) : UNKNOWN;
    return true;
}

static bool read_old_heap_state(const struct match *match, struct log_entry *entry)
{
    const struct message *const message = &match->body;
    const int64_t size = entry->fields[FIELD_SIZE];
    if (figure_known(size) && message_number_after(message, "available=") == size)
        entry->fields[FIELD_USED] = 0;
    return true;
}

static bool read_stall(const struct match *match, struct log_entry *entry)
{
    const struct message *const message = &match->body;
    const int64_t id = message_number_after(message, "stuck_task_id=");
    entry->fields[FIELD_RING] = figure_known(id) ? id >> 32 : UNKNOWN;
    entry->fields[FIELD_TASK] = figure_known(id) ? id & UINT32_MAX : UNKNOWN;
    entry->fields[FIELD_TOTAL] = entry->fields[FIELD_SIZE];
    entry->fields[FIELD_SIZE] = UNKNOWN;
    return true;
}

/* Is it said where host_build_graph orchestrates, on the host before the launch? */
static void note_host_orchestration(const struct match *match, struct log_entry *entry)
{
    if (message_has(match->whole, "host_orchestration") || message_has(match->whole, "[GraphExec"))
        entry->fields[FIELD_STAGE] = STAGE_PREPARE;
}

static bool read_status(const struct match *match, struct log_entry *entry)
{
    note_host_orchestration(match, entry);
    return entry->fields[FIELD_CODE] > 0 || entry->fields[FIELD_SCHEDULER_CODE] > 0;
}

static bool read_fatal(const struct match *match, struct log_entry *entry)
{
    note_host_orchestration(match, entry);
    return entry->fields[FIELD_CODE] > 0;
}

static bool read_graph_full(const struct match *match, struct log_entry *entry)
{
    static const struct {
        const char *phrase;
        enum resource resource;
        int64_t code;
    } RESOURCES[] = {
        {"task-window preflight", RESOURCE_TASK_WINDOW, CODE_SUBMIT_CAPACITY},
        {"heap preflight", RESOURCE_HEAP, CODE_SUBMIT_CAPACITY},
        {"Task Window", RESOURCE_TASK_WINDOW, UNKNOWN},
        {"Graph Too Large", RESOURCE_TASK_WINDOW, UNKNOWN},
        {"Graph Heap", RESOURCE_HEAP, UNKNOWN},
        {"Fanin Capacity", RESOURCE_DEP_POOL, CODE_DEP_POOL},
        {"TensorMap", RESOURCE_TENSORMAP, CODE_TENSORMAP},
    };
    for (size_t i = 0; i < COUNT_OF(RESOURCES); i++) {
        if (message_has(&match->body, RESOURCES[i].phrase)) {
            entry->fields[FIELD_RESOURCE] = RESOURCES[i].resource;
            entry->fields[FIELD_CODE] = figure_or(entry->fields[FIELD_CODE], RESOURCES[i].code);
            break;
        }
    }
    return true;
}

static bool ignore(const struct match *match, struct log_entry *entry)
{
    (void)match;
    (void)entry;
    return false;
}

static bool read_counts(const struct message *message, struct log_entry *entry)
{
    int64_t *const fields = entry->fields;
    const char *const kind = message_find(message, "reconcile:").after;
    const char *const kind_end = strstr(kind, "count");

    /* ChipSwimlane counts several kinds of record, each on a line of its own. */
    if (fields[FIELD_COLLECTOR] == COLLECTOR_SWIMLANE && kind_end)
        fields[FIELD_RESOURCE] =
            (int64_t)(hash_bytes(HASH_START, kind, (size_t)(kind_end - kind)) >> 48);
    fields[FIELD_TOTAL] =
        figure_sum(fields[FIELD_TOTAL], message_number_after(message, "overflow="));
    fields[FIELD_LOST] = figure_max(
        fields[FIELD_TOTAL] - figure_sum(fields[FIELD_COLLECTED], fields[FIELD_DROPPED]), 0);
    return figure_known(fields[FIELD_COLLECTED]);
}

static bool read_reconcile(const struct match *match, struct log_entry *entry)
{
    const struct message *const message = &match->body;
    int64_t *const fields = entry->fields;
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++)
        if (message_find(message, collector_name(collector)).start == message->text)
            fields[FIELD_COLLECTOR] = collector;
    if (figure_known(fields[FIELD_TOTAL]))
        return read_counts(message, entry);
    if (message_has(message, "dropped on device")) {
        fields[FIELD_DROPPED] = message_number_after(message, "reconcile:");
        return figure_known(fields[FIELD_DROPPED]);
    }
    const int64_t count = message_number_after(message, "count=");
    fields[FIELD_UNFLUSHED] = figure_or(count, 0);
    return message_has(message, "un-flushed") && !message_has(message, "recovered") && count != 0;
}

#define RECONCILE(name)                                                                            \
    {                                                                                              \
        LOG_RECONCILE, name " reconcile:", NULL, NULL,                                             \
            {{"collected=", FIELD_COLLECTED},                                                      \
             {"dropped=", FIELD_DROPPED},                                                          \
             {"device_total=", FIELD_TOTAL}},                                                      \
            read_reconcile                                                                         \
    }

#define TIMEOUT_CAPTURES                                                                           \
    {                                                                                              \
        {"(ring=", FIELD_RING},                                                                    \
        {                                                                                          \
            "local=", FIELD_TASK                                                                   \
        }                                                                                          \
    }

#define STALL_CAPTURES                                                                             \
    {                                                                                              \
        {"sub_class=S", FIELD_STALL_CLASS}, {"completed=", FIELD_COMPLETED},                       \
            {"running=", FIELD_RUNNING}, {"ready=", FIELD_READY}, {"waiting=", FIELD_WAITING},     \
            {"async_wait=", FIELD_ASYNC_WAIT}, {"orch_done=", FIELD_ORCHESTRATED},                 \
        {                                                                                          \
            "stuck_core=", FIELD_CORE                                                              \
        }                                                                                          \
    }

const struct pattern RING_PATTERNS[] = {
    // clang-format off
    /* A hint names messages to look for, and is none of them. */
    {LOG_ERROR, "error hint:", NULL, ":", {{0}}, ignore},
    {LOG_CODE_DETAIL, "error detail: orch_error_code=", NULL, " - ", {{"code=", FIELD_CODE}}, read_fatal},
    {LOG_CODE_DETAIL, "error detail: sched_error_code=", NULL, " - ", {{"code=", FIELD_CODE}}, read_fatal},

    {LOG_GRAPH_FULL, "FATAL: Task Window Exhausted", NULL, "Exhausted", {{0}}, read_graph_full},
    {LOG_GRAPH_FULL, "FATAL: Graph Too Large", NULL, "Large", {{0}}, read_graph_full},
    {LOG_GRAPH_FULL, "FATAL: Graph Heap Exhausted", NULL, "Exhausted", {{0}}, read_graph_full},
    {LOG_GRAPH_FULL, "FATAL: Fanin Capacity Exhausted", NULL, "Exhausted", {{0}}, read_graph_full},
    {LOG_GRAPH_FULL, "FATAL: TensorMap Entry Pool Exhausted", NULL, "Exhausted", {{0}}, read_graph_full},
    {LOG_GRAPH_FULL, "FATAL(code=", "preflight failed", "/",
     {{"(code=", FIELD_CODE}, {"tasks=", FIELD_USED}, {"heap=", FIELD_USED}}, read_graph_full},
    {LOG_WINDOW_STATE, "Task window: used=", NULL, "/", {{"used=", FIELD_USED}}, NULL},
    {LOG_WINDOW_STATE, "Tasks:  ", "Tasks: used=", "/", {{"used=", FIELD_USED}}, NULL},
    {LOG_HEAP_STATE, "Graph heap:", "used=", "/", {{"used=", FIELD_USED}}, NULL},
    {LOG_POOL_STATE, "Fanin:", "Fanin: used=", "/", {{"used=", FIELD_USED}}, NULL},
    {LOG_GRAPH_REQUEST, "Requested:", "task slot", "slot", {{"Requested:", FIELD_REQUEST}}, NULL},
    {LOG_GRAPH_REFUSED, "refusing to upload an incomplete graph", NULL, "graph", {{0}}, NULL},

    {LOG_SCOPE_DEADLOCK, "FATAL: Scope Deadlock Detected", NULL, ")", {{"(ring", FIELD_RING}}, NULL},
    {LOG_WINDOW_DEADLOCK, "FATAL: Task Allocator Deadlock", "Task Ring Full", "ring=",
     {{"ring=", FIELD_RING}}, NULL},
    {LOG_HEAP_DEADLOCK, "FATAL: Task Allocator Deadlock", "Heap Exhausted", "ring=",
     {{"ring=", FIELD_RING}}, NULL},
    {LOG_DEP_POOL_DEADLOCK, "FATAL: Dependency Pool", NULL, "!", {{0}}, NULL},
    {LOG_SPILL_DEADLOCK, "FATAL: Fanin Spill Pool", NULL, "!", {{0}}, NULL},
    {LOG_TENSORMAP_DEADLOCK, "FATAL: TensorMap Entry Pool", NULL, "!", {{0}}, NULL},

    {LOG_HEAD_OF_LINE, "Provable head-of-line deadlock", NULL, "deadlock", {{0}}, NULL},
    {LOG_NO_RECLAIM, "No reclaim progress for", NULL, "ms", {{0}}, NULL},
    {LOG_NO_RECLAIM, "cannot reclaim space after", NULL, ")", {{0}}, NULL},
    {LOG_WINDOW_STATE, "Task ring", "last_alive=", "%)",
     {{"Task ring", FIELD_RING}, {"current=", FIELD_HEAD}, {"last_alive=", FIELD_TAIL},
      {"active=", FIELD_USED}}, NULL},
    {LOG_WINDOW_STATE, "active_tasks:", NULL, "/", {{"active_tasks:", FIELD_USED}}, NULL},
    {LOG_HEAP_STATE, "Heap ring", "top=", "available=",
     {{"Heap ring", FIELD_RING}, {"size=", FIELD_SIZE}, {"used=", FIELD_USED}}, read_old_heap_state},
    {LOG_REQUEST, "Requested:", "bytes", "bytes", {{"Requested:", FIELD_REQUEST}}, NULL},
    {LOG_OLDEST_TASK, "Head task", "state=", "scope_released=",
     {{"Head task", FIELD_TASK}, {"scope_released=", FIELD_RELEASED}}, NULL},
    {LOG_POOL_STATE, "Pool used:", NULL, "/", {{"Pool used:", FIELD_USED}}, NULL},
    {LOG_POOL_STATE, "exhausted:", "entries alive", ")",
     {{"exhausted:", FIELD_USED}, {"capacity=", FIELD_SIZE}}, NULL},
    {LOG_POOL_STATE, "Needed:", "entries", "entries", {{"Needed:", FIELD_REQUEST}}, NULL},
    {LOG_POOL_STATE, "last_task_alive:", NULL, ")", {{"last_task_alive:", FIELD_TAIL}}, NULL},
    {LOG_POOL_STATE, "current_task:", NULL, ":", {{"current_task:", FIELD_HEAD}}, NULL},
    {LOG_WINDOW_BLOCKED, "[TaskAllocator", "BLOCKED:", "spins=",
     {{"ring=", FIELD_RING}, {"tasks=", FIELD_USED}}, read_blocked},

    {LOG_CONSUMER_TIMEOUT, "FATAL(code=8)", "consumers of producer", ") not", TIMEOUT_CAPTURES, NULL},
    {LOG_PRODUCER_TIMEOUT, "FATAL(code=8)", NULL, ") not", TIMEOUT_CAPTURES, NULL},
    {LOG_FATAL, "FATAL(code=", NULL, "):", {{"FATAL(code=", FIELD_CODE}}, read_fatal},
    {LOG_SCHEDULER_STALL, "sub_class=S", NULL, "stuck_core=", STALL_CAPTURES, read_stall},
    {LOG_SCHEDULER_STALL, "sub_class=unknown", NULL, "stuck_core=", STALL_CAPTURES, read_stall},
    {LOG_TIMEOUT_EXIT, "TIMEOUT_EXIT after_idle", NULL, NULL, {{0}}, NULL},
    {LOG_TIMEOUT_EXIT, "[SHUTDOWN_SNAPSHOT", "reason=scheduler_timeout", "]", {{0}}, NULL},
    {LOG_STATUS, "orch_error_code=", "sched_error_code=", "runtime_status=",
     {{"orch_error_code=", FIELD_CODE}, {"sched_error_code=", FIELD_SCHEDULER_CODE}}, read_status},

    RECONCILE("scope_stats"), RECONCILE("dep_gen"), RECONCILE("PMU"), RECONCILE("ChipSwimlane"),
    RECONCILE("Dump"),
    {0},
    // clang-format on
};
