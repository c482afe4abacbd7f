#include "tui/ranking.h"

#include <string.h>

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"

struct condition condition_of_run(const struct run *run, int64_t time)
{
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_at_time(&snapshot, run, figure_or(time, INT64_MAX));
    verdict_of(&verdict, &snapshot);
    struct condition condition = {.source = run->source,
                                  .run = run,
                                  .kind = verdict.kind,
                                  .severity = verdict_kind_severity(verdict.kind),
                                  .fullest = run_fullest(run, &snapshot.totals),
                                  .records = snapshot.totals.records};
    const struct pool blamed = verdict.pool;
    if (blamed.resource == RESOURCE_TENSORMAP ||
        (blamed.resource != RESOURCE_NONE && blamed.ring >= 0 && blamed.ring < RING_LIMIT))
        condition.fullest =
            (struct fullest){blamed, snapshot_gauge(&snapshot, blamed).peak_percent};
    verdict_free(&verdict);
    return condition;
}

static struct condition condition_of_source(const struct source *source, int64_t time)
{
    const struct run *const run =
        figure_known(time) ? runs_at_time(source, time) : runs_worst(source);
    struct condition condition = {
        .source = source, .kind = VERDICT_NO_RECORDS, .fullest = {NO_POOL, -1}, .records = UNKNOWN};
    if (run)
        condition = condition_of_run(run, time);

    /* One that can't be read matters more than one that is fine, but not if it has gone. */
    if (source->info.visibility == VISIBILITY_NONE && !source->gone &&
        condition.severity == SEVERITY_FINE)
        condition.severity = SEVERITY_UNCLEAR;
    return condition;
}

static bool has_left(const struct condition *condition)
{
    return condition->source->gone && condition->source->info.kind == SOURCE_PROCESS;
}

/* Coarse, so that rows don't trade places with every percent. */
static int urgency_of(const struct condition *condition)
{
    if (condition->severity >= SEVERITY_LOSS)
        return 10 + (int)condition->severity;
    if (has_left(condition))
        return condition->run != NULL;
    if (!condition->run)
        return 2 + (int)condition->severity;
    const struct settings *const settings = condition->run->settings;
    return 4 + (int)condition->severity + (condition->fullest.percent >= settings->warn) +
           (condition->fullest.percent >= settings->crit);
}

int condition_compare_names(const void *left, const void *right)
{
    const struct condition *const a = left;
    const struct condition *const b = right;
    const int order = strverscmp(a->source->label, b->source->label);
    return order != 0 ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static int compare_urgency(const void *left, const void *right)
{
    const int order = urgency_of(right) - urgency_of(left);
    return order != 0 ? order : condition_compare_names(left, right);
}

struct ranking ranking_of(const struct session *session, int64_t time)
{
    struct ranking ranking = {0};
    ARRAY_RESERVE(&ranking.conditions, session->sources.count + 1);
    for (size_t i = 0; i < session->sources.count; i++) {
        if (!source_is_shown(session->sources.items[i]))
            continue;
        ARRAY_PUSH(&ranking.conditions, condition_of_source(session->sources.items[i], time));
        ARRAY_LAST(&ranking.conditions).arrival = i;
    }
    qsort(ranking.conditions.items, ranking.conditions.count, sizeof(struct condition),
          compare_urgency);
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    ARRAY_FREE(&ranking->conditions);
}
