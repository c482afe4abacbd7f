#include "model/summary/run_summary.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "model/diagnosis/blamed_gauge.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "model/run/source.h"

struct pool_peak snapshot_fullest_pool(const struct snapshot *snapshot)
{
    struct gauge gauges[POOL_LIMIT];
    const size_t count = snapshot_gauges(snapshot, gauges);
    struct pool_peak fullest = NO_POOL_PEAK;
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++)
        if (gauge->pool.resource != RESOURCE_DEP_POOL && gauge->peak_percent > fullest.percent)
            fullest = (struct pool_peak){gauge->pool, gauge->peak_percent};
    return fullest;
}

struct pool_peak run_fullest_pool(const struct run *run)
{
    struct snapshot snapshot;
    snapshot_latest(&snapshot, run);
    return snapshot_fullest_pool(&snapshot);
}

static struct pool_peak peak_to_show(const struct snapshot *snapshot, const struct verdict *verdict)
{
    const struct pool pool = verdict->pool;
    if (pool.resource == RESOURCE_NONE ||
        (pool.resource != RESOURCE_TENSORMAP && pool.ring == NO_RING))
        return snapshot_fullest_pool(snapshot);
    return (struct pool_peak){pool, verdict_gauge(snapshot, verdict, pool).peak_percent};
}

static uint64_t signature_of(const struct run *run, const struct verdict *verdict)
{
    uint64_t hash = hash_number(HASH_START, verdict->kind);
    hash = hash_number(hash_number(hash, (uint64_t)verdict->pool.resource),
                       (uint64_t)verdict->pool.ring);
    return figure_known(verdict->holder.record)
               ? hash_text(hash, run_site(run, verdict->holder.site))
               : hash;
}

struct run_summary run_summary_from(const struct snapshot *snapshot, const struct verdict *verdict)
{
    return (struct run_summary){.run = snapshot->run,
                                .kind = verdict->kind,
                                .peak = peak_to_show(snapshot, verdict),
                                .peak_is_blamed = verdict_blames_pool(verdict, verdict->pool),
                                .records = snapshot->totals.records,
                                .signature = signature_of(snapshot->run, verdict)};
}

struct run_summary run_summary_of(const struct run *run, int64_t time)
{
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_at_time(&snapshot, run, figure_or(time, INT64_MAX));
    verdict_of(&verdict, &snapshot);
    const struct run_summary summary = run_summary_from(&snapshot, &verdict);
    verdict_free(&verdict);
    return summary;
}

int run_compare_failure_times(const struct run *a, const struct run *b)
{
    /* As unsigned numbers, so that an unknown time goes last. */
    const uint64_t a_time = (uint64_t)run_logged_field(a, FIELD_LOGGED_AT);
    const uint64_t b_time = (uint64_t)run_logged_field(b, FIELD_LOGGED_AT);
    if (a_time != b_time)
        return a_time < b_time ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

int run_summary_compare(const struct run_summary *a, const struct run_summary *b)
{
    const int graver = (int)verdict_kind_severity(b->kind) - (int)verdict_kind_severity(a->kind);
    if (graver != 0)
        return graver;
    if (!verdict_kind_is_bad(a->kind) && a->peak.percent != b->peak.percent)
        return a->peak.percent > b->peak.percent ? -1 : 1;
    if (!verdict_kind_is_bad(a->kind) && a->peak.percent < 0) {
        const int slower =
            timed_run_is_slow(run_timed(b->run)) - timed_run_is_slow(run_timed(a->run));
        if (slower != 0)
            return slower;
    }
    return run_compare_failure_times(a->run, b->run);
}

int64_t run_logged_field(const struct run *run, enum log_field field)
{
    ARRAY_EACH (group, &run->log_groups)
        if (log_group_is_failure(*group) || run->log_only)
            return (*group)->agreed[field];
    return UNKNOWN;
}

int64_t run_rank(const struct run *run)
{
    return figure_or(run->source->info.rank, run_logged_field(run, FIELD_RANK));
}

char *run_origin(const struct run *run)
{
    struct buffer name = {0};
    buffer_add_text(&name, run->info.path ? run->info.path : run->source->label);
    if (run->source->info.kind == SOURCE_LOG && run->log_groups.count > 0) {
        const int64_t line = run->log_groups.items[0]->entries.items[0].fields[FIELD_LINE];
        if (figure_known(line))
            buffer_format(&name, ":%" PRId64, line);
        for (enum log_field field = FIELD_RANK; field <= FIELD_PID; field++)
            if (figure_known(run_logged_field(run, field)))
                buffer_format(&name, " %s %" PRId64, log_field_name(field),
                              run_logged_field(run, field));
    }
    return buffer_release(&name);
}

static bool shares_its_file(const struct run *run)
{
    ARRAY_EACH (other, &run->source->runs)
        if (*other != run && (*other)->info.path &&
            strcmp((*other)->info.path, run->info.path) == 0)
            return true;
    return false;
}

char *run_name(const struct run *run)
{
    char *const origin = run_origin(run);
    if (run->source->info.kind == SOURCE_LOG || (run->info.path && !shares_its_file(run)))
        return origin;
    char *const name = memory_format("%s run %" PRId64, origin, run->number);
    free(origin);
    return name;
}
