#include "model/intake/log_match_score.h"

#include <ctype.h>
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

bool log_sender_matches(const struct log_group *group, const struct run *run)
{
    const struct source_info *const info = &run->source->info;
    return !differ(group->agreed[FIELD_RANK], info->rank) &&
           !differ(group->agreed[FIELD_DEVICE], info->device) &&
           !differ(group->agreed[FIELD_PID], info->pid);
}

bool log_is_beside_run(const struct source *log, const struct run *run)
{
    const char *const slash = strrchr(log->info.name, '/');
    const size_t length = slash ? (size_t)(slash - log->info.name) + 1 : 0;
    return run->info.path && strncmp(run->info.path, log->info.name, length) == 0 &&
           text_starts_with(run->info.path + length, "scope_stats/");
}

bool log_is_of_one_dispatch(const struct source *log)
{
    const char *const path = log->info.name;
    const char *const slash = strrchr(path, '/');
    const char *digits = slash;
    while (digits && digits > path && isdigit((unsigned char)digits[-1]))
        digits--;
    return digits != slash && digits > path && digits[-1] == 'd' &&
           (digits - 1 == path || digits[-2] == '/');
}

/* The records reach to the moment of failure, with none missing at the end. */
static bool shows_its_end(const struct run *run)
{
    const struct counters *const counters = &run->observed.scope_stats;
    return run->ended && run->records > 0 && !counters->partial &&
           run->end.ending != ENDING_NOT_SEEN && run->visibility == VISIBILITY_FULL &&
           counters->total == run->records;
}

static bool fits_time(const struct log_group *group, const struct run *run)
{
    if (!figure_known(group->time) || !figure_known(run->first_seen))
        return run->ended ||
               !figure_known(run->first_seen); /* old lines are not about a live run */
    if (group->time < figure_or(run->info.started, run->first_seen - LOG_LEAD))
        return false;
    if (run->ended)
        return group->time - run->last_seen < LOG_LAG;
    return !log_group_is_failure(group) || run->timeline.progressed - group->time < LOG_LEAD;
}

static bool fits_result(const struct log_group *group, const struct run *run,
                        const struct run_totals *totals)
{
    const int64_t code = group->agreed[FIELD_CODE];
    const int64_t scheduler_code = group->agreed[FIELD_SCHEDULER_CODE];
    const int64_t result = run->ended ? run->end.code : UNKNOWN;
    if (!log_group_is_failure(group))
        return true;
    if (result == 0)
        return false;
    if (result > 0 && result < CODE_FIRST_OF_DRIVER && (code > 0 || scheduler_code > 0))
        return result == code || result == scheduler_code;
    /* A failed run may leave the file of the run before it in place. */
    if (log_group_is_before_launch(group))
        return run->records == 0;
    return !(code > 0 && totals->root_closed);
}

static bool fits_counters(const struct log_entry *entry, const struct run *run,
                          const struct run_totals *totals, int ring)
{
    const struct span tasks = totals_pool(totals, (struct pool){RESOURCE_TASK_WINDOW, ring})->span;
    const int64_t window = capacity_of(&run->capacities, (struct pool){RESOURCE_TASK_WINDOW, ring});
    const int64_t head = entry->fields[FIELD_HEAD];
    const int64_t tail = entry->fields[FIELD_TAIL];
    if ((figure_known(head) && (uint64_t)head < tasks.head) ||
        (figure_known(tail) && (uint64_t)tail < tasks.tail))
        return false;
    return !(shows_its_end(run) && figure_known(head) && figure_known(window) &&
             (uint64_t)head - tasks.head > (uint64_t)window);
}

static bool fits_task(const struct log_entry *entry, const struct run *run,
                      const struct run_totals *totals, int ring)
{
    const struct span tasks = totals_pool(totals, (struct pool){RESOURCE_TASK_WINDOW, ring})->span;
    const int64_t task = entry->fields[FIELD_TASK];
    if (!figure_known(task) || !figure_known(entry->fields[FIELD_RING]))
        return true;
    return (uint64_t)task >= tasks.tail &&
           (!shows_its_end(run) || (uint64_t)task < tasks.head || totals_innermost(totals, ring));
}

