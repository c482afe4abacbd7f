#include "profile/block_metrics.h"

#include <fnmatch.h>
#include <string.h>

#include "profile/profile.h"

enum {
    VALUE_LIMIT = 1000000
};

enum destination {
    TO_DURATIONS,
    TO_PIPE_USE,
    TO_PIPE_COUNTS,
    TO_MEMORY_TABLES,
    DESTINATION_COUNT
};

/* Headings vary with the chip and the version, so they go by their form. The first match counts. */
static const struct heading_rule {
    const char *pattern;
    enum destination destination;
    enum measure measure;
    const char *table; /* for the memory tables */
} RULES[] = {
    {"ai?_time(us)", TO_DURATIONS, MEASURE_MICROSECONDS, NULL},
    {"*_ratio", TO_PIPE_USE, MEASURE_PERCENT, NULL},
    {"*_bw_usage_rate*", TO_MEMORY_TABLES, MEASURE_PLAIN, "Bandwidth use"},
    {"*_bw*", TO_MEMORY_TABLES, MEASURE_PLAIN, "Bandwidth"},
    {"*_datas*", TO_MEMORY_TABLES, MEASURE_PLAIN, "Data moved"},
    {"*icache_miss_rate", TO_PIPE_COUNTS, MEASURE_FRACTION, NULL},
    {"*_hit*", TO_MEMORY_TABLES, MEASURE_PLAIN, "L2 counters"},
    {"*_miss*", TO_MEMORY_TABLES, MEASURE_PLAIN, "L2 counters"},
    {"*_victim", TO_MEMORY_TABLES, MEASURE_PLAIN, "L2 counters"},
    {"*(us)", TO_PIPE_COUNTS, MEASURE_MICROSECONDS, NULL},
    {"*_instr*", TO_PIPE_COUNTS, MEASURE_INSTRUCTIONS, NULL},
    {"*_fops", TO_PIPE_COUNTS, MEASURE_OPERATIONS, NULL},
    {"*", TO_PIPE_COUNTS, MEASURE_PLAIN, NULL},
};

enum {
    READS,
    WRITES,
    BOTH,
    ACCESS_COUNT
};

static const char *const ACCESS_NAMES[ACCESS_COUNT] = {"L2 Cache Read", "L2 Cache Write",
                                                       "L2 Cache Total"};

struct sheet_filler {
    const struct block_metrics *metrics;
    struct sheet_set *sets[DESTINATION_COUNT]; /* NULL for one that has figures already */
    struct cache_cell accesses[ACCESS_COUNT];  /* of the current block, over its cores */
};

static bool matches(const char *pattern, const char *heading)
{
    return fnmatch(pattern, heading, FNM_CASEFOLD) == 0;
}

static const struct heading_rule *rule_for(const char *heading)
{
    const struct heading_rule *rule = RULES;
    while (rule + 1 < RULES + COUNT_OF(RULES) && !matches(rule->pattern, heading))
        rule++;
    return rule;
}

bool block_metrics_add(struct block_metrics *metrics, int64_t block, const char *core,
                       const char *heading, double value, struct error *error)
{
    const struct block_metric metric = {
        .block = block,
        .core = catalog_add(&metrics->cores, core, strlen(core), INT32_MAX),
        .heading = catalog_add(&metrics->headings, heading, strlen(heading), INT32_MAX),
        .position = metrics->values.count,
        .value = value,
    };
    if (metric.core >= SHEET_LIMIT || metric.heading >= SHEET_LIMIT)
        return error_set(error, "over the limit of %d columns or kinds of core", SHEET_LIMIT);
    if (metrics->values.count == VALUE_LIMIT)
        return error_set(error, "over the limit of 1,000,000 figures in CSV files");
    ARRAY_PUSH(&metrics->values, metric);
    return true;
}

