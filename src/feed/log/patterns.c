#include "feed/log/patterns.h"

#include <string.h>

#include "base/hash.h"
#include "model/event/event.h"

/* The number after `label` goes to `field`; in "63/64", the second goes to FIELD_SIZE. */
struct capture {
    const char *label;
    enum log_field field;
};

struct pattern {
    enum log_kind kind;
    const char *phrase; /* where the message starts: the prefix before it varies */
    const char *needs;  /* must be there too, if not NULL */
    const char *last;   /* the last thing that we read of it; NULL if there is no telling */
    struct capture captures[4];
    bool (*refine)(const struct message *message, struct log_entry *entry);
};

static bool read_blocked(const struct message *message, struct log_entry *entry)
{
    if (!message_has(message, "on=heap"))
        return true;
    /* Older lines have heap=, which is a write position and not a level. */
    const char *after = message_find(message, "heap_used=").after;
    entry->kind = LOG_HEAP_BLOCKED;
    entry->fields[FIELD_USED] = after ? message_read_number(&after) : UNKNOWN;
    entry->fields[FIELD_SIZE] = after && *after++ == '/' ? message_read_number(&after) : UNKNOWN;
    return true;
}

static bool read_old_heap_state(const struct message *message, struct log_entry *entry)
{
    const int64_t size = entry->fields[FIELD_SIZE];
    if (figure_known(size) && message_number_after(message, "available=") == size)
        entry->fields[FIELD_USED] = 0;
    return true;
}

static bool read_stall(const struct message *message, struct log_entry *entry)
{
    const int64_t id = message_number_after(message, "stuck_task_id=");
    entry->fields[FIELD_RING] = figure_known(id) ? id >> 32 : UNKNOWN;
    entry->fields[FIELD_TASK] = figure_known(id) ? id & UINT32_MAX : UNKNOWN;
    entry->fields[FIELD_TOTAL] = entry->fields[FIELD_SIZE];
    entry->fields[FIELD_SIZE] = UNKNOWN;
    return true;
}

static bool read_status(const struct message *message, struct log_entry *entry)
{
    (void)message;
    return entry->fields[FIELD_CODE] > 0 || entry->fields[FIELD_SCHEDULER_CODE] > 0;
}

static bool read_result(const struct message *message, struct log_entry *entry)
{
    (void)message;
    const char *digits = entry->text + strcspn(entry->text, "0123456789");
    entry->fields[FIELD_CODE] = message_read_number(&digits);
    return entry->fields[FIELD_CODE] > 0;
}

static bool read_driver_error(const struct message *message, struct log_entry *entry)
{
    enum {
        FIRST_DRIVER_CODE = 507000,
        AICORE_EXCEPTION = 507015
    };
    if (read_result(message, entry) && entry->fields[FIELD_CODE] == AICORE_EXCEPTION)
        entry->kind = LOG_CORE_EXCEPTION;
    return entry->fields[FIELD_CODE] >= FIRST_DRIVER_CODE;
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

static bool read_reconcile(const struct message *message, struct log_entry *entry)
{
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

/* The first that matches is taken. */
static const struct pattern PATTERNS[] = {
    // clang-format off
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
    {LOG_FATAL, "FATAL(code=", NULL, "):", {{"FATAL(code=", FIELD_CODE}}, NULL},
    {LOG_SCHEDULER_STALL, "sub_class=S", NULL, "stuck_core=",
     {{"sub_class=S", FIELD_STALL_CLASS}, {"completed=", FIELD_COMPLETED},
      {"orch_done=", FIELD_ORCHESTRATED}, {"stuck_core=", FIELD_CORE}}, read_stall},
    {LOG_SCHEDULER_STALL, "sub_class=unknown", NULL, "stuck_core=",
     {{"completed=", FIELD_COMPLETED}, {"orch_done=", FIELD_ORCHESTRATED}}, read_stall},
    {LOG_CORE_EXCEPTION, "errorStr:", NULL, ".", {{0}}, NULL},
    {LOG_CORE_EXCEPTION, "aicore error exception", NULL, "exception", {{0}}, NULL},
    {LOG_CORE_EXCEPTION, "aivec error exception", NULL, "exception", {{0}}, NULL},

    {LOG_STATUS, "orch_error_code=", "sched_error_code=", "runtime_status=",
     {{"orch_error_code=", FIELD_CODE}, {"sched_error_code=", FIELD_SCHEDULER_CODE}}, read_status},
    {LOG_RUN_FAILED, "run failed with code", NULL, ")", {{"run_epoch=", FIELD_EPOCH}}, read_result},
    {LOG_RUN_FAILED, "runtime failed with", NULL, "rc=", {{0}}, read_result},
    {LOG_RUN_FAILED, "run_prepared failed with code", NULL, "code", {{0}}, read_result},
    {LOG_OUT_OF_MEMORY, "rtMalloc failed: 207001", NULL, ")", {{"size=", FIELD_SIZE}}, NULL},
    {LOG_DRIVER_ERROR, "failed: 507", NULL, "507", {{0}}, read_driver_error},

    RECONCILE("scope_stats"), RECONCILE("dep_gen"), RECONCILE("PMU"), RECONCILE("ChipSwimlane"),
    RECONCILE("Dump"),
    // clang-format on
};

void patterns_add_keywords(struct keywords *keywords, int tag)
{
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++)
        keywords_add(keywords, PATTERNS[i].phrase, tag);
}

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

bool pattern_read(const struct pattern *pattern, const struct message *message,
                  struct log_entry *entry)
{
    struct message body;
    *entry = log_entry_new(pattern->kind);
    entry->text = take_body(pattern, message, &body);
    bool captured = !pattern->captures[0].label;
    for (size_t i = 0; i < COUNT_OF(pattern->captures) && pattern->captures[i].label; i++) {
        const struct capture capture = pattern->captures[i];
        const char *after = message_find(&body, capture.label).after;
        if (!after)
            continue;
        entry->fields[capture.field] = message_read_number(&after);
        captured |= figure_known(entry->fields[capture.field]);
        after += strspn(after, " ");
        if (*after++ == '/')
            entry->fields[FIELD_SIZE] = message_read_number(&after);
    }
    const bool only_figures = pattern->kind >= LOG_WINDOW_STATE && pattern->kind <= LOG_OLDEST_TASK;
    return pattern->refine ? pattern->refine(&body, entry) : captured || !only_figures;
}
