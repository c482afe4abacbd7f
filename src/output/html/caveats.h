/* What else bears on the exit status, and whatever kept scopetop from seeing everything. */
#pragma once

#include "output/html/outline.h"

/* Whether the report fails although every run that it shows is fine. These then come first. */
bool caveats_are_the_failure(const struct outline *outline);

void caveats_add(struct buffer *page, const struct outline *outline);
