/* All that is said about one run. The reports and the screen only format it. */
#pragma once

#include "model/diagnosis/advice.h"
#include "model/diagnosis/alerts.h"
#include "model/diagnosis/unfinished.h"
#include "model/run/ledger.h"
#include "model/summary/run_summary.h"

struct run_report {
    const struct run *run;
    struct snapshot snapshot;
    struct verdict verdict;
    struct run_summary summary;
    struct advice advice; /* its warnings include --fail-over's, and what limits the view */
    bool over_limit;
    struct pool limited_pool; /* if so, the pool that passed the limit, */
    const char *breach;       /* and the warning that says so */
    struct unfinished unfinished;

    struct gauge gauges[POOL_LIMIT]; /* by resource, then ring */
    size_t gauge_count;
    struct gauge peaks[POOL_LIMIT]; /* the fullest first, and with the log's level */
    size_t peak_count;
    struct alert alerts[ALERT_LIMIT];
    size_t alert_count;
    struct ledger ledgers[COLLECTOR_COUNT];
};

/* Good until the session takes its next event. A negative `fail_over` is no limit. */
struct run_report *run_report_new(const struct run *run, double fail_over);
struct run_report *run_report_at(const struct snapshot *snapshot, double fail_over);
void run_report_free(struct run_report *report);
