/* The sources side by side, each with its worst run; and all runs in the order of a report. */
#pragma once

#include "model/run/session.h"
#include "model/summary/run_summary.h"

struct source_summary {
    const struct source *source;
    struct run_summary worst;   /* the first by run_summary_compare() */
    struct run_summary current; /* the same; but of a live source in good health, the latest */
    enum severity severity;     /* of `current`; at least unclear if the source can't be read */
    int64_t bad_runs;
    size_t arrival; /* the source's place in the session */
    bool differs;   /* from most of the others; only source_ranking_mark_outliers() sets it */
};

struct source_ranking {
    ARRAY(struct source_summary) sources;
    size_t shared_folder; /* how many bytes of folder every label starts with */
};

/* In order of arrival: as they stood at `time`, or with all their runs if that is UNKNOWN. */
struct source_ranking source_ranking_of(const struct session *session, int64_t time);
void source_ranking_free(struct source_ranking *ranking);

void source_ranking_sort_worst_first(struct source_ranking *ranking);
void source_ranking_sort_by_name(struct source_ranking *ranking); /* rank2 comes before rank10 */
void source_ranking_mark_outliers(struct source_ranking *ranking);

/* The run that most needs a look, of all sources. NULL if there is no run. */
const struct run_summary *source_ranking_worst(const struct source_ranking *ranking);

int64_t source_count_bad_runs(const struct source *source);

struct report_order {
    /* By source; then those known from logs alone, earliest first. */
    ARRAY(const struct run *) runs;
    const struct run *first_error; /* where logs date the failures of several runs; else NULL */
};

struct report_order report_order_of(const struct session *session);
void report_order_free(struct report_order *order);

/* Says what was left out at SOURCE_LIMIT, or gives NULL. The caller frees it. */
char *session_describe_dropped(const struct session *session);
