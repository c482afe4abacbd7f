/* Every run of a session in brief, in the order of the page, and which of them it shows in full. */
#pragma once

#include "base/buffer.h"
#include "model/summary/job_list.h"
#include "model/summary/source_ranking.h"

/* Why a run is worth a look, the best reason first. */
enum concern {
    CONCERN_CULPRIT, /* a failed job's verdict blames its rank */
    CONCERN_BAD,
    CONCERN_VICTIM, /* it went wrong while it waited for another rank */
    CONCERN_OVER_LIMIT,
    CONCERN_STRAGGLER, /* its rank was late or slow */
    CONCERN_UNCLEAR,
    CONCERN_SLOW,
    CONCERN_NONE
};

struct outline_run {
    struct run_summary summary;
    enum concern concern;
    const struct job *job; /* that names it as a suspect's or a victim's, or NULL */
    const char *banner;    /* "FAILED". A run that is of concern never reads as merely fine */
    const char *tone;
    bool over_limit;
    size_t rank; /* its place in `ranked` */
    bool in_full;
};

/* The run in which one pool went highest. */
struct outline_peak {
    struct outline_run *run; /* NULL if no run has this pool */
    struct gauge gauge;
};

struct outline {
    const struct session *session;
    job_list jobs;
    ARRAY(struct outline_run) runs;           /* by source, then oldest first */
    ARRAY(struct outline_run *) ranked;       /* by concern, then the worst or the fullest first */
    ARRAY(const struct source *) sources;     /* those that have runs, by their first in `ranked` */
    ARRAY(const struct outline_run *) chosen; /* those shown in full, in the same order */
    struct outline_peak peaks[POOL_LIMIT];
    bool has_peaks;
    int64_t by_kind[VERDICT_KIND_COUNT]; /* these include the runs that are no longer kept */
    const struct run *first_error;       /* as in struct report_order */
    double fail_over;                    /* negative if there is no limit */
    int64_t over_limit;                  /* runs that passed it */
    int64_t slow;                        /* runs that took far longer than usual */
    bool passes;                         /* the exit status is 0 */
    char *folder;                        /* that the sources' paths share */
};

void outline_of(struct outline *outline, const struct session *session, double fail_over);
void outline_free(struct outline *outline);

/* Sets `in_full` on at most `limit` runs, and lists them in `chosen`. */
void outline_choose(struct outline *outline, size_t limit);

/* NULL if `run` is. */
struct outline_run *outline_find(const struct outline *outline, const struct run *run);

/* With one source, which the page's header names, a run's number is enough. */
void outline_add_name(struct buffer *page, const struct outline *outline,
                      const struct outline_run *entry);

/* The run's name, as a link if it is shown in full. */
void outline_add_link(struct buffer *page, const struct outline *outline,
                      const struct outline_run *entry);
void outline_add_badge(struct buffer *page, const struct outline_run *entry);

/* Whether it is a reason for exit status 1. */
static inline bool outline_run_fails(const struct outline_run *entry)
{
    return entry->concern <= CONCERN_OVER_LIMIT;
}

/* Names the run's section, for links. */
static inline size_t outline_anchor(const struct outline *outline, const struct outline_run *run)
{
    return (size_t)(run - outline->runs.items) + 1;
}
