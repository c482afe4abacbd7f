/* One roofline chart on logarithmic axes. */
#pragma once

#include "tui/profile/page.h"

/* The selected point's roof and knee stand out. */
void roofline_plot_draw(struct canvas canvas, const struct roofline_chart *chart, size_t selected);

/* What marks a point, on the plot and beside its name. */
const char *roofline_plot_mark(size_t index);
