#include "model/summary/lineup.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "model/summary/pass_fail.h"

/* Ranks of one job differ by a few points from timing alone. */
static const double NOTABLE_POINTS = 25;

uint64_t lineup_verdict_signature(const struct run *run, const struct verdict *verdict)
{
    uint64_t hash = hash_number(HASH_START, verdict->kind);
    hash = hash_number(hash_number(hash, (uint64_t)verdict->pool.resource),
                       (uint64_t)verdict->pool.ring);
    return figure_known(verdict->holder.record)
               ? hash_text(hash, run_site(run, verdict->holder.site))
               : hash;
}

static int64_t log_says(const struct run *run, enum log_field field)
{
    ARRAY_EACH (group, &run->log_groups)
        if (log_group_is_failure(*group) || run->log_only)
            return (*group)->agreed[field];
    return UNKNOWN;
}

int64_t lineup_run_rank(const struct run *run)
{
    return figure_or(run->source->info.rank, log_says(run, FIELD_RANK));
}

char *lineup_run_name(const struct run *run)
{
    struct buffer name = {0};
    buffer_add_text(&name, run->info.path ? run->info.path : run->source->label);
    if (run->log_only && run->log_groups.count > 0) {
        const int64_t line = run->log_groups.items[0]->entries.items[0].fields[FIELD_LINE];
        if (figure_known(line))
            buffer_format(&name, ":%" PRId64, line);
        for (enum log_field field = FIELD_RANK; field <= FIELD_PID; field++)
            if (figure_known(log_says(run, field)))
                buffer_format(&name, " %s %" PRId64, log_field_name(field), log_says(run, field));
    }
    return buffer_release(&name);
}

static void weigh_run(struct standing *standing, const struct run *run)
{
    struct snapshot snapshot;
    struct verdict verdict;
    struct pool fullest;
    double percent = 0;
    snapshot_latest(&snapshot, run);
    verdict_of(&verdict, &snapshot);
    pass_fail_fullest(&snapshot, &fullest, &percent);

    const int graver =
        (int)verdict_kind_severity(verdict.kind) - (int)verdict_kind_severity(standing->kind);
    const bool bad = verdict_kind_is_bad(verdict.kind);
    standing->bad_runs += bad;
    if (!standing->worst || graver > 0 ||
        (graver == 0 && !bad && percent > standing->fullest_percent)) {
        standing->worst = run;
        standing->kind = verdict.kind;
        standing->fullest = fullest;
        standing->fullest_percent = percent;
        standing->signature = hash_bytes(lineup_verdict_signature(run, &verdict),
                                         run->capacities.of, sizeof run->capacities.of);
    }
    verdict_free(&verdict);
}

static bool are_alike(const struct standing *a, const struct standing *b)
{
    const double gap = a->fullest_percent - b->fullest_percent;
    return a->signature == b->signature && gap < NOTABLE_POINTS && -gap < NOTABLE_POINTS;
}

/* The usual is what half or more share; between two halves, the healthier. */
static void mark_outliers(struct lineup *lineup)
{
    const struct standing *usual = NULL;
    size_t most = 0;
    ARRAY_EACH (standing, &lineup->standings) {
        size_t alike = 0;
        ARRAY_EACH (other, &lineup->standings)
            alike += are_alike(standing, other);
        const bool healthier =
            usual && verdict_kind_severity(standing->kind) < verdict_kind_severity(usual->kind);
        if (standing->worst && !standing->worst->log_only &&
            (alike > most || (alike == most && healthier))) {
            usual = standing;
            most = alike;
        }
    }
    ARRAY_EACH (standing, &lineup->standings)
        standing->differs =
            usual && most * 2 >= lineup->standings.count && !are_alike(standing, usual);
}

static int compare_runs(const void *left, const void *right)
{
    const struct run *const a = *(const struct run *const *)left;
    const struct run *const b = *(const struct run *const *)right;
    const uint64_t a_time = (uint64_t)log_says(a, FIELD_LOGGED_AT); /* unknown goes last */
    const uint64_t b_time = (uint64_t)log_says(b, FIELD_LOGGED_AT);
    if (a_time != b_time)
        return a_time < b_time ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static void find_first_error(struct lineup *lineup)
{
    size_t dated = 0;
    ARRAY_EACH (run, &lineup->runs) {
        if (!(*run)->failed || !figure_known(log_says(*run, FIELD_LOGGED_AT)))
            continue;
        if (dated++ == 0 || compare_runs(run, &lineup->first_error) < 0)
            lineup->first_error = *run;
    }
    if (dated < 2)
        lineup->first_error = NULL;
}

static void add_runs(struct lineup *lineup, const struct session *session, bool log_only)
{
    ARRAY_EACH (source, &session->sources)
        ARRAY_EACH (run, &(*source)->runs)
            if ((*run)->log_only == log_only)
                ARRAY_PUSH(&lineup->runs, *run);
}

void lineup_of(struct lineup *lineup, const struct session *session)
{
    *lineup = (struct lineup){0};
    add_runs(lineup, session, false);
    const size_t recorded = lineup->runs.count;
    add_runs(lineup, session, true);
    if (lineup->runs.count > recorded)
        qsort(lineup->runs.items + recorded, lineup->runs.count - recorded,
              ARRAY_ITEM_SIZE(&lineup->runs), compare_runs);
    find_first_error(lineup);

    ARRAY_EACH (source, &session->sources) {
        struct standing standing = {.source = *source, .fullest = NO_POOL, .fullest_percent = -1};
        ARRAY_EACH (run, &(*source)->runs)
            weigh_run(&standing, *run);
        for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++)
            standing.runs_evicted += (*source)->runs_evicted[kind];
        if (source_is_shown(*source))
            ARRAY_PUSH(&lineup->standings, standing);
    }
    mark_outliers(lineup);
}

void lineup_free(struct lineup *lineup)
{
    ARRAY_FREE(&lineup->runs);
    ARRAY_FREE(&lineup->standings);
}
