#include "profile/sheet.h"

#include <string.h>
#include <strings.h>

void sheets_begin_block(struct sheet_set *set, int64_t id)
{
    ARRAY_PUSH(&set->blocks, (struct block_key){set->blocks.count, id});
}

static struct sheet *sheet_named(struct sheet_set *set, const char *name)
{
    ARRAY_EACH (sheet, &set->sheets) {
        if (strcmp(sheet->name, name) == 0)
            return sheet;
    }
    ARRAY_PUSH(&set->sheets, (struct sheet){.name = memory_copy_text(name)});
    return &ARRAY_LAST(&set->sheets);
}

static struct sheet_row *row_named(struct sheet *sheet, const char *name, enum measure measure)
{
    ARRAY_EACH (row, &sheet->rows) {
        if (row->measure == measure && strcmp(row->name, name) == 0)
            return row;
    }
    ARRAY_PUSH(&sheet->rows,
               (struct sheet_row){.name = memory_copy_text(name), .measure = measure});
    return &ARRAY_LAST(&sheet->rows);
}

static size_t column_named(struct sheet *sheet, const char *name)
{
    for (size_t i = 0; i < sheet->columns.count; i++) {
        if (strcmp(sheet->columns.items[i], name) == 0)
            return i;
    }
    ARRAY_PUSH(&sheet->columns, memory_copy_text(name));
    return sheet->columns.count - 1;
}

static void widen(struct sheet_row *row, size_t columns)
{
    while (row->cells.count < columns)
        ARRAY_PUSH(&row->cells, (struct sheet_cell){0});
}

bool sheets_add(struct sheet_set *set, struct sheet_address address, double value,
                struct error *error)
{
    struct sheet *const sheet = sheet_named(set, address.sheet);
    struct sheet_row *const row = row_named(sheet, address.row, address.measure);
    const size_t column = column_named(sheet, address.column);
    if (set->sheets.count > SHEET_LIMIT || sheet->rows.count > SHEET_LIMIT || column >= SHEET_LIMIT)
        return error_set(error, "over the limit of %d tables, rows or columns", SHEET_LIMIT);
    widen(row, column + 1);
    ARRAY_PUSH(&row->cells.items[column].values,
               (struct block_value){ARRAY_LAST(&set->blocks), value});
    return true;
}

static void summarise_row(struct sheet_row *row)
{
    ARRAY_EACH (cell, &row->cells) {
        measurements values = {0};
        ARRAY_EACH (entry, &cell->values)
            ARRAY_PUSH(&values, entry->value);
        cell->spread = spread_take(&values);
    }
}

void sheets_summarise(struct sheet_set *set)
{
    ARRAY_EACH (sheet, &set->sheets) {
        ARRAY_EACH (row, &sheet->rows) {
            widen(row, sheet->columns.count);
            summarise_row(row);
        }
    }
}

static void free_sheet(struct sheet *sheet)
{
    ARRAY_EACH (row, &sheet->rows) {
        ARRAY_EACH (cell, &row->cells)
            ARRAY_FREE(&cell->values);
        ARRAY_FREE(&row->cells);
        free(row->name);
    }
    ARRAY_EACH (column, &sheet->columns)
        free(*column);
    ARRAY_FREE(&sheet->rows);
    ARRAY_FREE(&sheet->columns);
    free(sheet->name);
}

void sheets_free(struct sheet_set *set)
{
    ARRAY_EACH (sheet, &set->sheets)
        free_sheet(sheet);
    ARRAY_FREE(&set->sheets);
    ARRAY_FREE(&set->blocks);
}

const struct sheet *sheets_find(const struct sheet_set *set, const char *name)
{
    ARRAY_EACH (sheet, &set->sheets) {
        if (strcasecmp(sheet->name, name) == 0)
            return sheet;
    }
    return NULL;
}

const struct sheet_cell *sheet_find_cell(const struct sheet *sheet, const struct sheet_row *row,
                                         const char *column)
{
    for (size_t i = 0; i < row->cells.count; i++) {
        if (strcasecmp(sheet->columns.items[i], column) == 0)
            return &row->cells.items[i];
    }
    return NULL;
}

static int compare_position(const void *key, const void *entry)
{
    const size_t wanted = *(const size_t *)key;
    const size_t position = ((const struct block_value *)entry)->block.position;
    return (wanted > position) - (wanted < position);
}

double sheet_cell_value(const struct sheet_cell *cell, size_t position)
{
    if (!cell || cell->values.count == 0)
        return MISSING;
    const struct block_value *const found =
        bsearch(&position, cell->values.items, cell->values.count, sizeof *found, compare_position);
    return found ? found->value : MISSING;
}
