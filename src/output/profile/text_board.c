/* Text for the sections that the profiler measures on a board. */
#include <string.h>

#include "output/profile/text_parts.h"

static void add_spread(struct text_table *table, const struct spread *spread, enum measure measure)
{
    const double figures[] = {spread->min, spread->p10, spread->median, spread->p90, spread->max};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        text_table_add_measure(table, figures[i], measure);
    text_table_add_measure(table, spread->relative, MEASURE_FRACTION);
}

void text_block_durations(FILE *out, const struct profile *profile)
{
    const struct sheet *const sheet = profile_block_durations(profile);
    if (!sheet)
        return;
    struct text_table table = {.alignments = "lrrrrrr"};
    fputs("\nBlock durations\n", out);
    text_table_add_titles(&table, "|min|p10|median|p90|max|spread");
    ARRAY_EACH (row, &sheet->rows) {
        text_table_add(&table, wording_core_kind(row->name).text);
        add_spread(&table, &row->cells.items[0].spread, row->measure);
    }
    text_table_print(&table, out);
}

static void print_subcores(FILE *out, const struct occupancy *occupancy)
{
    char alignments[4 + OCCUPANCY_METRIC_COUNT] = "lrr";
    struct text_table table = {.alignments = alignments};
    text_table_add_titles(&table, "|core|lane");
    for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
        if (occupancy->spreads[i].count > 0) {
            alignments[table.cells.count] = 'r';
            text_table_add(&table, OCCUPANCY_METRICS[i].title);
        }
    }
    ARRAY_EACH (subcore, &occupancy->subcores) {
        text_table_add(&table, occupancy->engines.items[subcore->engine].name);
        text_table_add(&table, wording_id(subcore->core).text);
        text_table_add(&table, wording_id(subcore->lane).text);
        for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
            if (occupancy->spreads[i].count > 0)
                text_table_add_measure(&table, subcore->values[i], OCCUPANCY_METRICS[i].measure);
        }
    }
    text_table_print(&table, out);
}

void text_occupancy(FILE *out, const struct profile *profile)
{
    const struct occupancy *const occupancy = &profile->occupancy;
    struct text_table table = {.alignments = "llrrrrrr"};
    text_table_add_titles(&table, "||min|p10|median|p90|max|spread");
    ARRAY_EACH (engine, &occupancy->engines) {
        for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
            if (engine->spreads[i].count == 0)
                continue;
            text_table_add(&table, engine->name);
            text_table_add(&table, OCCUPANCY_METRICS[i].title);
            add_spread(&table, &engine->spreads[i], OCCUPANCY_METRICS[i].measure);
        }
    }
    text_table_print(&table, out);
    fputs(occupancy->unpacked
              ? "\n  The file packs cores under shared ids; scopetop has renumbered them.\n"
              : "\n",
          out);
    print_subcores(out, occupancy);
}

static void add_compute_set(struct text_table *table, const char *titles,
                            const struct sheet_set *set)
{
    if (set->sheets.count > 0)
        text_table_add_titles(table, titles);
    ARRAY_EACH (sheet, &set->sheets) {
        ARRAY_EACH (row, &sheet->rows) {
            const struct spread *const spread = &row->cells.items[0].spread;
            text_table_add(table, sheet->name);
            text_table_add(table, row->name);
            text_table_add_measure(table, spread->mean, row->measure);
            text_table_add_measure(table, spread->min, row->measure);
            text_table_add_measure(table, spread->max, row->measure);
        }
    }
}

void text_compute(FILE *out, const struct profile *profile)
{
    struct text_table table = {.alignments = "llrrr"};
    add_compute_set(&table, "Use||mean|min|max", &profile->pipe_use);
    add_compute_set(&table, "Counters||mean|min|max", &profile->pipe_counts);
    text_table_print(&table, out);
}

