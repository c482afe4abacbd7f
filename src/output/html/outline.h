/* Every run of a session in brief, and which of them the page shows in full. */
#pragma once

#include "model/summary/source_ranking.h"

struct outline_run {
    struct run_summary summary;
    size_t rank; /* its place in `ranked` */
    bool over_limit;
    bool in_full;
};

/* The run in which one pool went highest. */
struct outline_peak {
    struct outline_run *run; /* NULL if no run has this pool */
    struct gauge gauge;
};

struct outline {
    const struct session *session;
    ARRAY(struct outline_run) runs; /* by source, then oldest first */
    ARRAY(struct outline_run *)
    ranked; /* the worst first, then those over the limit, then the fullest */
    struct outline_peak peaks[POOL_LIMIT];
    int64_t by_kind[VERDICT_KIND_COUNT]; /* these include the runs that were evicted */
    const struct run *first_error;       /* as in struct report_order */
    double fail_over;                    /* negative if there is no limit */
    int64_t over_limit;                  /* runs that passed it */
    bool passes;                         /* the exit status is 0 */
    char *folder;                        /* that the sources' paths share */
    size_t source_count;                 /* those that have runs */
};

void outline_of(struct outline *outline, const struct session *session, double fail_over);
void outline_free(struct outline *outline);

/* Sets `in_full` on at most `limit` runs, and returns on how many. */
size_t outline_choose(struct outline *outline, size_t limit);

/* The run's name, as a link if it is shown in full. */
void outline_add_link(struct buffer *page, const struct outline *outline,
                      const struct outline_run *entry);

/* Names the run's section, for links. */
static inline size_t outline_anchor(const struct outline *outline, const struct outline_run *run)
{
    return (size_t)(run - outline->runs.items) + 1;
}
