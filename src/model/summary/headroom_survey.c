#include "model/summary/headroom_survey.h"

#include <string.h>

#include "model/run/run_usage.h"
#include "model/run/seek.h"
#include "model/summary/source_ranking.h"

/* Smaller rings than these save next to nothing. A window must also cover a5's late tail. */
static const int64_t SMALLEST[] = {[RESOURCE_TASK_WINDOW] = 64, [RESOURCE_HEAP] = 1 << 20};
static const int64_t LEAST_SAVING = 1 << 20;

/* The sources' runs taken together. */
struct survey {
    struct usage *usage;
    const struct settings *settings;
    bool same_sizes;
    bool grows[POOL_LIMIT];
};

static bool has_bad_run(const struct source *source)
{
    for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        if (verdict_kind_is_bad(kind) && source->evicted.by_kind[kind] > 0)
            return true;
    return source_count_bad_runs(source) > 0;
}

static void look_for_growth(struct headroom *headroom, struct survey *survey, const trend *steps,
                            const struct source *source)
{
    for (int index = 0; index < TREND_POOLS; index++) {
        const struct growth growth = growth_of(steps, pool_at(index), &source->usage->capacities);
        if (!growth_found(&growth))
            continue;
        survey->grows[index] = true;
        if (!growth_found(&headroom->growth) || growth.runs_left < headroom->growth.runs_left) {
            headroom->growth = growth;
            headroom->growing_source = source;
        }
    }
}

/* Files of one run each, with the same sizes and no ranks, are taken as successive runs. */
static void look_for_growth_across_files(struct headroom *headroom, struct survey *survey,
                                         const struct source *const *sources, size_t count)
{
    trend steps = {0};
    const struct source *last = NULL;
    int64_t runs = 0;
    for (size_t i = 0; i < count; i++) {
        const struct source *const source = sources[i];
        if (!source->usage || source->usage->whole_runs == 0)
            continue;
        if (source->info.kind != SOURCE_FILE || figure_known(source->info.rank) ||
            source->runs_begun > 1) {
            last = NULL;
            break;
        }
        struct trend_step step = source->usage->trend.items[0];
        step.last_run = ++runs;
        trend_add(&steps, &step);
        last = source;
    }
    if (last && survey->same_sizes) {
        look_for_growth(headroom, survey, &steps, last);
        headroom->growing_source = NULL;
    }
    ARRAY_FREE(&steps);
}

static void survey_source(struct headroom *headroom, struct survey *survey,
                          const struct source *source)
{
    const struct run *const latest = source_latest_run(source);
    const bool going = latest && !latest->ended;
    const bool measured = source->usage || (going && latest->records > 0);
    const struct capacities before = survey->usage->capacities;
    if (source->usage) {
        usage_merge(survey->usage, source->usage);
        look_for_growth(headroom, survey, &source->usage->trend, source);
    }
    if (going && latest->records > 0) {
        struct snapshot snapshot;
        snapshot_latest(&snapshot, latest);
        usage_add_maxima(survey->usage, &snapshot);
    }
    /* A log's runs may be the very runs that another source has the records of. */
    if (measured || source->info.kind == SOURCE_PROCESS)
        headroom->runs_unmeasured += source->runs_begun + source->runs_missed - going -
                                     (source->usage ? source->usage->whole_runs : 0);
    if (!measured || !latest)
        return;
    if (survey->settings && memcmp(before.of, survey->usage->capacities.of, sizeof before.of) != 0)
        survey->same_sizes = false;
    survey->settings = latest->settings;
}

static struct pool_peak fullest_by(const struct usage *usage, enum usage_measure measure)
{
    struct pool_peak fullest = NO_POOL_PEAK;
    for (int index = 0; index < POOL_LIMIT; index++) {
        const struct pool pool = pool_at(index);
        const double percent = usage->pools[index].percent[measure];
        const bool counts = measure == USAGE_PINNED || pool.resource != RESOURCE_DEP_POOL;
        if (counts && percent > fullest.percent)
            fullest = (struct pool_peak){pool, percent};
    }
    return fullest;
}

/*
 * Twice what was pinned, which also lets a heap skip bytes when it wraps. Nor may it be below the
 * peak: the runtime gives up on a ring that stays full for 500 ms, as it can behind a slow kernel.
 */
static int64_t smaller_size(const struct usage *usage, struct pool pool)
{
    const int64_t capacity = usage->capacities.of[pool_index(pool)];
    const int64_t pinned = usage->pools[pool_index(pool)].most[USAGE_PINNED];
    const int64_t peak = usage->pools[pool_index(pool)].most[USAGE_PEAK];
    if (figure_known(peak) && !figure_known(pinned))
        return capacity;
    const int64_t wanted = figure_max(figure_sum(pinned, pinned), figure_sum(peak, peak / 4));
    int64_t size = SMALLEST[pool.resource];
    while (size < wanted && size <= capacity / 2)
        size *= 2;
    return size < wanted ? capacity : figure_min(size, capacity);
}

/* Dep pools keep their sizes: they cost little, and size the spill pool, which no record shows. */
static void choose_smaller_sizes(struct headroom *headroom, const struct survey *survey)
{
    struct sizing *const smaller = &headroom->smaller;
    const struct usage *const usage = survey->usage;
    memcpy(smaller->sizes, usage->capacities.of, sizeof smaller->sizes);
    for (enum resource resource = 0; resource <= RESOURCE_HEAP; resource++) {
        for (int ring = 0; ring < sizing_ring_count(smaller, resource); ring++) {
            const struct pool pool = {resource, ring};
            int64_t *const size = &smaller->sizes[pool_index(pool)];
            const int64_t less =
                survey->grows[pool_index(pool)] ? 0 : *size - smaller_size(usage, pool);
            *size -= less;
            headroom->freed_bytes =
                figure_sum(headroom->freed_bytes, sizing_device_bytes(resource, less));
        }
    }
    smaller->resize = headroom->freed_bytes >= LEAST_SAVING;
    if (smaller->resize)
        sizing_add_settings(smaller);
    else
        headroom->freed_bytes = 0;
}

void headroom_of_sources(struct headroom *headroom, const struct source *const *sources,
                         size_t count)
{
    *headroom = (struct headroom){.growth = NO_GROWTH};
    for (size_t i = 0; i < count; i++)
        if (has_bad_run(sources[i]))
            return;

    struct survey survey = {.usage = usage_new(), .same_sizes = true};
    for (size_t i = 0; i < count; i++)
        survey_source(headroom, &survey, sources[i]);
    if (!growth_found(&headroom->growth))
        look_for_growth_across_files(headroom, &survey, sources, count);
    headroom->runs = survey.usage->whole_runs;
    headroom->fullest = fullest_by(survey.usage, USAGE_PEAK);
    headroom->pinned = fullest_by(survey.usage, USAGE_PINNED);
    headroom->known = survey.settings && headroom->fullest.percent >= 0;
    if (headroom->known) {
        /* A tight pool gets larger sizes from its run's advice, and two lists would conflict. */
        if (headroom->runs > 0 && survey.same_sizes &&
            headroom->pinned.percent < survey.settings->warn)
            choose_smaller_sizes(headroom, &survey);
        headroom_describe(headroom, survey.settings, count > 1);
    }
    usage_free(survey.usage);
}

void headroom_of_session(struct headroom *headroom, const struct session *session)
{
    /* The needs of sources that were dropped are no longer known. */
    const size_t count = session->sources_dropped > 0 ? 0 : session->sources.count;
    headroom_of_sources(headroom, (const struct source *const *)session->sources.items, count);
}
