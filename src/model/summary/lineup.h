/* A session's runs in the order of a report, and its sources side by side. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/run/session.h"

/* One source, by its worst run. */
struct standing {
    const struct source *source;
    const struct run
        *worst; /* the first of the gravest, or else the fullest; NULL if it has none */
    enum verdict_kind kind;
    size_t bad_runs;
    int64_t runs_evicted;
    struct pool fullest;
    double fullest_percent;
    uint64_t signature; /* of the verdict and the capacities */
    bool differs;       /* from most of the others */
};

struct lineup {
    /* By source; then those known from logs alone, earliest first. */
    ARRAY(const struct run *) runs;
    ARRAY(struct standing) standings;
    const struct run *first_error; /* where logs date the failures of several runs; else NULL */
};

void lineup_of(struct lineup *lineup, const struct session *session);
void lineup_free(struct lineup *lineup);

/* Equal for two verdicts that tell the same story. */
uint64_t lineup_verdict_signature(const struct run *run, const struct verdict *verdict);

/* The file, or the process, and who spoke if it is known from a log alone. The caller frees it. */
char *lineup_run_name(const struct run *run);
int64_t lineup_run_rank(const struct run *run);
