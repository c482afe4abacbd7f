/* The verdict on each job of several ranks in which something is wrong, and its table of ranks. */
#pragma once

#include "output/html/outline.h"

void job_section_add(struct buffer *page, const struct outline *outline);
