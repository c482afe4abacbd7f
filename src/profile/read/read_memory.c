/* Block types 8, 9 and 14: memory paths, memory tables and cache lines. */
#include <string.h>

#include "profile/read/section.h"

/* "v1" marks the second vector core of a block. */
static const char *const PATH_NAMES[] = {
    [0] = "GM > L2",
    [1] = "L2 > GM",
    [2] = "L2 > L1",
    [3] = "L1 > L2",
    [4] = "GM/L1 > L0A",
    [5] = "GM/L1 > L0B",
    [6] = "L0A > Cube",
    [7] = "L0B > Cube",
    [8] = "Cube > L0C",
    [9] = "L0C > L1",
    [10] = "L0C > L2",
    [11] = "L0C > Cube",
    [12] = "L2 > UB",
    [13] = "UB > L2",
    [14] = "UB > Vec",
    [15] = "Vec > UB",
    [16] = "L2 > UB (v1)",
    [17] = "UB > L2 (v1)",
    [18] = "UB > Vec (v1)",
    [19] = "Vec > UB (v1)",
    [20] = "L2/UB > L1",
    [21] = "L1 > L0A (310P)",
    [22] = "L2/L1 > L0B",
    [23] = "Vec > L0C",
    [24] = "L0C > Vec",
    [25] = "L2/L1 > UB",
    [35] = "GM > L0A",
    [36] = "GM > L0B",
    [37] = "L1 > L0A",
    [38] = "L1 > L0B",
    [39] = "L0C > FixP",
    [40] = "FixP > L2",
    [41] = "FixP > L1",
    [42] = "FixP > UB",
    [43] = "FixP > UB (v1)",
    [44] = "L1 > UB",
    [45] = "L1 > UB (v1)",
    [46] = "UB > L1",
    [47] = "UB > L1 (v1)",
    [48] = "L2 > DCache",
    [49] = "L2 > DCache (v1)",
    [50] = "DCache > L2",
    [51] = "DCache > L2 (v1)",
    [52] = "Vec > DCache",
    [53] = "Vec > DCache (v1)",
    [54] = "DCache > Vec",
    [55] = "DCache > Vec (v1)",
};

struct column_key {
    const char *column;
    const char *key;
};

/* Copies an object's numbers into a row. `columns` ends with an empty entry. */
static bool add_row(struct sheet_set *set, const char *sheet, const char *row,
                    const struct column_key *columns, const json_object *object,
                    struct error *error)
{
    for (; object && columns->key; columns++) {
        const struct sheet_address address = {sheet, row, columns->column, MEASURE_PLAIN};
        const double value = field_number(object, columns->key);
        if (!sheets_add(set, address, value >= 0 ? value : MISSING, error))
            return false;
    }
    return true;
}

static bool read_path(struct sheet_set *paths, const json_object *path, struct error *error)
{
    static const struct column_key COLUMNS[] = {{PATHS_REQUESTS, "request"},
                                                {PATHS_BANDWIDTH, "bandwidth"},
                                                {PATHS_PEAK, "peak_ratio"},
                                                {0}};
    json_object *const display = field_of(path, "display");
    if (display && json_object_get_int(display) == 0)
        return true;
    const int64_t code = field_count(path, "memory_path");
    const char *const known = (uint64_t)code < COUNT_OF(PATH_NAMES) ? PATH_NAMES[code] : NULL;
    char *const given = field_line(path, "memory_path", "?");
    char *const fallback = memory_format("path %s", given);
    const bool fine = add_row(paths, PATHS_SHEET, known ? known : fallback, COLUMNS, path, error);
    free(fallback);
    free(given);
    return fine;
}

static bool read_core_paths(struct profile *profile, json_object *core, struct error *error)
{
    static const char *const UNITS[] = {"Cube", "Vector", "Vector1"};
    static const struct column_key ACTIVITY[] = {
        {"cycles", "cycle"}, {"total cycles", "total_cycles"}, {"active(%)", "ratio"}, {0}};
    /* The hit ratio is a fraction in early files and a percentage later, so use the counts. */
    static const struct column_key L2[] = {
        {"hit", "hit"}, {"miss", "miss"}, {"total", "total_request"}, {0}};

    struct sheet_set *const paths = &profile->paths;
    sheets_begin_block(paths, field_count(core, "core_no"));
    LIST_EACH (path, field_of(core, "memory_unit")) {
        if (!read_path(paths, path, error))
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (!add_row(paths, ACTIVITY_SHEET, UNITS[i], ACTIVITY, field_of(core, UNITS[i]), error))
            return false;
    }
    return add_row(paths, L2_SHEET, "L2 Cache Total", L2, field_of(core, "L2cache"), error);
}

