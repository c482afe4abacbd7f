/* The kinds of verdict, and how much each should worry the reader. */
#pragma once

#include <stdbool.h>

enum verdict_kind {
    VERDICT_FINISHED,
    VERDICT_RUNNING,
    VERDICT_NO_RECORDS,
    VERDICT_END_NOT_SEEN,
    VERDICT_RECORDS_LOST,
    VERDICT_NO_PROGRESS,
    VERDICT_DIED_IN_SCOPE,
    VERDICT_SCOPE_TOO_LARGE,
    VERDICT_PINNED_BY_OPEN_SCOPE,
    VERDICT_REQUEST_TOO_LARGE,
    VERDICT_RECLAIM_STALLED,
    VERDICT_FANIN_SPILL,
    VERDICT_TENSORMAP_FULL,
    VERDICT_TENSOR_WAIT,
    VERDICT_KERNEL_STALLED,
    VERDICT_SCHEDULER_STALLED,
    VERDICT_RUNTIME_ERROR,
    VERDICT_DRIVER_ERROR,
    VERDICT_GRAPH_TOO_LARGE,
    VERDICT_KILLED,
    VERDICT_KIND_COUNT
};

/* In order, so that the worst sorts first. */
enum severity {
    SEVERITY_FINE,
    SEVERITY_UNCLEAR,
    SEVERITY_LOSS,
    SEVERITY_STALL,
    SEVERITY_FAILURE
};

const char *verdict_kind_key(enum verdict_kind kind);    /* "reclaim-stalled" */
const char *verdict_kind_banner(enum verdict_kind kind); /* "FAILED" */
enum severity verdict_kind_severity(enum verdict_kind kind);

/* The run failed, stalled or lost records: exit status 1. */
static inline bool verdict_kind_is_bad(enum verdict_kind kind)
{
    return verdict_kind_severity(kind) >= SEVERITY_LOSS;
}
