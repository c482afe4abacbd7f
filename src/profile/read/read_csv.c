#include "profile/read/read_csv.h"

#include <inttypes.h>
#include <string.h>

#include "base/format.h"
#include "profile/read/fields.h"

/* NULL if the column is absent, or the field says that the value is missing. */
static const char *text_at(const struct csv_record *record, size_t column)
{
    if (column >= record->headings.count || column >= record->fields.count)
        return NULL;
    return field_means_missing(record->fields.items[column]) ? NULL : record->fields.items[column];
}

static const char *text_under(const struct csv_record *record, const char *heading)
{
    return text_at(record, csv_row_find(&record->headings, heading));
}

/* A field such as "1,5" gets a note: it would otherwise pass for one that the profiler left out. */
static double number_at(struct profile *profile, const struct csv_record *record, size_t column)
{
    const char *const text = text_at(record, column);
    const double number = text ? number_from_text(text) : MISSING;
    if (text && isnan(number))
        profile_note(profile, "line %zu of a CSV file: %.64s is \"%.32s\", which is not a number",
                     record->line, record->headings.items[column], text);
    return number;
}

static double number_under(struct profile *profile, const struct csv_record *record,
                           const char *heading)
{
    return number_at(profile, record, csv_row_find(&record->headings, heading));
}

static int64_t count_under(struct profile *profile, const struct csv_record *record,
                           const char *heading)
{
    return count_from_number(number_under(profile, record, heading));
}

/* OpBasicInfo.csv */
static bool read_kernel(struct profile *profile, const struct csv_record *record,
                        struct error *error)
{
    (void)error;
    struct kernel_details *const kernel = &profile->kernel;
    if (record->row == 2)
        profile_note(profile,
                     "the CSV file of kernel details has several rows; the first is shown");
    if (kernel->present)
        return true;
    kernel->present = true;
    kernel->name = memory_copy_text(text_under(record, "Op Name"));
    kernel->op_type = memory_copy_text(text_under(record, "Op Type"));
    kernel->duration = number_under(profile, record, "Task Duration(us)");
    kernel->block_dim = count_under(profile, record, "Block Dim");
    kernel->mix_block_dim = count_under(profile, record, "Mix Block Dim");
    kernel->device = count_under(profile, record, "Device Id");
    kernel->pid = count_under(profile, record, "Pid");
    kernel->frequency = number_under(profile, record, "Current Freq");
    kernel->rated_frequency = number_under(profile, record, "Rated Freq");
    return true;
}

/* PipeUtilization.csv, Memory.csv and the like. On a 310P the one row has no block and no core. */
static bool read_metrics(struct profile *profile, const struct csv_record *record,
                         struct error *error)
{
    const size_t block_column = csv_row_find(&record->headings, "block_id");
    const size_t core_column = csv_row_find(&record->headings, "sub_block_id");
    const int64_t block = count_from_number(number_at(profile, record, block_column));
    const char *const core = text_at(record, core_column);
    for (size_t i = 0; i < record->headings.count; i++) {
        const char *const heading = record->headings.items[i];
        if (i == block_column || i == core_column || !*heading)
            continue;
        /* Every row has the columns of both kinds of core, and NA under those of the other. */
        const double value = number_at(profile, record, i);
        if (!isnan(value) && !block_metrics_add(&profile->csv.metrics, block, core ? core : "core",
                                                heading, value, error))
            return false;
    }
    return true;
}

static bool add_spot(struct profile *profile, const struct csv_record *record,
                     struct spot_totals *totals, struct spot_entry entry, struct error *error)
{
    entry.cycles = number_under(profile, record, "cycles");
    entry.time = number_under(profile, record, "running_time(us)");
    entry.executed = number_under(profile, record, "call_count");
    return spot_totals_add(totals, &entry) || error_set(error, SPOT_LIMIT_TEXT);
}

/* CORE_instr_exe.csv. Addresses are decimal here, and hexadecimal in the profiler's other files. */
static bool read_instruction(struct profile *profile, const struct csv_record *record,
                             struct error *error)
{
    const int64_t address = count_under(profile, record, "addr");
    const struct label hexadecimal = label_of("0x%" PRIx64, (uint64_t)address);
    const struct spot_entry entry = {
        .address = figure_known(address) ? hexadecimal.text : NULL,
        .instruction = text_under(record, "instr"),
        .pipe = text_under(record, "pipe"),
    };
    return add_spot(profile, record, &profile->csv.instructions, entry, error);
}

/* CORE_code_exe.csv */
static bool read_source_line(struct profile *profile, const struct csv_record *record,
                             struct error *error)
{
    const struct spot_entry entry = {.location = text_under(record, "code")};
    return add_spot(profile, record, &profile->csv.lines, entry, error);
}

const struct csv_reader *csv_reader_for(const string_list *headings)
{
    static const struct csv_reader KERNEL = {"kernel details", read_kernel};
    static const struct csv_reader METRICS = {"block figures", read_metrics};
    static const struct csv_reader INSTRUCTIONS = {"instructions", read_instruction};
    static const struct csv_reader SOURCE_LINES = {"source lines", read_source_line};

    /* Plain msprof's op_summary.csv has these headings too, but lists a whole job's tasks. */
    if (csv_row_has(headings, "Task ID") || csv_row_has(headings, "Task Type"))
        return NULL;
    if (csv_row_has(headings, "Op Name"))
        return csv_row_has(headings, "Task Duration(us)") ? &KERNEL : NULL;
    if (csv_row_has(headings, "sub_block_id") || csv_row_has(headings, "aic_time(us)") ||
        csv_row_has(headings, "aiv_time(us)") || csv_row_has(headings, "aic_l2_cache_hit_rate(%)"))
        return &METRICS;
    if (!csv_row_has(headings, "call_count") && !csv_row_has(headings, "cycles"))
        return NULL;
    if (csv_row_has(headings, "instr"))
        return &INSTRUCTIONS;
    return csv_row_has(headings, "code") ? &SOURCE_LINES : NULL;
}