static size_t heading_count(const json_object *headings)
{
    return list_length(headings) > 0 ? list_length(headings) - 1
                                     : 0; /* the first is over the names */
}

/*
 * The earliest pipe table has four headings and five values. The fourth value, which has no
 * heading, is the total of cycles. The fifth is the active rate, as a fraction.
 */
static bool is_early_pipe_row(const json_object *headings, const json_object *cells)
{
    json_object *const last = list_item(headings, 4);
    return heading_count(headings) == 4 && list_length(cells) == 5 && last &&
           strcmp(json_object_get_string(last), PIPE_ACTIVE_RATE) == 0;
}

static bool add_early_pipe_rate(struct sheet_set *tables, struct sheet_address address,
                                const json_object *cells, struct error *error)
{
    const double cycles = number_from_json(list_item(cells, 1));
    const double total = number_from_json(list_item(cells, 3));
    /* The scalar pipe has cycles but a total of 0, so its rate of 0 is no measurement. */
    const bool is_measured = total > 0 || cycles == 0;
    address.column = "total cycles";
    if (!sheets_add(tables, address, is_measured ? total : MISSING, error))
        return false;
    address.column = PIPE_ACTIVE_RATE;
    return sheets_add(tables, address,
                      is_measured ? 100 * number_from_json(list_item(cells, 4)) : MISSING, error);
}

static bool read_table_row(struct sheet_set *tables, const char *table, const json_object *headings,
                           const json_object *row, struct error *error)
{
    const json_object *const cells = field_of(row, "value");
    const bool is_early = is_early_pipe_row(headings, cells);
    /* With more values than headings in any other table, no heading is sure to be over its value.
     */
    const bool has_headings = is_early || list_length(cells) <= heading_count(headings);
    char *const name = field_line(row, "name", "?");
    struct sheet_address address = {table, name, NULL, MEASURE_PLAIN};
    bool fine = true;
    for (size_t i = 0; fine && i < (is_early ? 3 : list_length(cells)); i++) {
        char *column = has_headings ? line_from_json(list_item(headings, i + 1), NULL) : NULL;
        if (!column)
            column = memory_format("column %zu", i + 1);
        address.column = column;
        fine = sheets_add(tables, address, number_from_json(list_item(cells, i)), error);
        free(column);
    }
    fine = fine && (!is_early || add_early_pipe_rate(tables, address, cells, error));
    free(name);
    return fine;
}

static bool read_block_tables(struct profile *profile, json_object *block, struct error *error)
{
    struct sheet_set *const tables = &profile->memory_tables;
    bool fine = true;
    sheets_begin_block(tables, field_count(block, "block_id"));
    LIST_EACH (table, field_of(block, "table_detail")) {
        char *const name = field_line(table, "table_name", "?");
        LIST_EACH (row, field_of(table, "row"))
            fine = fine && read_table_row(tables, name, field_of(table, "header_name"), row, error);
        free(name);
    }
    return fine;
}

static double line_count(const json_object *line, const char *side)
{
    return number_from_json(list_item(field_of(field_of(line, side), "Value"), 0));
}

static bool read_cache_line(struct profile *profile, json_object *line, struct error *error)
{
    (void)error;
    ARRAY_PUSH(&profile->cache.lines.cells,
               (struct cache_cell){field_count(line, "Cacheline Id"), line_count(line, "Hit"),
                                   line_count(line, "Miss")});
    return true;
}

static bool finish_paths(struct profile *profile, json_object *rest, struct error *error)
{
    (void)rest, (void)error;
    sheets_summarise(&profile->paths);
    return true;
}

static bool finish_tables(struct profile *profile, json_object *rest, struct error *error)
{
    (void)rest, (void)error;
    sheets_summarise(&profile->memory_tables);
    return true;
}

static bool finish_cache_lines(struct profile *profile, json_object *rest, struct error *error)
{
    (void)rest, (void)error;
    profile->cache.lines.name = memory_copy_text("Cache lines");
    cache_row_total(&profile->cache.lines);
    return true;
}

static void discard_paths(struct profile *profile)
{
    sheets_free(&profile->paths);
}

static void discard_tables(struct profile *profile)
{
    sheets_free(&profile->memory_tables);
}

static void discard_cache_lines(struct profile *profile)
{
    cache_row_free(&profile->cache.lines);
}

const struct section_reader PATHS_READER = {"memory paths", "core_memory_map", read_core_paths,
                                            finish_paths, discard_paths};

const struct section_reader MEMORY_TABLES_READER = {
    "memory tables", "table_per_block", read_block_tables, finish_tables, discard_tables};

const struct section_reader CACHE_LINES_READER = {
    "cache lines", "Cacheline Records", read_cache_line, finish_cache_lines, discard_cache_lines};
