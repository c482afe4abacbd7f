/* The card that opens a run: what happened, where to look, and what to do. */
#pragma once

#include "output/html/outline.h"
#include "output/html/run_charts.h"

void run_verdict_add(struct buffer *page, const struct outline_run *entry,
                     const struct run_charts *charts);
