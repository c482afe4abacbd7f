/* One line of a CSV file, split into fields. The profiler never puts a line break in a field. */
#pragma once

#include <stdbool.h>

#include "base/string_list.h"

/* The one that a line of headings uses. Spreadsheets also save with semicolons or tabs. */
char csv_row_separator(const char *line, size_t length);

/* Each field is safe text, without its quotes or the spaces around it. The caller frees them. */
string_list csv_row_split(const char *line, size_t length, char separator);

/* The number of fields, less the empty ones at the end. */
size_t csv_row_width(const string_list *fields);

/* The position of a heading, in any case; the number of headings if it is absent. */
size_t csv_row_find(const string_list *headings, const char *heading);
bool csv_row_has(const string_list *headings, const char *heading);
