/* A sheet is a table whose every cell holds one value for each block of the kernel. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "profile/spread.h"

enum {
    SHEET_LIMIT = 256 /* sheets in a set, and rows or columns in a sheet */
};

enum measure {
    MEASURE_PLAIN,
    MEASURE_MICROSECONDS,
    MEASURE_INSTRUCTIONS,
    MEASURE_BYTES,
    MEASURE_PERCENT,
    MEASURE_OPERATIONS,
    MEASURE_FRACTION,
};

/* Ids can be missing or repeat, so a block is identified by its position in the file. */
struct block_key {
    size_t position;
    int64_t id; /* or UNKNOWN */
};

struct block_value {
    struct block_key block;
    double value;
};

struct sheet_cell {
    ARRAY(struct block_value) values; /* by rising position */
    struct spread spread;
};

struct sheet_row {
    char *name;
    enum measure measure;
    ARRAY(struct sheet_cell) cells; /* once summarised, one for each column */
};

struct sheet {
    char *name;
    ARRAY(char *) columns;
    ARRAY(struct sheet_row) rows;
};

struct sheet_set {
    ARRAY(struct sheet) sheets;
    ARRAY(struct block_key) blocks; /* blocks.items[i].position is i */
};

/* Names a cell. */
struct sheet_address {
    const char *sheet;
    const char *row;
    const char *column;
    enum measure measure;
};

/* Later values belong to this block. */
void sheets_begin_block(struct sheet_set *set, int64_t id);

/* Makes the sheet, the row and the column if they are new. Fails past SHEET_LIMIT. */
bool sheets_add(struct sheet_set *set, struct sheet_address address, double value,
                struct error *error);

/* Call once, after the last value. */
void sheets_summarise(struct sheet_set *set);
void sheets_free(struct sheet_set *set);

/* Each of these ignores case, and gives NULL if there is none. */
const struct sheet *sheets_find(const struct sheet_set *set, const char *name);
const struct sheet_cell *sheet_find_cell(const struct sheet *sheet, const struct sheet_row *row,
                                         const char *column);

/* MISSING if the cell is NULL or has nothing for that block. */
double sheet_cell_value(const struct sheet_cell *cell, size_t position);
