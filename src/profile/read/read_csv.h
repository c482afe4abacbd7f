/* How a row of each of the profiler's CSV files becomes a part of a profile. */
#pragma once

#include "profile/profile.h"
#include "profile/read/csv_row.h"

struct csv_record {
    string_list headings;
    string_list fields;
    size_t line; /* in the file, from 1 */
    size_t row;  /* among the rows of figures, from 1 */
};

struct csv_reader {
    const char *title;
    /* Fails only past a limit. */
    bool (*read)(struct profile *profile, const struct csv_record *record, struct error *error);
};

/* NULL if no file of the profiler's has such headings. */
const struct csv_reader *csv_reader_for(const string_list *headings);
