/* The sources side by side: how each is doing, and which is worst. */
#pragma once

#include "model/run/session.h"
#include "tui/state/runs.h"

struct condition {
    const struct source *source;
    const struct run *run; /* the one that speaks for it, or NULL */
    enum verdict_kind kind;
    enum severity severity;
    struct fullest fullest; /* or the pool that the verdict blames */
    int64_t records;
    size_t arrival; /* the source's place in the session */
};

struct ranking {
    ARRAY(struct condition) conditions;
};

/* Worst first: as they stood at `time`, or now if that is UNKNOWN. */
struct ranking ranking_of(const struct session *session, int64_t time);
void ranking_free(struct ranking *ranking);

struct condition condition_of_run(const struct run *run, int64_t time);

/* By label, with numbers in their order: for qsort(). */
int condition_compare_names(const void *left, const void *right);
