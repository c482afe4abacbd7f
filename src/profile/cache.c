#include "profile/cache.h"

#include "base/figure.h"

double cache_hit_rate(const struct cache_cell *cell)
{
    return 100 * measurement_share(cell->hit, cell->hit + cell->miss);
}

void cache_row_total(struct cache_row *row)
{
    struct cache_cell complete = {0};
    row->total = (struct cache_cell){UNKNOWN, MISSING, MISSING};
    ARRAY_EACH (cell, &row->cells) {
        row->total.hit = measurement_sum(row->total.hit, cell->hit);
        row->total.miss = measurement_sum(row->total.miss, cell->miss);
        if (!isnan(cell->hit + cell->miss)) {
            complete.hit += cell->hit;
            complete.miss += cell->miss;
        }
    }
    row->hit_rate = cache_hit_rate(&complete);
}

void cache_add_sheet(struct cache *cache, const struct sheet *sheet)
{
    const bool qualify = cache->rows.count > 0; /* a further table may have the same row names */
    ARRAY_EACH (source, &sheet->rows) {
        const struct sheet_cell *const hits = sheet_find_cell(sheet, source, "hit");
        const struct sheet_cell *const misses = sheet_find_cell(sheet, source, "miss");
        if (!hits || hits->values.count == 0)
            continue;
        struct cache_row row = {.name = qualify ? memory_format("%s: %s", sheet->name, source->name)
                                                : memory_copy_text(source->name)};
        ARRAY_EACH (hit, &hits->values) {
            const double miss = sheet_cell_value(misses, hit->block.position);
            ARRAY_PUSH(&row.cells, (struct cache_cell){hit->block.id, hit->value, miss});
        }
        cache_row_total(&row);
        ARRAY_PUSH(&cache->rows, row);
    }
}

void cache_row_free(struct cache_row *row)
{
    free(row->name);
    ARRAY_FREE(&row->cells);
    *row = (struct cache_row){0};
}

void cache_free(struct cache *cache)
{
    ARRAY_EACH (row, &cache->rows)
        cache_row_free(row);
    ARRAY_FREE(&cache->rows);
    cache_row_free(&cache->lines);
}
