/* JSON for the sections that the profiler measures on a board. */
#include <string.h>

#include "output/profile/json_parts.h"

static void put_cell(json_object *object, const struct sheet_cell *cell)
{
    json_put_spread(object, &cell->spread);
    json_object *const blocks = json_put_array(object, "blocks");
    ARRAY_EACH (entry, &cell->values) {
        json_object *const block = json_push_object(blocks);
        json_put_figure(block, "block_id", entry->block.id);
        json_put_number(block, "value", entry->value);
    }
}

void part_basic(json_object *section, const struct profile *profile)
{
    const struct kernel_details *const kernel = &profile->kernel;
    json_put_text(section, "name", profile_name(profile));
    json_put_text(section, "soc", kernel->soc);
    json_put_text(section, "op_type", kernel->op_type);
    json_put_number(section, "duration_us", kernel->duration);
    json_put_figure(section, "block_count", profile_block_count(profile));
    json_put_figure(section, "block_dim", kernel->block_dim);
    json_put_figure(section, "mix_block_dim", kernel->mix_block_dim);
    json_put_figure(section, "pid", kernel->pid);
    json_put_number(section, "frequency_mhz", kernel->frequency);
    json_put_number(section, "rated_frequency_mhz", kernel->rated_frequency);
    json_object *const durations = json_put_object(section, "block_durations");
    ARRAY_EACH (sheet, &kernel->durations.sheets) {
        ARRAY_EACH (row, &sheet->rows)
            put_cell(json_put_object(durations, row->name), row->cells.items);
    }
}

/* A metric that no core has is left out. */
static void put_metrics(json_object *object, const struct occupancy *occupancy,
                        const struct spread *spreads)
{
    json_object *const metrics = json_put_object(object, "metrics");
    for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
        if (occupancy->spreads[i].count > 0)
            json_put_spread(json_put_object(metrics, OCCUPANCY_METRICS[i].key), &spreads[i]);
    }
}

void part_occupancy(json_object *section, const struct profile *profile)
{
    const struct occupancy *const occupancy = &profile->occupancy;
    json_put_figure(section, "subcore_count", (int64_t)occupancy->subcores.count);
    json_put_flag(section, "unpacked", occupancy->unpacked);
    put_metrics(section, occupancy, occupancy->spreads);
    json_object *const types = json_put_object(section, "by_type");
    ARRAY_EACH (engine, &occupancy->engines)
        put_metrics(json_put_object(types, engine->name), occupancy, engine->spreads);
    json_object *const subcores = json_put_array(section, "subcores");
    ARRAY_EACH (subcore, &occupancy->subcores) {
        json_object *const entry = json_push_object(subcores);
        json_put_text(entry, "subcore_type", occupancy->engines.items[subcore->engine].name);
        json_put_figure(entry, "core", subcore->core);
        json_put_figure(entry, "lane", subcore->lane);
        json_put_figure(entry, "core_id", subcore->core_id);
        json_put_figure(entry, "subcore_id", subcore->subcore_id);
        for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++)
            json_put_number(entry, OCCUPANCY_METRICS[i].key, subcore->values[i]);
    }
}

static void put_compute_set(json_object *list, const struct sheet_set *set)
{
    static const char *const UNITS[] = {
        [MEASURE_PLAIN] = NULL,
        [MEASURE_MICROSECONDS] = "us",
        [MEASURE_INSTRUCTIONS] = "instructions",
        [MEASURE_BYTES] = "bytes",
        [MEASURE_PERCENT] = "percent",
        [MEASURE_OPERATIONS] = "operations",
        [MEASURE_FRACTION] = "fraction",
    };
    ARRAY_EACH (sheet, &set->sheets) {
        ARRAY_EACH (row, &sheet->rows) {
            json_object *const entry = json_push_object(list);
            json_put_text(entry, "block_type", sheet->name);
            json_put_text(entry, "name", row->name);
            json_put_text(entry, "unit", UNITS[row->measure]);
            put_cell(entry, row->cells.items);
        }
    }
}

void part_compute(json_object *section, const struct profile *profile)
{
    put_compute_set(json_put_array(section, "pipes"), &profile->pipe_use);
    put_compute_set(json_put_array(section, "counters"), &profile->pipe_counts);
}

static void put_table(json_object *table, const struct sheet *sheet)
{
    json_put_text(table, "name", sheet->name);
    json_object *const rows = json_put_array(table, "rows");
    ARRAY_EACH (row, &sheet->rows) {
        json_object *const entry = json_push_object(rows);
        json_put_text(entry, "name", row->name);
        json_object *const columns = json_put_object(entry, "columns");
        for (size_t i = 0; i < row->cells.count; i++)
            put_cell(json_put_object(columns, sheet->columns.items[i]), &row->cells.items[i]);
    }
}

