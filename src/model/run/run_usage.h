/* Measures what one run used, and adds it to its source's usage. */
#pragma once

#include "model/run/snapshot.h"
#include "model/run/usage.h"

/* Raises the maxima. It does no harm to add the same run again. */
void usage_add_maxima(struct usage *usage, const struct snapshot *snapshot);

/* The same for a run that has ended. One that finished whole also joins the count and the trend. */
void usage_add_ended_run(struct usage *usage, const struct run *run);
