/* Block type 5: the kernel, and how long each of its blocks took. */
#include <string.h>
#include <strings.h>

#include "profile/read/section.h"

static bool add_duration(struct sheet_set *durations, const char *name, json_object *value,
                         struct error *error)
{
    const struct sheet_address address = {"", name, "", MEASURE_MICROSECONDS};
    return sheets_add(durations, address, number_from_json(value), error);
}

/* An early file lists {block_id, duration[]}, and names no column. */
static bool read_early_block(struct sheet_set *durations, const json_object *block,
                             struct error *error)
{
    json_object *const values = field_of(block, "duration");
    sheets_begin_block(durations, field_count(block, "block_id"));
    if (list_length(values) <= 1)
        return add_duration(durations, "duration",
                            list_length(values) ? list_item(values, 0) : values, error);
    bool fine = true;
    for (size_t i = 0; fine && i < list_length(values); i++) {
        char *const name = memory_format("duration %zu", i);
        fine = add_duration(durations, name, list_item(values, i), error);
        free(name);
    }
    return fine;
}

static bool heading_has(json_object *heading, const char *word)
{
    return heading && strcasestr(json_object_get_string(heading), word);
}

static bool read_block_row(struct sheet_set *durations, const json_object *headings,
                           const json_object *cells, struct error *error)
{
    const bool has_id = heading_has(list_item(headings, 0), "block");
    sheets_begin_block(durations, has_id ? count_from_json(list_item(cells, 0)) : UNKNOWN);
    bool fine = true;
    for (size_t i = 0; fine && i < list_length(cells); i++) {
        if (!heading_has(list_item(headings, i), "duration"))
            continue;
        char *const name = line_from_json(list_item(headings, i), "duration");
        fine = add_duration(durations, name, list_item(cells, i), error);
        free(name);
    }
    return fine;
}

static bool read_durations(struct sheet_set *durations, json_object *detail, struct error *error)
{
    LIST_EACH (block, detail) {
        if (!read_early_block(durations, block, error))
            return false;
    }
    LIST_EACH (row, field_of(detail, "row")) {
        if (!read_block_row(durations, field_of(detail, "head_name"), field_of(row, "value"),
                            error))
            return false;
    }
    return true;
}

static bool read_kernel(struct profile *profile, json_object *json, struct error *error)
{
    struct kernel_details *const kernel = &profile->kernel;
    kernel->name = field_line(json, "name", NULL);
    kernel->soc = field_line(json, "soc", NULL);
    kernel->op_type = field_line(json, "op_type", NULL);
    kernel->duration = field_number(json, "duration");
    kernel->block_dim = field_count(json, "block_dim");
    kernel->mix_block_dim = field_count(json, "mix_block_dim");
    kernel->device = field_count(json, "device_id");
    kernel->pid = field_count(json, "pid");
    kernel->frequency = field_number(json, "cur_freq");
    kernel->rated_frequency = field_number(json, "rated_freq");
    kernel->present = true;

    struct sheet_set *const durations = &kernel->durations;
    if (!read_durations(durations, field_of(json, "mix_block_detail"), error))
        return false;
    if (durations->blocks.count == 0 &&
        !read_durations(durations, field_of(json, "block_detail"), error))
        return false;
    sheets_summarise(durations);
    return true;
}

const struct section_reader KERNEL_READER = {.title = "basic information", .finish = read_kernel};
