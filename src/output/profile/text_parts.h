/* The parts of a profile's text. Each section's function is called only if the section is there. */
#pragma once

#include <stdio.h>

#include "profile/wording.h"

/* Cells that line up when printed. */
struct text_table {
    const char *alignments; /* an 'l' or an 'r' for each column */
    string_list cells;      /* row by row */
};

void text_table_add(struct text_table *table, const char *text);

/* Adds a cell for each of the titles, which are separated by '|'. */
void text_table_add_titles(struct text_table *table, const char *titles);
void text_table_add_measure(struct text_table *table, double value, enum measure measure);

/* Prints it and frees it. */
void text_table_print(struct text_table *table, FILE *out);

typedef void text_part(FILE *out, const struct profile *profile);

/* Measured on a board. */
text_part text_block_durations;
text_part text_occupancy;
text_part text_compute;
text_part text_memory;
text_part text_cache;
text_part text_roofline;
text_part text_by_block;

/* Of the kernel's code. */
text_part text_timeline;
text_part text_hot_spots;
text_part text_onchip;
