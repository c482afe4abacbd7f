/* One device of one process, or one file: what it is, and the runs that it holds. */
#pragma once

#include "model/event/event.h"
#include "model/run/log_group.h"
#include "model/run/run_series.h"
#include "model/run/verdict_kind.h"

/* What is still known of the runs that were evicted to save memory. */
struct evicted_runs {
    int64_t count;
    int64_t by_kind[VERDICT_KIND_COUNT];
    double fullest; /* their highest percent, as --fail-over measures it */
};

/* What logs say of a process. It fills in what its feed leaves unknown. */
struct logged_identity {
    uint64_t log; /* the key of the log that named it, or 0 */
    int64_t device;
    int64_t rank;
    int64_t parent;
};

struct source {
    uint64_t key;
    uint64_t first_key;      /* stays when a feed finds a process that was known from its log */
    struct source_info info; /* safe text */
    char *label;             /* "host pid 15290 dev 0 a2a3", or the path */
    bool gone;
    bool was_seen_to_go; /* false if a link or a recording only broke off */
    int64_t last_seen;
    ARRAY(struct run *) runs; /* by number; of those with no records, only the notable and latest */
    void *runs_by_key;        /* the same, as a tsearch(3) tree */
    int64_t runs_begun;       /* the highest number so far */
    int64_t runs_folded;      /* no longer in `runs`, as the series has all that they had */
    int64_t runs_missed;      /* the first of the next two, less the second */
    int64_t runs_not_polled;
    int64_t runs_only_logged;
    int64_t unwatched;      /* for how long, in all, nobody was looking */
    int64_t usual_pause;    /* the longest standstill in the latest run that ended well */
    bool command_has_ended; /* the wrapped command that it is part of */
    bool command_succeeded;
    struct run_series series;
    struct logged_identity logged;
    bool only_logged;      /* no feed has announced it: it is known from timing lines */
    int64_t runs_in_files; /* of such a source: merged into the run of a scope stats file */
    struct evicted_runs evicted;
    struct usage *usage; /* NULL until a run with records has ended */
    struct kernel_names names;
    log_group_list log_groups;         /* this and the next two are of a SOURCE_LOG */
    ARRAY(struct dispatch) dispatches; /* the latest few thousand, as they were sent */
    int64_t logged_processes;          /* how many it was the first to name */
    bool times_runs;                   /* it has timing lines */
};

struct source *source_new(uint64_t key);
void source_free(struct source *source); /* its runs must have been freed */

/* Copies `info`, and makes its text safe. */
void source_set_info(struct source *source, const struct source_info *info);

/* Call it when `logged` has changed. */
void source_apply_logged(struct source *source);

/* All that were seen, but for those evicted to stay within --history. */
int64_t source_run_count(const struct source *source);
struct run *source_latest_run(const struct source *source); /* or NULL */

bool source_is_on_host(const struct source *source, const char *host); /* NULL is this one */

/* False for a log that has no runs of its own and a host whose link is up: nothing to show. */
bool source_is_shown(const struct source *source);
