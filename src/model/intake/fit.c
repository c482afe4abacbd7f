#include "model/intake/fit.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/event/error_code.h"

/* How far a log line may lag or lead the records of the same moment. */
static const int64_t LOG_LEAD = SECOND;
static const int64_t LOG_LAG = 30 * SECOND;

static bool differ(int64_t a, int64_t b)
{
    return figure_known(a) && figure_known(b) && a != b;
}

static bool match(int64_t a, int64_t b)
{
    return figure_known(a) && a == b;
}

bool fit_speaker(const struct incident *incident, const struct run *run)
{
    const struct source_info *const info = &run->source->info;
    return !differ(incident->agreed[FIELD_RANK], info->rank) &&
           !differ(incident->agreed[FIELD_DEVICE], info->device) &&
           !differ(incident->agreed[FIELD_PID], info->pid);
}

bool fit_is_beside(const struct source *log, const struct run *run)
{
    const char *const slash = strrchr(log->info.name, '/');
    const size_t length = slash ? (size_t)(slash - log->info.name) + 1 : 0;
    return run->info.path && strncmp(run->info.path, log->info.name, length) == 0 &&
           text_starts_with(run->info.path + length, "scope_stats/");
}

/* The records reach to the moment of failure, with none missing at the end. */
static bool shows_its_end(const struct run *run)
{
    const struct counters *const counters = &run->observed.scope_stats;
    return run->ended && run->records > 0 && !counters->partial &&
           run->end.ending != ENDING_NOT_SEEN && run->sight == SIGHT_FULL &&
           counters->total == run->records;
}

static bool fits_time(const struct incident *incident, const struct run *run)
{
    if (!figure_known(incident->time) || !figure_known(run->first_seen))
        return run->ended ||
               !figure_known(run->first_seen); /* old lines are not about a live run */
    if (incident->time < figure_or(run->info.started, run->first_seen - LOG_LEAD))
        return false;
    if (run->ended)
        return incident->time - run->last_seen < LOG_LAG;
    return !incident_is_failure(incident) || run->timeline.progressed - incident->time < LOG_LEAD;
}

static bool fits_result(const struct incident *incident, const struct run *run,
                        const struct tally *tally)
{
    const int64_t code = incident->agreed[FIELD_CODE];
    const int64_t scheduler_code = incident->agreed[FIELD_SCHEDULER_CODE];
    const int64_t result = run->ended ? run->end.code : UNKNOWN;
    if (!incident_is_failure(incident))
        return true;
    if (result == 0)
        return false;
    if (result > 0 && result < CODE_FIRST_OF_DRIVER && (code > 0 || scheduler_code > 0))
        return result == code || result == scheduler_code;
    /* A failed run may leave the file of the run before it in place. */
    const bool stops_orchestration = code > 0 || incident_find(incident, FACT_OUT_OF_MEMORY);
    return !(stops_orchestration && tally->root_closed);
}

static bool fits_counters(const struct fact *fact, const struct run *run, const struct tally *tally,
                          int ring)
{
    const struct span tasks = tally_pool(tally, (struct pool){RESOURCE_TASK_WINDOW, ring})->span;
    const int64_t window = capacity_of(&run->capacities, (struct pool){RESOURCE_TASK_WINDOW, ring});
    const int64_t head = fact->fields[FIELD_HEAD];
    const int64_t tail = fact->fields[FIELD_TAIL];
    if ((figure_known(head) && (uint64_t)head < tasks.head) ||
        (figure_known(tail) && (uint64_t)tail < tasks.tail))
        return false;
    return !(shows_its_end(run) && figure_known(head) && figure_known(window) &&
             (uint64_t)head - tasks.head > (uint64_t)window);
}

static bool fits_task(const struct fact *fact, const struct run *run, const struct tally *tally,
                      int ring)
{
    const struct span tasks = tally_pool(tally, (struct pool){RESOURCE_TASK_WINDOW, ring})->span;
    const int64_t task = fact->fields[FIELD_TASK];
    if (!figure_known(task) || !figure_known(fact->fields[FIELD_RING]))
        return true;
    return (uint64_t)task >= tasks.tail &&
           (!shows_its_end(run) || (uint64_t)task < tasks.head || tally_innermost(tally, ring));
}

