/* The text of what the profiler measures on a board. */
#include <string.h>

#include "out/profile/text_parts.h"

static void add_spread(struct lineup *lineup, const struct spread *spread, enum measure measure)
{
    const double figures[] = {spread->min, spread->p10, spread->median, spread->p90, spread->max};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        lineup_add_measure(lineup, figures[i], measure);
    lineup_add_measure(lineup, spread->relative, MEASURE_FRACTION);
}

void text_block_durations(FILE *out, const struct profile *profile)
{
    const struct sheet *const sheet = profile_block_durations(profile);
    if (!sheet)
        return;
    struct lineup lineup = {.alignments = "lrrrrrr"};
    fputs("\nBlock durations\n", out);
    lineup_add_titles(&lineup, "|min|p10|median|p90|max|spread");
    ARRAY_EACH (row, &sheet->rows) {
        lineup_add(&lineup, wording_core_kind(row->name).text);
        add_spread(&lineup, &row->cells.items[0].spread, row->measure);
    }
    lineup_print(&lineup, out);
}

static void print_subcores(FILE *out, const struct occupancy *occupancy)
{
    char alignments[4 + OCCUPANCY_METRIC_COUNT] = "lrr";
    struct lineup lineup = {.alignments = alignments};
    lineup_add_titles(&lineup, "|core|lane");
    for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
        if (occupancy->spreads[i].count > 0) {
            alignments[lineup.cells.count] = 'r';
            lineup_add(&lineup, OCCUPANCY_METRICS[i].title);
        }
    }
    ARRAY_EACH (subcore, &occupancy->subcores) {
        lineup_add(&lineup, occupancy->engines.items[subcore->engine].name);
        lineup_add(&lineup, wording_id(subcore->core).text);
        lineup_add(&lineup, wording_id(subcore->lane).text);
        for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
            if (occupancy->spreads[i].count > 0)
                lineup_add_measure(&lineup, subcore->values[i], OCCUPANCY_METRICS[i].measure);
        }
    }
    lineup_print(&lineup, out);
}

void text_occupancy(FILE *out, const struct profile *profile)
{
    const struct occupancy *const occupancy = &profile->occupancy;
    struct lineup lineup = {.alignments = "llrrrrrr"};
    lineup_add_titles(&lineup, "||min|p10|median|p90|max|spread");
    ARRAY_EACH (engine, &occupancy->engines) {
        for (size_t i = 0; i < OCCUPANCY_METRIC_COUNT; i++) {
            if (engine->spreads[i].count == 0)
                continue;
            lineup_add(&lineup, engine->name);
            lineup_add(&lineup, OCCUPANCY_METRICS[i].title);
            add_spread(&lineup, &engine->spreads[i], OCCUPANCY_METRICS[i].measure);
        }
    }
    lineup_print(&lineup, out);
    fputs(occupancy->unpacked
              ? "\n  The file packs cores under shared ids; they are numbered anew.\n"
              : "\n",
          out);
    print_subcores(out, occupancy);
}

static void add_compute_set(struct lineup *lineup, const char *titles, const struct sheet_set *set)
{
    if (set->sheets.count > 0)
        lineup_add_titles(lineup, titles);
    ARRAY_EACH (sheet, &set->sheets) {
        ARRAY_EACH (row, &sheet->rows) {
            const struct spread *const spread = &row->cells.items[0].spread;
            lineup_add(lineup, sheet->name);
            lineup_add(lineup, row->name);
            lineup_add_measure(lineup, spread->mean, row->measure);
            lineup_add_measure(lineup, spread->min, row->measure);
            lineup_add_measure(lineup, spread->max, row->measure);
        }
    }
}

void text_compute(FILE *out, const struct profile *profile)
{
    struct lineup lineup = {.alignments = "llrrr"};
    add_compute_set(&lineup, "Use||mean|min|max", &profile->pipe_use);
    add_compute_set(&lineup, "Counters||mean|min|max", &profile->pipe_counts);
    lineup_print(&lineup, out);
}

static void print_means(FILE *out, const struct sheet *sheet)
{
    char alignments[SHEET_LIMIT + 2] = "l";
    memset(alignments + 1, 'r', sheet->columns.count);
    struct lineup lineup = {.alignments = alignments};
    lineup_add(&lineup, sheet->name);
    ARRAY_EACH (column, &sheet->columns)
        lineup_add(&lineup, *column);
    ARRAY_EACH (row, &sheet->rows) {
        lineup_add(&lineup, row->name);
        ARRAY_EACH (cell, &row->cells)
            lineup_add_measure(&lineup, cell->spread.mean, row->measure);
    }
    fputc('\n', out);
    lineup_print(&lineup, out);
}

void text_memory(FILE *out, const struct profile *profile)
{
    fputs("  Means over the blocks.\n", out);
    ARRAY_EACH (sheet, &profile->paths.sheets)
        print_means(out, sheet);
    ARRAY_EACH (sheet, &profile->memory_tables.sheets)
        print_means(out, sheet);
}

static void add_cache_row(struct lineup *lineup, const char *name, const struct cache_cell *cell,
                          double hit_rate)
{
    lineup_add(lineup, name);
    lineup_add_measure(lineup, cell->hit, MEASURE_PLAIN);
    lineup_add_measure(lineup, cell->miss, MEASURE_PLAIN);
    lineup_add_measure(lineup, hit_rate, MEASURE_PERCENT);
}

void text_cache(FILE *out, const struct profile *profile)
{
    const struct cache_row *const lines = &profile->cache.lines;
    struct lineup lineup = {.alignments = "lrrr"};
    lineup_add_titles(&lineup, "|hits|misses|hit rate");
    ARRAY_EACH (row, &profile->cache.rows)
        add_cache_row(&lineup, row->name, &row->total, row->hit_rate);
    if (lines->cells.count > 0)
        add_cache_row(&lineup, lines->name, &lines->total, lines->hit_rate);
    ARRAY_EACH (cell, &lines->cells)
        add_cache_row(&lineup, label_of("  line %s", wording_id(cell->id).text).text, cell,
                      cache_hit_rate(cell));
    lineup_print(&lineup, out);
}

void text_roofline(FILE *out, const struct profile *profile)
{
    struct lineup lineup = {.alignments = "lrrrrrrl"};
    fprintf(out, "  %s\n\n", wording_or_missing(profile->roofline.bound));
    ARRAY_EACH (chart, &profile->roofline.charts) {
        lineup_add(&lineup, chart->title);
        lineup_add_titles(&lineup, "Ops/byte|TOps/s|TB/s|ceiling|knee|of roof|");
        ARRAY_EACH (point, &chart->points) {
            const double figures[] = {point->x, point->y, point->bandwidth, point->ceiling,
                                      roofline_knee(point)};
            ARRAY_PUSH(&lineup.cells, memory_format("  %s", point->bandwidth_name));
            for (size_t i = 0; i < COUNT_OF(figures); i++)
                lineup_add_measure(&lineup, figures[i], MEASURE_PLAIN);
            lineup_add_measure(&lineup, point->ratio, MEASURE_FRACTION);
            lineup_add(&lineup, roofline_region(point));
        }
    }
    lineup_print(&lineup, out);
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
