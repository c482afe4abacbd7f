#include "feed/log/patterns.h"

#include <string.h>

#include "base/hash.h"
#include "model/event/event.h"

/* The number after `label` goes to `field`; in "63/64", the second goes to FIELD_SIZE. */
struct capture {
    const char *label;
    enum fact_field field;
};

struct pattern {
    enum fact_kind kind;
    const char *phrase; /* where the message starts: the prefix before it varies */
    const char *needs;  /* must be there too, if not NULL */
    const char *last;   /* the last thing that we read of it; NULL if there is no telling */
    struct capture captures[4];
    bool (*refine)(const struct message *message, struct fact *fact);
};

static bool read_blocked(const struct message *message, struct fact *fact)
{
    if (!message_has(message, "on=heap"))
        return true;
    /* Older lines have heap=, which is a write position and not a level. */
    const char *after = message_find(message, "heap_used=").after;
    fact->kind = FACT_HEAP_BLOCKED;
    fact->fields[FIELD_USED] = after ? message_read_number(&after) : UNKNOWN;
    fact->fields[FIELD_SIZE] = after && *after++ == '/' ? message_read_number(&after) : UNKNOWN;
    return true;
}

static bool read_old_heap_state(const struct message *message, struct fact *fact)
{
    const int64_t size = fact->fields[FIELD_SIZE];
    if (figure_known(size) && message_number_after(message, "available=") == size)
        fact->fields[FIELD_USED] = 0;
    return true;
}

static bool read_stall(const struct message *message, struct fact *fact)
{
    const int64_t id = message_number_after(message, "stuck_task_id=");
    fact->fields[FIELD_RING] = figure_known(id) ? id >> 32 : UNKNOWN;
    fact->fields[FIELD_TASK] = figure_known(id) ? id & UINT32_MAX : UNKNOWN;
    fact->fields[FIELD_TOTAL] = fact->fields[FIELD_SIZE];
    fact->fields[FIELD_SIZE] = UNKNOWN;
    return true;
}

static bool read_status(const struct message *message, struct fact *fact)
{
    (void)message;
    return fact->fields[FIELD_CODE] > 0 || fact->fields[FIELD_SCHEDULER_CODE] > 0;
}

static bool read_result(const struct message *message, struct fact *fact)
{
    (void)message;
    const char *digits = fact->text + strcspn(fact->text, "0123456789");
    fact->fields[FIELD_CODE] = message_read_number(&digits);
    return fact->fields[FIELD_CODE] > 0;
}

static bool read_driver_error(const struct message *message, struct fact *fact)
{
    enum {
        FIRST_DRIVER_CODE = 507000,
        AICORE_EXCEPTION = 507015
    };
    if (read_result(message, fact) && fact->fields[FIELD_CODE] == AICORE_EXCEPTION)
        fact->kind = FACT_CORE_EXCEPTION;
    return fact->fields[FIELD_CODE] >= FIRST_DRIVER_CODE;
}

