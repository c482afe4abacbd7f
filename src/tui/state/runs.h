/* Finding one's way among a source's runs, and how each of them fared. */
#pragma once

#include "model/run/session.h"

/* The first with that number or a later one, else the last. NULL if there are none. */
const struct run *runs_find(const struct source *source, int64_t number);
size_t runs_index(const struct run *run);

/* The next (1) or the previous (-1), or NULL. */
const struct run *runs_beside(const struct run *run, int direction);

/* The last that had begun by then, else the first. NULL if there are none. */
const struct run *runs_at_time(const struct source *source, int64_t time);

/* The run that most needs a look: the latest, unless an earlier one went worse. May be NULL. */
const struct run *runs_worst(const struct source *source);

/* The closest earlier run that failed, stalled or lost records, going round. May be NULL. */
const struct run *runs_previous_bad(const struct run *run);
int64_t runs_count_bad(const struct source *source);

static inline bool run_is_timed(const struct run *run)
{
    return figure_known(run->first_seen);
}

int64_t run_time_of(const struct run *run, int64_t record); /* or UNKNOWN */

/* It is over, and not for a mere loss of records. */
bool run_has_failed(const struct run *run);

/* The pool that came closest to full. A dep pool fills by design, so it is left out. */
struct fullest {
    struct pool pool; /* NO_POOL if none has both a level and a capacity */
    double percent;
};

struct fullest run_fullest(const struct run *run, const struct run_totals *totals);
struct fullest run_fullest_ever(const struct run *run);
