/* Block types 6 and 7: the use of the compute pipes, and their counters. */
#include "profile/read/section.h"

static enum measure measure_of(int64_t unit)
{
    static const enum measure MEASURES[] = {MEASURE_MICROSECONDS, MEASURE_INSTRUCTIONS,
                                            MEASURE_BYTES, MEASURE_PERCENT, MEASURE_OPERATIONS};
    return (uint64_t)unit < COUNT_OF(MEASURES) ? MEASURES[unit] : MEASURE_PLAIN;
}

static bool read_figure(struct sheet_set *set, const char *block_type, const json_object *figure,
                        struct error *error)
{
    char *const name = field_line(figure, "name", "?");
    const struct sheet_address address = {block_type, name, "",
                                          measure_of(field_count(figure, "unit"))};
    const bool fine = sheets_add(set, address, field_number(figure, "value"), error);
    free(name);
    return fine;
}

static bool read_record(struct sheet_set *set, json_object *record, struct error *error)
{
    json_object *const nested = field_of(record, "data_detail"); /* in the earliest files */
    char *const block_type = field_line(record, "block_type", "?");
    sheets_begin_block(set, field_count(record, "block_id"));
    const bool fine = read_figure(set, block_type, nested ? nested : record, error);
    free(block_type);
    return fine;
}

static bool read_use(struct profile *profile, json_object *record, struct error *error)
{
    return read_record(&profile->pipe_use, record, error);
}

static bool read_count(struct profile *profile, json_object *record, struct error *error)
{
    return read_record(&profile->pipe_counts, record, error);
}

/* The earliest files give a pipe's use as a fraction, under the unit of a count. */
static bool finish_use(struct profile *profile, json_object *rest, struct error *error)
{
    (void)rest, (void)error;
    sheets_summarise(&profile->pipe_use);
    ARRAY_EACH (sheet, &profile->pipe_use.sheets) {
        ARRAY_EACH (row, &sheet->rows) {
            if (row->measure == MEASURE_INSTRUCTIONS && row->cells.items[0].spread.max <= 1)
                row->measure = MEASURE_FRACTION;
        }
    }
    return true;
}

static bool finish_counts(struct profile *profile, json_object *rest, struct error *error)
{
    (void)rest, (void)error;
    sheets_summarise(&profile->pipe_counts);
    return true;
}

static void discard_use(struct profile *profile)
{
    sheets_free(&profile->pipe_use);
}

static void discard_counts(struct profile *profile)
{
    sheets_free(&profile->pipe_counts);
}

const struct section_reader PIPE_USE_READER = {"compute chart", "subblock_detail", read_use,
                                               finish_use, discard_use};

const struct section_reader PIPE_COUNTS_READER = {"compute table", "subblock_detail", read_count,
                                                  finish_counts, discard_counts};