static int compare_metrics(const void *left, const void *right)
{
    const struct block_metric *const a = left;
    const struct block_metric *const b = right;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    if (a->core != b->core)
        return a->core < b->core ? -1 : 1;
    if (a->heading != b->heading)
        return a->heading < b->heading ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static void put(struct sheet_set *set, int64_t block, struct sheet_address address, double value)
{
    if (!set)
        return;
    if (set->blocks.count == 0 || ARRAY_LAST(&set->blocks).id != block)
        sheets_begin_block(set, block);
    struct error unreachable; /* block_metrics_add() has enforced the same limit */
    sheets_add(set, address, value, &unreachable);
}

/* A 950 counts an access that evicts a line as a "victim", apart from the other misses. */
static void count_access(struct cache_cell *accesses, const char *heading, double count)
{
    const bool is_hit = matches("*_hit", heading);
    const bool is_miss = matches("*_miss", heading) || matches("*_miss_allocate", heading) ||
                         matches("*_victim", heading);
    if (!is_hit && !is_miss)
        return;
    const size_t kinds[] = {matches("*write*", heading) ? WRITES : READS, BOTH};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        double *const sum = is_hit ? &accesses[kinds[i]].hit : &accesses[kinds[i]].miss;
        *sum = measurement_sum(*sum, count);
    }
}

static void put_metric(struct sheet_filler *filler, const struct block_metric *metric)
{
    const char *const core = catalog_text(&filler->metrics->cores, metric->core);
    const char *const heading = catalog_text(&filler->metrics->headings, metric->heading);
    const struct heading_rule *const rule = rule_for(heading);
    struct sheet_address address = {core, heading, "", rule->measure};
    if (rule->destination == TO_DURATIONS)
        address = (struct sheet_address){"", core, "", rule->measure};
    else if (rule->destination == TO_MEMORY_TABLES)
        address = (struct sheet_address){rule->table, heading, core, rule->measure};
    /* A ratio is a fraction here, and a percentage in visualize_data.bin. */
    const double scale = rule->measure == MEASURE_PERCENT ? 100 : 1;
    put(filler->sets[rule->destination], metric->block, address, scale * metric->value);
    count_access(filler->accesses, heading, metric->value);
}

/* Writes the block's L2 totals as the table that visualize_data.bin has, and resets them. */
static void end_block(struct sheet_filler *filler, int64_t block)
{
    struct sheet_set *const tables = filler->sets[TO_MEMORY_TABLES];
    for (size_t i = 0; i < ACCESS_COUNT; i++) {
        const struct cache_cell cell = filler->accesses[i];
        filler->accesses[i] = (struct cache_cell){UNKNOWN, MISSING, MISSING};
        if (isnan(cell.hit) && isnan(cell.miss))
            continue;
        struct sheet_address address = {"Cache", ACCESS_NAMES[i], "hit", MEASURE_PLAIN};
        put(tables, block, address, cell.hit);
        address.column = "miss";
        put(tables, block, address, cell.miss);
    }
}

void block_metrics_fill(struct block_metrics *metrics, struct profile *profile)
{
    struct sheet_filler filler = {
        .metrics = metrics,
        .sets = {&profile->kernel.durations, &profile->pipe_use, &profile->pipe_counts,
                 &profile->memory_tables},
    };
    for (size_t i = 0; i < DESTINATION_COUNT; i++) {
        if (filler.sets[i]->blocks.count > 0)
            filler.sets[i] = NULL;
    }
    for (size_t i = 0; i < ACCESS_COUNT; i++)
        filler.accesses[i] = (struct cache_cell){UNKNOWN, MISSING, MISSING};
    struct block_metric *const values = metrics->values.items;
    const size_t count = metrics->values.count;
    if (count > 0)
        qsort(values, count, sizeof *values, compare_metrics);
    for (size_t i = 0; i < count; i++) {
        const bool repeats = i > 0 && values[i].block == values[i - 1].block &&
                             values[i].core == values[i - 1].core &&
                             values[i].heading == values[i - 1].heading;
        if (!repeats)
            put_metric(&filler, &values[i]);
        if (i + 1 == count || values[i + 1].block != values[i].block)
            end_block(&filler, values[i].block);
    }
    for (size_t i = 0; i < DESTINATION_COUNT; i++) {
        if (filler.sets[i])
            sheets_summarise(filler.sets[i]);
    }
    block_metrics_free(metrics);
}

void block_metrics_free(struct block_metrics *metrics)
{
    ARRAY_FREE(&metrics->values);
    catalog_free(&metrics->cores);
    catalog_free(&metrics->headings);
}
