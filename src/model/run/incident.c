#include "model/run/incident.h"

#include <string.h>

#include "base/text.h"
#include "model/event/error_code.h"

enum {
    LOOK_BACK = 64,
    FACT_LIMIT = 64
};

enum role {
    ROLE_WARNING, /* comes before a failure, or instead of one */
    ROLE_CAUSE,
    ROLE_DETAIL, /* follows a cause */
    ROLE_RESULT,
    ROLE_COUNTS,
    ROLE_SETTING,
};

static const struct {
    enum role role;
    int64_t code;
} KINDS[FACT_KIND_COUNT] = {
    [FACT_SCOPE_DEADLOCK] = {ROLE_CAUSE, CODE_SCOPE_DEADLOCK},
    [FACT_WINDOW_DEADLOCK] = {ROLE_CAUSE, CODE_WINDOW_DEADLOCK},
    [FACT_HEAP_DEADLOCK] = {ROLE_CAUSE, CODE_HEAP_DEADLOCK},
    [FACT_DEP_POOL_DEADLOCK] = {ROLE_CAUSE, CODE_DEP_POOL},
    [FACT_SPILL_DEADLOCK] = {ROLE_CAUSE, CODE_DEP_POOL},
    [FACT_TENSORMAP_DEADLOCK] = {ROLE_CAUSE, CODE_TENSORMAP},
    [FACT_PRODUCER_TIMEOUT] = {ROLE_CAUSE, CODE_TENSOR_WAIT},
    [FACT_CONSUMER_TIMEOUT] = {ROLE_CAUSE, CODE_TENSOR_WAIT},
    [FACT_SCHEDULER_STALL] = {ROLE_CAUSE, CODE_SCHEDULER_TIMEOUT},
    [FACT_FATAL] = {.role = ROLE_CAUSE},
    [FACT_OUT_OF_MEMORY] = {.role = ROLE_CAUSE},
    [FACT_WINDOW_BLOCKED] = {.role = ROLE_WARNING},
    [FACT_HEAP_BLOCKED] = {.role = ROLE_WARNING},
    [FACT_CORE_EXCEPTION] = {.role = ROLE_WARNING},
    [FACT_HEAD_OF_LINE] = {.role = ROLE_DETAIL},
    [FACT_NO_RECLAIM] = {.role = ROLE_DETAIL},
    [FACT_WINDOW_STATE] = {.role = ROLE_DETAIL},
    [FACT_HEAP_STATE] = {.role = ROLE_DETAIL},
    [FACT_POOL_STATE] = {.role = ROLE_DETAIL},
    [FACT_REQUEST] = {ROLE_DETAIL, CODE_HEAP_DEADLOCK},
    [FACT_OLDEST_TASK] = {.role = ROLE_DETAIL},
    [FACT_STATUS] = {.role = ROLE_RESULT},
    [FACT_RUN_FAILED] = {.role = ROLE_RESULT},
    [FACT_DRIVER_ERROR] = {.role = ROLE_RESULT},
    [FACT_RECONCILE] = {.role = ROLE_COUNTS},
    [FACT_IGNORED_SETTING] = {.role = ROLE_SETTING},
};

static const enum fact_field AGREED_FIELDS[] = {
    FIELD_RANK, FIELD_DEVICE, FIELD_PID, FIELD_EPOCH, FIELD_RING, FIELD_CODE, FIELD_SCHEDULER_CODE};

/* What a fact commits its incident to. */
static struct fact claims_of(const struct fact *fact)
{
    struct fact claims = *fact;
    int64_t *const fields = claims.fields;
    const int64_t code = KINDS[fact->kind].code ? KINDS[fact->kind].code : fields[FIELD_CODE];
    fields[FIELD_CODE] = code < CODE_SCHEDULER_TIMEOUT ? code : UNKNOWN;
    if (code >= CODE_SCHEDULER_TIMEOUT && code < CODE_FIRST_OF_DRIVER)
        fields[FIELD_SCHEDULER_CODE] = code;
    if (fact->fields[FIELD_ORCHESTRATED] == 1)
        fields[FIELD_CODE] = 0; /* an orchestrator that finished did not fail */
    if (KINDS[fact->kind].role == ROLE_WARNING || fact->kind == FACT_SCHEDULER_STALL)
        fields[FIELD_RING] = UNKNOWN; /* it may be another ring than the one that failed */
    return claims;
}