static void put_paths(json_object *paths, const struct sheet *sheet)
{
    static const char *const KEYS[][2] = {{"requests", PATHS_REQUESTS},
                                          {"bandwidth_gib_s", PATHS_BANDWIDTH},
                                          {"peak_percent", PATHS_PEAK}};
    ARRAY_EACH (row, &sheet->rows) {
        json_object *const path = json_push_object(paths);
        json_put_text(path, "name", row->name);
        for (size_t i = 0; i < COUNT_OF(KEYS); i++)
            put_cell(json_put_object(path, KEYS[i][0]), sheet_find_cell(sheet, row, KEYS[i][1]));
    }
}

void part_memory(json_object *section, const struct profile *profile)
{
    json_object *const paths = json_put_array(section, "paths");
    json_object *const cores = json_put_array(section, "core_tables");
    json_object *const tables = json_put_array(section, "tables");
    ARRAY_EACH (sheet, &profile->paths.sheets) {
        if (strcmp(sheet->name, PATHS_SHEET) == 0)
            put_paths(paths, sheet);
        else
            put_table(json_push_object(cores), sheet);
    }
    ARRAY_EACH (sheet, &profile->memory_tables.sheets)
        put_table(json_push_object(tables), sheet);
}

static void put_cache_counts(json_object *object, const struct cache_cell *cell, double hit_rate)
{
    json_put_number(object, "hit", cell->hit);
    json_put_number(object, "miss", cell->miss);
    json_put_number(object, "events", cell->hit + cell->miss);
    json_put_number(object, "hit_rate", hit_rate);
}

static void put_cache_cells(json_object *list, const struct cache_row *row, const char *id_key)
{
    ARRAY_EACH (cell, &row->cells) {
        json_object *const entry = json_push_object(list);
        json_put_figure(entry, id_key, cell->id);
        put_cache_counts(entry, cell, cache_hit_rate(cell));
        json_put_number(entry, "hit_share", measurement_share(cell->hit, row->total.hit));
        json_put_number(entry, "miss_share", measurement_share(cell->miss, row->total.miss));
    }
}

void part_cache(json_object *section, const struct profile *profile)
{
    const struct cache_row *const lines = &profile->cache.lines;
    json_object *const totals = json_put_object(section, "totals");
    json_object *const blocks = json_put_object(section, "blocks");
    ARRAY_EACH (row, &profile->cache.rows) {
        put_cache_counts(json_put_object(totals, row->name), &row->total, row->hit_rate);
        put_cache_cells(json_put_array(blocks, row->name), row, "block_id");
    }
    if (lines->cells.count == 0) {
        json_object_object_add(section, "lines", NULL);
        return;
    }
    put_cache_counts(json_put_object(totals, lines->name), &lines->total, lines->hit_rate);
    put_cache_cells(json_put_array(section, "lines"), lines, "line_id");
}

static void put_point(json_object *entry, const struct roofline_chart *chart,
                      const struct roofline_point *point)
{
    char *const label =
        memory_format("%s · %s · %s", chart->title, point->bandwidth_name, point->compute_name);
    json_put_text(entry, "label", label);
    free(label);
    json_put_text(entry, "chart", chart->title);
    json_put_number(entry, "x", point->x);
    json_put_number(entry, "y", point->y);
    json_put_number(entry, "bandwidth", point->bandwidth);
    json_put_number(entry, "compute_ceiling", point->ceiling);
    json_put_number(entry, "knee", roofline_knee(point));
    json_put_number(entry, "limit", roofline_limit(point, point->x));
    json_put_number(entry, "ratio", point->ratio);
    json_put_text(entry, "bound_region", roofline_region(point));
}

void part_roofline(json_object *section, const struct profile *profile)
{
    const struct roofline *const roofline = &profile->roofline;
    const struct roofline_point *const best = roofline_best(roofline);
    json_put_text(section, "bound", roofline->bound);
    json_put_number(section, "best_ratio", best ? best->ratio : MISSING);
    json_put_figure(section, "chart_count", (int64_t)roofline->charts.count);
    json_object *const points = json_put_array(section, "points");
    ARRAY_EACH (chart, &roofline->charts) {
        ARRAY_EACH (point, &chart->points)
            put_point(json_push_object(points), chart, point);
    }
}
