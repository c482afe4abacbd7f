/* One pool's chart, as SVG that needs no script, with the data that the script reads. */
#pragma once

#include "base/buffer.h"
#include "model/summary/run_report.h"
#include "output/html/plot.h"

struct chart {
    const struct run_report *report;
    const struct plot *plot;
    struct gauge gauge;
    const char *id;
    const char *tone; /* the style sheet's class for how worrying the pool is */
    bool lead;        /* it stands alone, under the verdict */
    size_t column_limit;
};

void chart_add(struct buffer *page, const struct chart *chart);

/* Whether the chart marks where the verdict's holder begins. */
bool chart_marks_holder(const struct verdict *verdict, struct pool pool);