static void print_means(FILE *out, const struct sheet *sheet)
{
    char alignments[SHEET_LIMIT + 2] = "l";
    memset(alignments + 1, 'r', sheet->columns.count);
    struct text_table table = {.alignments = alignments};
    text_table_add(&table, sheet->name);
    ARRAY_EACH (column, &sheet->columns)
        text_table_add(&table, *column);
    ARRAY_EACH (row, &sheet->rows) {
        text_table_add(&table, row->name);
        ARRAY_EACH (cell, &row->cells)
            text_table_add_measure(&table, cell->spread.mean, row->measure);
    }
    fputc('\n', out);
    text_table_print(&table, out);
}

void text_memory(FILE *out, const struct profile *profile)
{
    fputs("  Means over the blocks.\n", out);
    ARRAY_EACH (sheet, &profile->paths.sheets)
        print_means(out, sheet);
    ARRAY_EACH (sheet, &profile->memory_tables.sheets)
        print_means(out, sheet);
}

static void add_cache_row(struct text_table *table, const char *name, const struct cache_cell *cell,
                          double hit_rate)
{
    text_table_add(table, name);
    text_table_add_measure(table, cell->hit, MEASURE_PLAIN);
    text_table_add_measure(table, cell->miss, MEASURE_PLAIN);
    text_table_add_measure(table, hit_rate, MEASURE_PERCENT);
}

void text_cache(FILE *out, const struct profile *profile)
{
    const struct cache_row *const lines = &profile->cache.lines;
    struct text_table table = {.alignments = "lrrr"};
    text_table_add_titles(&table, "|hits|misses|hit rate");
    ARRAY_EACH (row, &profile->cache.rows)
        add_cache_row(&table, row->name, &row->total, row->hit_rate);
    if (lines->cells.count > 0)
        add_cache_row(&table, lines->name, &lines->total, lines->hit_rate);
    ARRAY_EACH (cell, &lines->cells)
        add_cache_row(&table, label_of("  line %s", wording_id(cell->id).text).text, cell,
                      cache_hit_rate(cell));
    text_table_print(&table, out);
}

void text_roofline(FILE *out, const struct profile *profile)
{
    struct text_table table = {.alignments = "lrrrrrrl"};
    fprintf(out, "  %s\n\n", wording_or_missing(profile->roofline.bound));
    ARRAY_EACH (chart, &profile->roofline.charts) {
        text_table_add(&table, chart->title);
        text_table_add_titles(&table, "Ops/byte|TOps/s|TB/s|ceiling|knee|of roof|");
        ARRAY_EACH (point, &chart->points) {
            const double figures[] = {point->x, point->y, point->bandwidth, point->ceiling,
                                      roofline_knee(point)};
            ARRAY_PUSH(&table.cells, memory_format("  %s", point->bandwidth_name));
            for (size_t i = 0; i < COUNT_OF(figures); i++)
                text_table_add_measure(&table, figures[i], MEASURE_PLAIN);
            text_table_add_measure(&table, point->ratio, MEASURE_FRACTION);
            text_table_add(&table, roofline_region(point));
        }
    }
    text_table_print(&table, out);
}

static void print_cell_values(FILE *out, const struct sheet *sheet, const struct sheet_row *row,
                              size_t column)
{
    const char *const names[] = {sheet->name, row->name, sheet->columns.items[column]};
    const char *separator = "  ";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (*names[i]) {
            fprintf(out, "%s%s", separator, names[i]);
            separator = " / ";
        }
    }
    fputc(':', out);
    ARRAY_EACH (entry, &row->cells.items[column].values)
        fprintf(out, "  [%s] %s", wording_id(entry->block.id).text,
                wording_measure(entry->value, row->measure).text);
    fputc('\n', out);
}

void text_by_block(FILE *out, const struct profile *profile)
{
    const struct sheet_set *const sets[] = {&profile->kernel.durations, &profile->pipe_use,
                                            &profile->pipe_counts, &profile->paths,
                                            &profile->memory_tables};
    const char *heading = "\nBy block\n";
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        ARRAY_EACH (sheet, &sets[i]->sheets) {
            fputs(heading, out);
            heading = "";
            ARRAY_EACH (row, &sheet->rows) {
                for (size_t column = 0; column < row->cells.count; column++)
                    print_cell_values(out, sheet, row, column);
            }
        }
    }
}
