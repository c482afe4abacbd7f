/* The curves of one chart, as SVG paths. chart.js draws the same ones again when it zooms. */
#pragma once

#include "base/buffer.h"
#include "output/html/plot.h"

/* Adds an <svg> that stretches to its parent's box. `ceiling` is the level at its top. */
void chart_paths_add(struct buffer *page, const struct plot *plot, struct pool pool,
                     int64_t ceiling, size_t column_limit);
