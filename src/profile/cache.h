/* Cache hits and misses, by block and by cache line. */
#pragma once

#include "profile/sheet.h"

struct cache_cell {
    int64_t id; /* of a block or a cache line, or UNKNOWN */
    double hit;
    double miss;
};

/* One kind of access, such as L2 reads. Rows can include one another: never add them up. */
struct cache_row {
    char *name;
    ARRAY(struct cache_cell) cells;
    struct cache_cell total;
    double hit_rate; /* percent, over the cells that have both counts */
};

struct cache {
    ARRAY(struct cache_row) rows; /* by block */
    struct cache_row lines;       /* by cache line */
};

/* Adds a row for each row of the sheet that has hits or misses. */
void cache_add_sheet(struct cache *cache, const struct sheet *sheet);
void cache_row_total(struct cache_row *row);
void cache_row_free(struct cache_row *row);
void cache_free(struct cache *cache);

/* In percent. */
double cache_hit_rate(const struct cache_cell *cell);