static bool read_counts(const struct message *message, struct fact *fact)
{
    int64_t *const fields = fact->fields;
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

static bool read_reconcile(const struct message *message, struct fact *fact)
{
    int64_t *const fields = fact->fields;
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++)
        if (message_find(message, collector_name(collector)).start == message->text)
            fields[FIELD_COLLECTOR] = collector;
    if (figure_known(fields[FIELD_TOTAL]))
        return read_counts(message, fact);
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
        FACT_RECONCILE, name " reconcile:", NULL, NULL,                                            \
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

/* The first that matches is taken. */
static const struct pattern PATTERNS[] = {
    // clang-format off
    {FACT_SCOPE_DEADLOCK, "FATAL: Scope Deadlock Detected", NULL, ")", {{"(ring", FIELD_RING}}, NULL},
    {FACT_WINDOW_DEADLOCK, "FATAL: Task Allocator Deadlock", "Task Ring Full", "ring=",
     {{"ring=", FIELD_RING}}, NULL},
    {FACT_HEAP_DEADLOCK, "FATAL: Task Allocator Deadlock", "Heap Exhausted", "ring=",
     {{"ring=", FIELD_RING}}, NULL},
    {FACT_DEP_POOL_DEADLOCK, "FATAL: Dependency Pool", NULL, "!", {{0}}, NULL},
    {FACT_SPILL_DEADLOCK, "FATAL: Fanin Spill Pool", NULL, "!", {{0}}, NULL},
    {FACT_TENSORMAP_DEADLOCK, "FATAL: TensorMap Entry Pool", NULL, "!", {{0}}, NULL},

    {FACT_HEAD_OF_LINE, "Provable head-of-line deadlock", NULL, "deadlock", {{0}}, NULL},
    {FACT_NO_RECLAIM, "No reclaim progress for", NULL, "ms", {{0}}, NULL},
    {FACT_NO_RECLAIM, "cannot reclaim space after", NULL, ")", {{0}}, NULL},
    {FACT_WINDOW_STATE, "Task ring", "last_alive=", "%)",
     {{"Task ring", FIELD_RING}, {"current=", FIELD_HEAD}, {"last_alive=", FIELD_TAIL},
      {"active=", FIELD_USED}}, NULL},
    {FACT_WINDOW_STATE, "active_tasks:", NULL, "/", {{"active_tasks:", FIELD_USED}}, NULL},
    {FACT_HEAP_STATE, "Heap ring", "top=", "available=",
     {{"Heap ring", FIELD_RING}, {"size=", FIELD_SIZE}, {"used=", FIELD_USED}}, read_old_heap_state},
    {FACT_REQUEST, "Requested:", "bytes", "bytes", {{"Requested:", FIELD_REQUEST}}, NULL},
    {FACT_OLDEST_TASK, "Head task", "state=", "scope_released=",
     {{"Head task", FIELD_TASK}, {"scope_released=", FIELD_RELEASED}}, NULL},
    {FACT_POOL_STATE, "Pool used:", NULL, "/", {{"Pool used:", FIELD_USED}}, NULL},
    {FACT_POOL_STATE, "exhausted:", "entries alive", ")",
     {{"exhausted:", FIELD_USED}, {"capacity=", FIELD_SIZE}}, NULL},
    {FACT_POOL_STATE, "Needed:", "entries", "entries", {{"Needed:", FIELD_REQUEST}}, NULL},
    {FACT_POOL_STATE, "last_task_alive:", NULL, ")", {{"last_task_alive:", FIELD_TAIL}}, NULL},
    {FACT_POOL_STATE, "current_task:", NULL, ":", {{"current_task:", FIELD_HEAD}}, NULL},
    {FACT_WINDOW_BLOCKED, "[TaskAllocator", "BLOCKED:", "spins=",
     {{"ring=", FIELD_RING}, {"tasks=", FIELD_USED}}, read_blocked},

    {FACT_CONSUMER_TIMEOUT, "FATAL(code=8)", "consumers of producer", ") not", TIMEOUT_CAPTURES, NULL},
    {FACT_PRODUCER_TIMEOUT, "FATAL(code=8)", NULL, ") not", TIMEOUT_CAPTURES, NULL},
    {FACT_FATAL, "FATAL(code=", NULL, "):", {{"FATAL(code=", FIELD_CODE}}, NULL},
    {FACT_SCHEDULER_STALL, "sub_class=S", NULL, "stuck_core=",
     {{"sub_class=S", FIELD_STALL_CLASS}, {"completed=", FIELD_COMPLETED},
      {"orch_done=", FIELD_ORCHESTRATED}, {"stuck_core=", FIELD_CORE}}, read_stall},
    {FACT_SCHEDULER_STALL, "sub_class=unknown", NULL, "stuck_core=",
     {{"completed=", FIELD_COMPLETED}, {"orch_done=", FIELD_ORCHESTRATED}}, read_stall},
    {FACT_CORE_EXCEPTION, "errorStr:", NULL, ".", {{0}}, NULL},
    {FACT_CORE_EXCEPTION, "aicore error exception", NULL, "exception", {{0}}, NULL},
    {FACT_CORE_EXCEPTION, "aivec error exception", NULL, "exception", {{0}}, NULL},

    {FACT_STATUS, "orch_error_code=", "sched_error_code=", "runtime_status=",
     {{"orch_error_code=", FIELD_CODE}, {"sched_error_code=", FIELD_SCHEDULER_CODE}}, read_status},
    {FACT_RUN_FAILED, "run failed with code", NULL, ")", {{"run_epoch=", FIELD_EPOCH}}, read_result},
    {FACT_RUN_FAILED, "runtime failed with", NULL, "rc=", {{0}}, read_result},
    {FACT_RUN_FAILED, "run_prepared failed with code", NULL, "code", {{0}}, read_result},
    {FACT_OUT_OF_MEMORY, "rtMalloc failed: 207001", NULL, ")", {{"size=", FIELD_SIZE}}, NULL},
    {FACT_DRIVER_ERROR, "failed: 507", NULL, "507", {{0}}, read_driver_error},

    RECONCILE("scope_stats"), RECONCILE("dep_gen"), RECONCILE("PMU"), RECONCILE("ChipSwimlane"),
    RECONCILE("Dump"),
    // clang-format on
};

const struct pattern *pattern_find(const struct message *message)
{
    for (const struct pattern *pattern = PATTERNS; pattern < PATTERNS + COUNT_OF(PATTERNS);
         pattern++)
        if (message_has(message, pattern->phrase) &&
            (!pattern->needs || message_has(message, pattern->needs)))
            return pattern;
    return NULL;
}

/* The prefix may hold labels like the message's own, so it is left out. Returns where it ends. */
static const char *take_body(const struct pattern *pattern, const struct message *message,
                             struct message *body)
{
    const char *const start = message_find(message, pattern->phrase).start;
    message_clear(body);
    message_add(body, (struct line){start, strlen(start)});
    return start;
}

bool pattern_is_complete(const struct pattern *pattern, const struct message *message)
{
    if (!pattern->last)
        return false;
    struct message body;
    take_body(pattern, message, &body);
    return message_has(&body, pattern->last) &&
           !strchr("=:/-", body.squeezed[body.squeezed_length - 1]);
}

bool pattern_read(const struct pattern *pattern, const struct message *message, struct fact *fact)
{
    struct message body;
    *fact = fact_new(pattern->kind);
    fact->text = take_body(pattern, message, &body);
    bool captured = !pattern->captures[0].label;
    for (size_t i = 0; i < COUNT_OF(pattern->captures) && pattern->captures[i].label; i++) {
        const struct capture capture = pattern->captures[i];
        const char *after = message_find(&body, capture.label).after;
        if (!after)
            continue;
        fact->fields[capture.field] = message_read_number(&after);
        captured |= figure_known(fact->fields[capture.field]);
        after += strspn(after, " ");
        if (*after++ == '/')
            fact->fields[FIELD_SIZE] = message_read_number(&after);
    }
    const bool only_figures =
        pattern->kind >= FACT_WINDOW_STATE && pattern->kind <= FACT_OLDEST_TASK;
    return pattern->refine ? pattern->refine(&body, fact) : captured || !only_figures;
}
