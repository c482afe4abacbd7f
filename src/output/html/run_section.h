/* What the page says about one run. */
#pragma once

#include "output/html/outline.h"
#include "output/html/run_charts.h"

/* The verdict, and the chart that it is about. */
void run_section_add_top(struct buffer *page, const struct outline_run *entry,
                         const struct run_charts *charts);

/* Alerts, counts, peaks and the other charts. */
void run_section_add_rest(struct buffer *page, const struct run_charts *charts);
