/* Block types 3, 4 and 15: the cost of source lines and instructions, and why warps stalled. */
#include <inttypes.h>
#include <string.h>

#include "profile/read/section.h"

enum {
    COLUMN_NAME_BUDGET = 16 * 1024,
};

static const char *const COST_KEYS[COST_COUNT] = {
    [COST_CYCLES] = "Cycles",
    [COST_STALLS] = "Stall Sampling(All Samples)",
    [COST_TIME] = "", /* these blocks have no such column */
    [COST_EXECUTED] = "Instructions Executed",
};

/* A negative figure stands for "does not apply". */
static double core_figure(json_object *value)
{
    json_object *const percent = field_of(value, "Percent");
    const double figure = number_from_json(percent ? percent : value);
    return figure >= 0 ? figure : MISSING;
}

/* The simulator gives a figure for each core, and a board one for all. */
static double over_cores(json_object *value, double (*combine)(double, double))
{
    double result = core_figure(value);
    LIST_EACH (core, value)
        result = combine(result, core_figure(core));
    return result;
}

static bool is_extra(const char *key)
{
    static const char *const OWN_KEYS[] = {"Address", "AscendC Inner Code", "Line", "Pipe",
                                           "Source"};
    for (size_t i = 0; i < COUNT_OF(OWN_KEYS); i++) {
        if (strcmp(key, OWN_KEYS[i]) == 0)
            return false;
    }
    for (size_t i = 0; i < COST_COUNT; i++) {
        if (strcmp(key, COST_KEYS[i]) == 0)
            return false;
    }
    return true;
}

static bool add_spot(struct spot_list *list, struct hot_spot spot, json_object *record,
                     struct error *error)
{
    spot.position = list->spots.count;
    for (size_t i = 0; i < COST_COUNT; i++)
        spot.costs[i] = over_cores(field_of(record, COST_KEYS[i]), measurement_sum);
    json_object_iter member;
    json_object_object_foreachC (record, member) {
        const double value = is_extra(member.key) ? over_cores(member.val, fmax) : MISSING;
        if (isnan(value))
            continue;
        char *const name = line_from_text(member.key);
        const uint32_t column =
            catalog_add(&list->column_names, name, strlen(name), COLUMN_NAME_BUDGET);
        if (column != CATALOG_NONE)
            ARRAY_PUSH(&spot.extras, (struct spot_extra){column, value});
        free(name);
    }
    ARRAY_PUSH(&list->spots, spot);
    if (list->spots.count > SPOT_LIMIT)
        return error_set(error, SPOT_LIMIT_TEXT);
    return true;
}

static bool read_instruction(struct profile *profile, json_object *record, struct error *error)
{
    const struct hot_spot spot = {
        .location = field_line(record, "AscendC Inner Code", NULL),
        .text = field_line(record, "Source", NULL),
        .address = field_line(record, "Address", NULL),
        .pipe = field_line(record, "Pipe", NULL),
        .line = UNKNOWN,
    };
    return add_spot(&profile->hot_spots.instructions, spot, record, error);
}

static bool read_file(struct profile *profile, json_object *file, struct error *error)
{
    char *const path = field_line(file, "Source", "?");
    bool fine = true;
    LIST_EACH (record, field_of(file, "Lines")) {
        if (!fine || !json_object_is_type(record, json_type_object))
            continue;
        struct hot_spot spot = {.line = field_count(record, "Line")};
        spot.location = figure_known(spot.line) ? memory_format("%.4096s:%" PRId64, path, spot.line)
                                                : memory_format("%.4096s", path);
        fine = add_spot(&profile->hot_spots.lines, spot, record, error);
    }
    free(path);
    return fine;
}

/* The writer declares a column that does not apply to this chip as type 0. */
static void drop_hidden_columns(struct spot_list *list, const json_object *types)
{
    ARRAY_EACH (spot, &list->spots) {
        size_t kept = 0;
        ARRAY_EACH (extra, &spot->extras) {
            if (field_count(types, catalog_text(&list->column_names, extra->column)) != 0)
                spot->extras.items[kept++] = *extra;
        }
        spot->extras.count = kept;
        for (size_t i = 0; i < COST_COUNT; i++) {
            if (field_count(types, COST_KEYS[i]) == 0)
                spot->costs[i] = MISSING;
        }
    }
}

static bool finish_instructions(struct profile *profile, json_object *rest, struct error *error)
{
    (void)error;
    drop_hidden_columns(&profile->hot_spots.instructions,
                        field_of(field_of(rest, "Instructions Dtype"), "Instructions"));
    return true;
}

static bool finish_lines(struct profile *profile, json_object *rest, struct error *error)
{
    (void)error;
    drop_hidden_columns(&profile->hot_spots.lines,
                        field_of(field_of(rest, "Files Dtype"), "Lines"));
    return true;
}

static void discard_instructions(struct profile *profile)
{
    spot_list_free(&profile->hot_spots.instructions);
}

static void discard_lines(struct profile *profile)
{
    spot_list_free(&profile->hot_spots.lines);
}

static bool read_stalls(struct profile *profile, json_object *json, struct error *error)
{
    json_object *const table = field_of(json, "top_stall_reason_table");
    if (!json_object_is_type(table, json_type_object))
        return true;
    if (json_object_object_length(table) > SHEET_LIMIT)
        return error_set(error, "over the limit of %d stall reasons", SHEET_LIMIT);
    json_object_iter member;
    json_object_object_foreachC (table, member) {
        ARRAY_PUSH(&profile->hot_spots.stalls,
                   (struct stall_reason){line_from_text(member.key), number_from_json(member.val)});
    }
    return true;
}

const struct section_reader INSTRUCTIONS_READER = {"instructions", "Instructions", read_instruction,
                                                   finish_instructions, discard_instructions};

const struct section_reader SOURCE_LINES_READER = {"source lines", "Files", read_file, finish_lines,
                                                   discard_lines};

const struct section_reader STALLS_READER = {.title = "stall reasons", .finish = read_stalls};