static bool claims_agree(const int64_t *a, const int64_t *b)
{
    for (size_t i = 0; i < COUNT_OF(AGREED_FIELDS); i++) {
        const enum fact_field field = AGREED_FIELDS[i];
        if (figure_known(a[field]) && figure_known(b[field]) && a[field] != b[field])
            return false;
    }
    /* The orchestrator and the scheduler fail together only if the log says so, or over a wait. */
    const int64_t code = figure_max(a[FIELD_CODE], b[FIELD_CODE]);
    const int64_t scheduler_code = figure_max(a[FIELD_SCHEDULER_CODE], b[FIELD_SCHEDULER_CODE]);
    return code <= 0 || scheduler_code <= 0 || code == CODE_TENSOR_WAIT ||
           (a[FIELD_CODE] > 0 && a[FIELD_SCHEDULER_CODE] > 0) ||
           (b[FIELD_CODE] > 0 && b[FIELD_SCHEDULER_CODE] > 0);
}

const struct fact *incident_find(const struct incident *incident, enum fact_kind kind)
{
    ARRAY_EACH (fact, &incident->facts)
        if (fact->kind == kind)
            return fact;
    return NULL;
}

static const struct fact *find_role(const struct incident *incident, enum role role)
{
    ARRAY_EACH (fact, &incident->facts)
        if (KINDS[fact->kind].role == role)
            return fact;
    return NULL;
}

static const struct fact *orchestrator_cause(const struct incident *incident)
{
    ARRAY_EACH (fact, &incident->facts)
        if (KINDS[fact->kind].role == ROLE_CAUSE && fact->kind != FACT_SCHEDULER_STALL)
            return fact;
    return NULL;
}

const struct fact *incident_cause(const struct incident *incident)
{
    const struct fact *const cause = orchestrator_cause(incident);
    return cause ? cause : incident_find(incident, FACT_SCHEDULER_STALL);
}

bool incident_is_failure(const struct incident *incident)
{
    return incident_cause(incident) || find_role(incident, ROLE_RESULT) ||
           incident_find(incident, FACT_CORE_EXCEPTION) ||
           incident_find(incident, FACT_HEAD_OF_LINE);
}

bool incident_is_harmless(const struct incident *incident)
{
    ARRAY_EACH (fact, &incident->facts)
        if (fact->kind != FACT_RECONCILE || fact->fields[FIELD_DROPPED] > 0 ||
            fact->fields[FIELD_LOST] > 0 || figure_known(fact->fields[FIELD_UNFLUSHED]))
            return false;
    return true;
}

/* Equal, apart from where and when they were logged. */
static bool say_the_same(const struct fact *a, const struct fact *b)
{
    for (int field = FIELD_EPOCH; field < FIELD_LOGGED_AT; field++)
        if (a->fields[field] != b->fields[field])
            return false;
    return a->kind == b->kind;
}

static bool holds(const struct incident *incident, const struct fact *fact)
{
    ARRAY_EACH (held, &incident->facts)
        if (say_the_same(held, fact))
            return true;
    return false;
}

bool incidents_have_same_cause(const struct incident *a, const struct incident *b)
{
    if (!incident_cause(a) || !incident_cause(b))
        return !incident_cause(a) && !incident_cause(b) && claims_agree(a->agreed, b->agreed);
    ARRAY_EACH (fact, &a->facts) {
        const bool describes = KINDS[fact->kind].role == ROLE_DETAIL;
        if ((fact == incident_cause(a) || (describes && incident_find(b, fact->kind))) &&
            !holds(b, fact))
            return false;
    }
    return true;
}

bool incidents_agree(const struct incident *a, const struct incident *b)
{
    const bool both_blame = orchestrator_cause(a) && orchestrator_cause(b);
    const bool both_stall =
        incident_find(a, FACT_SCHEDULER_STALL) && incident_find(b, FACT_SCHEDULER_STALL);
    return claims_agree(a->agreed, b->agreed) &&
           (!(both_blame || both_stall) || incidents_have_same_cause(a, b));
}

/* Do the two give the same figure, so that they can't be about one run? */
static bool overlap(const struct fact *a, const struct fact *b)
{
    if (a->kind != b->kind)
        return false;
    const int64_t *const x = a->fields;
    const int64_t *const y = b->fields;
    if (a->kind == FACT_RECONCILE)
        return x[FIELD_COLLECTOR] == y[FIELD_COLLECTOR] && x[FIELD_RESOURCE] == y[FIELD_RESOURCE] &&
               figure_known(x[FIELD_TOTAL]) && figure_known(y[FIELD_TOTAL]);
    if (a->kind == FACT_RUN_FAILED)
        return figure_known(x[FIELD_EPOCH]) == figure_known(y[FIELD_EPOCH]);
    if (a->kind != FACT_POOL_STATE)
        return true;
    for (int field = FIELD_HEAD; field <= FIELD_REQUEST; field++)
        if (figure_known(x[field]) && figure_known(y[field]))
            return true;
    return false;
}