static bool fits_size(const struct fact *fact, const struct run *run, struct pool pool)
{
    return !differ(fact->fields[FIELD_SIZE], capacity_of(&run->capacities, pool));
}

static bool fits_fact(const struct fact *fact, const struct incident *incident,
                      const struct run *run, const struct tally *tally)
{
    const struct scope *const innermost = tally_innermost(tally, NO_RING);
    const int64_t failing_ring = innermost && shows_its_end(run) ? innermost->ring : UNKNOWN;
    const int64_t named_ring = figure_or(fact->fields[FIELD_RING], failing_ring);
    const bool has_ring = figure_known(named_ring) && named_ring < RING_LIMIT;
    const int ring = has_ring ? (int)named_ring : 0;

    switch (fact->kind) {
    case FACT_SCOPE_DEADLOCK:
    case FACT_WINDOW_DEADLOCK:
    case FACT_HEAP_DEADLOCK:
        return !differ(named_ring, failing_ring);
    case FACT_WINDOW_STATE:
        return !has_ring || (fits_size(fact, run, (struct pool){RESOURCE_TASK_WINDOW, ring}) &&
                             fits_counters(fact, run, tally, ring));
    case FACT_HEAP_STATE:
        return !has_ring || fits_size(fact, run, (struct pool){RESOURCE_HEAP, ring});
    case FACT_POOL_STATE:
        if (incident->agreed[FIELD_CODE] == CODE_TENSORMAP)
            return fits_size(fact, run, TENSORMAP_POOL);
        return !has_ring || (fits_size(fact, run, (struct pool){RESOURCE_DEP_POOL, ring}) &&
                             fits_counters(fact, run, tally, ring));
    case FACT_SCHEDULER_STALL:
        if (fact->fields[FIELD_ORCHESTRATED] == 1 && innermost && shows_its_end(run))
            return false;
        return !has_ring || fits_task(fact, run, tally, ring);
    case FACT_PRODUCER_TIMEOUT:
    case FACT_CONSUMER_TIMEOUT:
        return !has_ring || fits_task(fact, run, tally, ring);
    case FACT_RECONCILE:
        return fact->fields[FIELD_COLLECTOR] != COLLECTOR_SCOPE_STATS || !run->ended ||
               !differ(fact->fields[FIELD_TOTAL], run->observed.scope_stats.total);
    default:
        return true;
    }
}

/* The runtime sets `fatal` for waits and explicit errors, and not for ring deadlocks. */
static bool fatal_flag_suits(const struct incident *incident, const struct run *run)
{
    const int64_t code = incident->agreed[FIELD_CODE];
    const bool sets_fatal = code >= CODE_TENSOR_WAIT && code <= CODE_EXPLICIT_FATAL;
    return code <= 0 || sets_fatal == run->observed.scope_stats.fatal;
}

int fit_score(const struct incident *incident, const struct source *log, const struct run *run)
{
    const int64_t *const agreed = incident->agreed;
    if (!fit_speaker(incident, run) || differ(agreed[FIELD_EPOCH], run->info.epoch) ||
        !fits_time(incident, run))
        return 0;
    static const struct tally NOTHING; /* mere counts are checked without the records */
    struct tally room;
    const struct tally *const tally =
        incident_is_harmless(incident) ? &NOTHING : run_tally(run, &room);
    if (!fits_result(incident, run, tally))
        return 0;
    ARRAY_EACH (fact, &incident->facts)
        if (!fits_fact(fact, incident, run, tally))
            return 0;

    const struct source_info *const info = &run->source->info;
    const bool named = match(agreed[FIELD_RANK], info->rank) ||
                       match(agreed[FIELD_PID], info->pid) ||
                       match(agreed[FIELD_DEVICE], info->device);
    const bool failed = incident_is_failure(incident) && run->ended &&
                        (run->end.code > 0 || tally->open_count > 0) &&
                        agreed[FIELD_SCHEDULER_CODE] <= 0;
    return 1 + fatal_flag_suits(incident, run) + 2 * (failed || run->end.code > 0) +
           4 * match(agreed[FIELD_EPOCH], run->info.epoch) + 8 * named +
           16 * fit_is_beside(log, run);
}
