/* One device of one process, or one file: what it is, and the runs that it holds. */
#pragma once

#include "model/event/event.h"
#include "model/run/log_group.h"
#include "model/run/verdict_kind.h"

/* What is still known of the runs that were evicted to save memory. */
struct evicted_runs {
    int64_t count;
    int64_t by_kind[VERDICT_KIND_COUNT];
    double fullest; /* their highest percent, as --fail-over measures it */
};

struct source {
    uint64_t key;
    struct source_info info; /* safe text */
    char *label;             /* "host pid 15290 dev 0 a2a3", or the path */
    bool gone;
    int64_t last_seen;
    ARRAY(struct run *) runs; /* oldest first */
    void *runs_by_key;        /* the same, as a tsearch(3) tree */
    int64_t runs_begun;
    int64_t runs_missed;
    struct evicted_runs evicted;
    struct usage *usage; /* NULL until a run with records has ended */
    struct kernel_names names;
    log_group_list log_groups; /* of a SOURCE_LOG */
};

struct source *source_new(uint64_t key);
void source_free(struct source *source); /* its runs must have been freed */

/* Copies `info`, and makes its text safe. */
void source_set_info(struct source *source, const struct source_info *info);

struct run *source_latest_run(const struct source *source); /* or NULL */

/* False for a log that has no runs of its own and a host whose link is up: nothing to show. */
bool source_is_shown(const struct source *source);