static bool has_room_for(const struct incident *incident, const struct fact *fact)
{
    const enum role role = KINDS[fact->kind].role;
    const bool counted = find_role(incident, ROLE_COUNTS);
    const bool has_status = incident_find(incident, FACT_STATUS);
    const bool over = has_status && incident_find(incident, FACT_RUN_FAILED);
    if ((role == ROLE_SETTING) != (find_role(incident, ROLE_SETTING) != NULL))
        return false;
    if (role == ROLE_WARNING)
        return !counted && !incident_cause(incident) && !has_status;
    if (role == ROLE_COUNTS && over)
        return false;
    if (role == ROLE_DETAIL && (counted || has_status) && !orchestrator_cause(incident))
        return false;
    /* The host repeats a stall line after its status, when the device's log is not to hand. */
    if (role == ROLE_CAUSE && fact->kind != FACT_SCHEDULER_STALL &&
        (counted || over || orchestrator_cause(incident)))
        return false;
    if (fact->kind == FACT_SCHEDULER_STALL && counted && !has_status)
        return false;
    ARRAY_EACH (held, &incident->facts)
        if (role != ROLE_SETTING && overlap(held, fact))
            return false;
    return true;
}

/* Threads, the host and test runners all say some things again. */
static bool is_repeat(const struct incident *incident, const struct fact *fact)
{
    if (fact->kind == FACT_SCHEDULER_STALL) {
        const struct fact *const last = &ARRAY_LAST(&incident->facts);
        const bool going_on = !incident_find(incident, FACT_STATUS) || last->kind == FACT_STATUS;
        return going_on && holds(incident, fact);
    }
    return (fact->kind == FACT_RUN_FAILED || fact->kind == FACT_DRIVER_ERROR ||
            fact->kind == FACT_IGNORED_SETTING) &&
           holds(incident, fact);
}

static void add_fact(struct incident *incident, const struct fact *fact, int64_t time)
{
    const struct fact claims = claims_of(fact);
    for (size_t i = 0; i < COUNT_OF(AGREED_FIELDS); i++) {
        int64_t *const agreed = &incident->agreed[AGREED_FIELDS[i]];
        *agreed = figure_or(*agreed, claims.fields[AGREED_FIELDS[i]]);
    }
    int64_t *const logged_at = &incident->agreed[FIELD_LOGGED_AT];
    *logged_at = figure_or(*logged_at, fact->fields[FIELD_LOGGED_AT]);

    const struct fact *const earlier = incident_find(incident, fact->kind);
    if (earlier && fact->kind == FACT_CORE_EXCEPTION)
        return; /* the first is the cause; the rest are other cores, or its echo */
    if (earlier && KINDS[fact->kind].role == ROLE_WARNING) {
        free((void *)earlier->text);
        ARRAY_REMOVE(&incident->facts, (size_t)(earlier - incident->facts.items), 1);
    }
    if (!incident_cause(incident))
        incident->time = time;
    if (incident->facts.count < FACT_LIMIT) {
        ARRAY_PUSH(&incident->facts, *fact);
        ARRAY_LAST(&incident->facts).text = text_copy_safe(fact->text ? fact->text : "");
    }
}

void incidents_add_fact(incident_list *incidents, const struct fact *fact, int64_t time)
{
    const struct fact claims = claims_of(fact);
    const enum role role = KINDS[fact->kind].role;
    bool repeat = false;
    for (size_t back = 0; back < incidents->count && back < LOOK_BACK; back++) {
        struct incident *const incident = incidents->items[incidents->count - 1 - back];
        if (!claims_agree(incident->agreed, claims.fields))
            continue;
        repeat |= is_repeat(incident, fact);
        if (!is_repeat(incident, fact) && has_room_for(incident, fact)) {
            add_fact(incident, fact, time);
            return;
        }
        /* Only what follows a cause can belong further back, where speakers interleave. */
        const bool follows = role == ROLE_DETAIL || role == ROLE_RESULT || role == ROLE_SETTING;
        if (!follows && !find_role(incident, ROLE_SETTING))
            break;
    }
    if (repeat)
        return;

    struct incident *const incident = memory_new(1, sizeof *incident);
    incident->serial = incidents->count ? ARRAY_LAST(incidents)->serial + 1 : 1;
    memcpy(incident->agreed, fact_new(fact->kind).fields, sizeof incident->agreed);
    add_fact(incident, fact, time);
    ARRAY_PUSH(incidents, incident);
}

void incident_free(struct incident *incident)
{
    ARRAY_EACH (fact, &incident->facts)
        free((void *)fact->text);
    ARRAY_FREE(&incident->facts);
    free(incident);
}
