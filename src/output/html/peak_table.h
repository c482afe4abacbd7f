/* The tables of each pool's peak: of one run, and over all runs. */
#pragma once

#include "output/html/outline.h"
#include "output/html/run_charts.h"

void peak_table_add_run(struct buffer *page, const struct run_charts *charts);
void peak_table_add_all_runs(struct buffer *page, const struct outline *outline);
