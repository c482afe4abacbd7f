#include "profile/occupancy.h"

#include <string.h>

const struct occupancy_metric_names OCCUPANCY_METRICS[OCCUPANCY_METRIC_COUNT] = {
    [OCCUPANCY_CYCLES] = {"cycles", "cycles", MEASURE_PLAIN},
    [OCCUPANCY_BYTES] = {"throughput", "bytes moved", MEASURE_BYTES},
    [OCCUPANCY_HIT_RATE] = {"L2cache_hit_rate", "L2 hit rate", MEASURE_PERCENT},
    [OCCUPANCY_SIMT_INSTRUCTIONS] = {"simt_instructions", "SIMT instructions", MEASURE_PLAIN},
    [OCCUPANCY_SIMT_RATE] = {"simt_instructions_per_cycle", "SIMT per cycle", MEASURE_PLAIN},
};

enum {
    LANES_PER_CORE = 2
};

#define EVERY_ENGINE SIZE_MAX

static int compare_subcores(const void *left, const void *right)
{
    const struct subcore *const a = left;
    const struct subcore *const b = right;
    if (a->engine != b->engine)
        return a->engine < b->engine ? -1 : 1;
    if (a->core != b->core)
        return a->core < b->core ? -1 : 1;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static bool share_ids(const struct subcore *a, const struct subcore *b)
{
    return a->engine == b->engine && a->core_id == b->core_id && a->subcore_id == b->subcore_id;
}

static bool is_packed(const struct occupancy *occupancy, const char *soc)
{
    if (!soc || !(strstr(soc, "950") || strstr(soc, "910A5") || strstr(soc, "910_95")))
        return false;
    for (size_t i = 1; i < occupancy->subcores.count; i++) {
        if (share_ids(&occupancy->subcores.items[i - 1], &occupancy->subcores.items[i]))
            return true;
    }
    return false;
}

/* Each pair of entries with the same ids is the two lanes of one core. Cores are renumbered. */
static void unpack(struct occupancy *occupancy)
{
    const struct subcore *previous = NULL;
    size_t repeats = 0;
    ARRAY_EACH (subcore, &occupancy->subcores) {
        const bool same_engine = previous && previous->engine == subcore->engine;
        repeats = previous && share_ids(previous, subcore) ? repeats + 1 : 0;
        const bool leads_group = repeats == 0 && subcore != &ARRAY_LAST(&occupancy->subcores) &&
                                 share_ids(subcore, subcore + 1);
        if (repeats > 0 || leads_group)
            subcore->lane = (int64_t)(repeats % LANES_PER_CORE);
        const bool same_core =
            same_engine && previous->core_id == subcore->core_id && subcore->lane > previous->lane;
        subcore->core = !same_engine ? 0 : same_core ? previous->core : previous->core + 1;
        previous = subcore;
    }
    occupancy->unpacked = true;
}

static void find_spreads(const struct occupancy *occupancy, size_t engine, struct spread *spreads)
{
    for (size_t metric = 0; metric < OCCUPANCY_METRIC_COUNT; metric++) {
        measurements values = {0};
        ARRAY_EACH (subcore, &occupancy->subcores) {
            if (engine == EVERY_ENGINE || subcore->engine == engine)
                ARRAY_PUSH(&values, subcore->values[metric]);
        }
        spreads[metric] = spread_take(&values);
    }
}

void occupancy_summarise(struct occupancy *occupancy, const char *soc)
{
    if (occupancy->subcores.count == 0)
        return;
    qsort(occupancy->subcores.items, occupancy->subcores.count, sizeof(struct subcore),
          compare_subcores);
    if (is_packed(occupancy, soc))
        unpack(occupancy);
    find_spreads(occupancy, EVERY_ENGINE, occupancy->spreads);
    for (size_t i = 0; i < occupancy->engines.count; i++)
        find_spreads(occupancy, i, occupancy->engines.items[i].spreads);
}

void occupancy_free(struct occupancy *occupancy)
{
    ARRAY_EACH (engine, &occupancy->engines)
        free(engine->name);
    ARRAY_FREE(&occupancy->engines);
    ARRAY_FREE(&occupancy->subcores);
    *occupancy = (struct occupancy){0};
}

enum occupancy_metric occupancy_default_metric(const struct occupancy *occupancy)
{
    for (enum occupancy_metric metric = 0; metric < OCCUPANCY_METRIC_COUNT; metric++) {
        if (occupancy->spreads[metric].max > 0)
            return metric;
    }
    return OCCUPANCY_CYCLES;
}
