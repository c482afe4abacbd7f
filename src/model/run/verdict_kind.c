#include "model/run/verdict_kind.h"

static const struct {
    const char *key;
    const char *banner;
    enum severity severity;
} KINDS[VERDICT_KIND_COUNT] = {
    [VERDICT_FINISHED] = {"finished", "FINISHED", SEVERITY_FINE},
    [VERDICT_RUNNING] = {"running", "RUNNING", SEVERITY_FINE},
    [VERDICT_NO_RECORDS] = {"no-records", "NO DATA", SEVERITY_UNCLEAR},
    [VERDICT_END_NOT_SEEN] = {"end-not-seen", "UNSEEN", SEVERITY_UNCLEAR},
    [VERDICT_RECORDS_LOST] = {"records-lost", "LOSS", SEVERITY_LOSS},
    [VERDICT_NO_PROGRESS] = {"no-progress", "STALLED", SEVERITY_STALL},
    [VERDICT_DIED_IN_SCOPE] = {"died-in-scope", "FAILED", SEVERITY_FAILURE},
    [VERDICT_SCOPE_TOO_LARGE] = {"scope-too-large", "FAILED", SEVERITY_FAILURE},
    [VERDICT_PINNED_BY_OPEN_SCOPE] = {"pinned-by-open-scope", "FAILED", SEVERITY_FAILURE},
    [VERDICT_REQUEST_TOO_LARGE] = {"request-too-large", "FAILED", SEVERITY_FAILURE},
    [VERDICT_RECLAIM_STALLED] = {"reclaim-stalled", "FAILED", SEVERITY_FAILURE},
    [VERDICT_FANIN_SPILL] = {"fanin-spill", "FAILED", SEVERITY_FAILURE},
    [VERDICT_TENSORMAP_FULL] = {"tensormap-full", "FAILED", SEVERITY_FAILURE},
    [VERDICT_TENSOR_WAIT] = {"tensor-wait", "FAILED", SEVERITY_FAILURE},
    [VERDICT_KERNEL_STALLED] = {"kernel-stalled", "FAILED", SEVERITY_FAILURE},
    [VERDICT_SCHEDULER_STALLED] = {"scheduler-stalled", "FAILED", SEVERITY_FAILURE},
    [VERDICT_RUNTIME_ERROR] = {"runtime-error", "FAILED", SEVERITY_FAILURE},
    [VERDICT_DRIVER_ERROR] = {"driver-error", "FAILED", SEVERITY_FAILURE},
    [VERDICT_GRAPH_TOO_LARGE] = {"graph-too-large", "FAILED", SEVERITY_FAILURE},
    [VERDICT_KILLED] = {"killed", "FAILED", SEVERITY_FAILURE},
};

const char *verdict_kind_key(enum verdict_kind kind)
{
    return KINDS[kind].key;
}

const char *verdict_kind_banner(enum verdict_kind kind)
{
    return KINDS[kind].banner;
}

enum severity verdict_kind_severity(enum verdict_kind kind)
{
    return KINDS[kind].severity;
}
