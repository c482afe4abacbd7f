/* The top of a page of several runs: how they went, at a glance. */
#pragma once

#include "base/buffer.h"
#include "output/html/outline.h"

/* "2 of 16 runs failed, stalled or lost records". It needs no escaping. */
void overview_add_headline(struct buffer *page, const struct outline *outline);

/* How many runs went wrong, and which to start with. */
void overview_add_verdict(struct buffer *page, const struct outline *outline);

/* Past `bar_limit` runs, a bar stands for the worst of several. */
void overview_add_sources(struct buffer *page, const struct outline *outline, size_t bar_limit);

/* Lists up to `limit` of the bad runs that are not shown in full. */
void overview_add_other_failures(struct buffer *page, const struct outline *outline, size_t limit);
