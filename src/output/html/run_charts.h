/* Which of a run's pools get a chart, which comes first, and what the charts share. */
#pragma once

#include "base/buffer.h"
#include "model/summary/run_report.h"
#include "output/html/plot.h"

struct run_charts {
    const struct run_report *report;
    size_t anchor; /* tells this run's ids from those of the page's other runs */
    size_t step_limit;
    struct plot plot;
    struct pool lead; /* the pool that the verdict is about, or NO_POOL */
};

void run_charts_of(struct run_charts *charts, const struct run_report *report, size_t anchor,
                   size_t step_limit);
void run_charts_free(struct run_charts *charts);

/* The pool's name, as a link if it has a chart. */
void run_charts_add_link(struct buffer *page, const struct run_charts *charts, struct pool pool);

/* Each adds nothing if there is no such chart. The script needs both inside one `.report`. */
void run_charts_add_lead(struct buffer *page, const struct run_charts *charts);
void run_charts_add_rest(struct buffer *page, const struct run_charts *charts);
