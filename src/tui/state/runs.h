/* Look-ups among a source's runs: by number, by neighbour and by outcome. */
#pragma once

#include "base/clock.h"
#include "model/summary/source_ranking.h"

/* The first with that number or a later one, else the last. NULL if there are none. */
const struct run *runs_find(const struct source *source, int64_t number);
size_t runs_index(const struct run *run);

/* The next (1) or the previous (-1), or NULL. */
const struct run *runs_beside(const struct run *run, int direction);

/* The closest earlier run that failed, stalled or lost records, wrapping around. May be NULL. */
const struct run *runs_previous_bad(const struct run *run);

static inline bool run_is_timed(const struct run *run)
{
    return figure_known(run->first_seen);
}

/* It has no scope records, and none will come: stats are off, or only a log shows the run. */
static inline bool run_lacks_stats(const struct run *run)
{
    return run->records == 0 && (run->log_only || run->visibility == VISIBILITY_STATS_OFF);
}

int64_t run_time_of(const struct run *run, int64_t record); /* or UNKNOWN */

/* It has ended in a failure or a stall. Lost records alone don't count. */
bool run_has_failed(const struct run *run);

/* A shorter run has no shape on the clock, and few readings of its rings fall within it. */
#define RUN_WITH_SHAPE (2 * SECOND)

/* Whether the source's runs are usually shorter than that. */
bool runs_are_brief(const struct source *source);