static bool fits_size(const struct log_entry *entry, const struct run *run, struct pool pool)
{
    return !differ(entry->fields[FIELD_SIZE], capacity_of(&run->capacities, pool));
}

static bool fits_entry(const struct log_entry *entry, const struct log_group *group,
                       const struct run *run, const struct run_totals *totals)
{
    const struct scope *const innermost = totals_innermost(totals, NO_RING);
    const int64_t failing_ring = innermost && shows_its_end(run) ? innermost->ring : UNKNOWN;
    const int64_t named_ring = figure_or(entry->fields[FIELD_RING], failing_ring);
    const bool has_ring = figure_known(named_ring) && named_ring < RING_LIMIT;
    const int ring = has_ring ? (int)named_ring : 0;

    switch (entry->kind) {
    case LOG_SCOPE_DEADLOCK:
    case LOG_WINDOW_DEADLOCK:
    case LOG_HEAP_DEADLOCK:
        return !differ(named_ring, failing_ring);
    case LOG_WINDOW_STATE:
        return !has_ring || (fits_size(entry, run, (struct pool){RESOURCE_TASK_WINDOW, ring}) &&
                             fits_counters(entry, run, totals, ring));
    case LOG_HEAP_STATE:
        return !has_ring || fits_size(entry, run, (struct pool){RESOURCE_HEAP, ring});
    case LOG_POOL_STATE:
        if (group->agreed[FIELD_CODE] == CODE_TENSORMAP)
            return fits_size(entry, run, TENSORMAP_POOL);
        return !has_ring || (fits_size(entry, run, (struct pool){RESOURCE_DEP_POOL, ring}) &&
                             fits_counters(entry, run, totals, ring));
    case LOG_SCHEDULER_STALL:
        if (entry->fields[FIELD_ORCHESTRATED] == 1 && innermost && shows_its_end(run))
            return false;
        return !has_ring || fits_task(entry, run, totals, ring);
    case LOG_PRODUCER_TIMEOUT:
    case LOG_CONSUMER_TIMEOUT:
        return !has_ring || fits_task(entry, run, totals, ring);
    case LOG_RECONCILE:
        return entry->fields[FIELD_COLLECTOR] != COLLECTOR_SCOPE_STATS || !run->ended ||
               !differ(entry->fields[FIELD_TOTAL], run->observed.scope_stats.total);
    default:
        return true;
    }
}

/* The runtime sets `fatal` for waits and explicit errors, and not for ring deadlocks. */
static bool fatal_flag_suits(const struct log_group *group, const struct run *run)
{
    const int64_t code = group->agreed[FIELD_CODE];
    const bool sets_fatal = code >= CODE_TENSOR_WAIT && code <= CODE_EXPLICIT_FATAL;
    return code <= 0 || sets_fatal == run->observed.scope_stats.fatal;
}

int log_match_score(const struct log_group *group, const struct source *log, const struct run *run)
{
    const int64_t *const agreed = group->agreed;
    if (!log_sender_matches(group, run) || differ(agreed[FIELD_EPOCH], run->info.epoch) ||
        !fits_time(group, run))
        return 0;
    static const struct run_totals NOTHING; /* mere counts are checked without the records */
    struct run_totals room;
    const struct run_totals *const totals =
        log_group_is_harmless(group) ? &NOTHING : run_current_totals(run, &room);
    if (!fits_result(group, run, totals))
        return 0;
    ARRAY_EACH (entry, &group->entries)
        if (!fits_entry(entry, group, run, totals))
            return 0;

    const struct source_info *const info = &run->source->info;
    const bool named = match(agreed[FIELD_RANK], info->rank) ||
                       match(agreed[FIELD_PID], info->pid) ||
                       match(agreed[FIELD_DEVICE], info->device);
    const bool failed = log_group_is_failure(group) && run->ended &&
                        (run->end.code > 0 || totals->open_count > 0) &&
                        agreed[FIELD_SCHEDULER_CODE] <= 0;
    return 1 + fatal_flag_suits(group, run) + 2 * (failed || run->end.code > 0) +
           4 * match(agreed[FIELD_EPOCH], run->info.epoch) + 8 * named +
           16 * log_is_beside_run(log, run);
}
