/* What the page says about one run. */
#pragma once

#include "base/buffer.h"
#include "model/summary/run_report.h"

/* The verdict, the counts, the dominant site and the peaks. */
void run_section_add_findings(struct buffer *page, const struct run_report *report);

/* The first cells of a row of peaks, and their headings. */
void run_section_add_peak_cells(struct buffer *page, const struct run *run,
                                const struct gauge *gauge);
extern const char PEAK_HEADINGS[];
