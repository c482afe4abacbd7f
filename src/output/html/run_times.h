/* How long each source's runs took: a table, with a bar for each run. */
#pragma once

#include "output/html/outline.h"

/* Past `bar_limit` runs, a bar stands for the longest of several. */
void run_times_add(struct buffer *page, const struct outline *outline, size_t bar_limit);
