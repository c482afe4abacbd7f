/*
 * Everything that a verdict depends on, collected from log entries, result codes, direct readings
 * and records. The rules in verdict_rules.c read this and nothing else.
 */
#pragma once

#include "model/diagnosis/log_errors.h"
#include "model/diagnosis/pace.h"
#include "model/diagnosis/stuck_task.h"
#include "model/run/ledger.h"

enum scope_state {
    SCOPE_STATE_UNKNOWN,
    SCOPE_STATE_OPEN,
    SCOPE_STATE_CLOSED
};

/* A task, and the scope that submitted it. */
struct suspect {
    int ring;
    int64_t task;
    struct holder holder;
    enum scope_state scope;
};

struct verdict_inputs {
    const struct snapshot *snapshot;
    const struct log_entry *entries[LOG_KIND_COUNT]; /* the first of each kind, or NULL */
    struct log_errors errors;
    bool graph_full; /* host_build_graph ran out of something */

    /* What the runtime said: 0 where it named no error. */
    int64_t code;
    int64_t scheduler_code;
    int64_t host_code;
    int64_t driver_code;
    int64_t stall_class; /* or UNKNOWN */
    bool succeeded;      /* it gave the result 0 */

    /*
     * The pool that stopped the run: the one that the runtime named, or else the one that is full.
     */
    struct pool pool;
    bool pool_named;
    bool pool_full;  /* at its last sample */
    bool tail_still; /* it filled while its ring reclaimed nothing */
    bool outgrown;   /* one scope of the innermost site takes much of it */
    int64_t used;
    int64_t size;
    int64_t request;

    struct suspect oldest; /* that ring's oldest live task */
    bool oldest_exact;     /* as of the failure, not as of an earlier record */
    bool oldest_running;   /* with no pool full, it is instead the task that a core is running */
    struct suspect stuck;  /* the task that the runtime named */
    struct stuck_task root_cause; /* the task that those two really wait for */

    struct pace pace;
    bool stalled;      /* `pace` shows a standstill */
    bool end_seen;     /* the last record that we have is where the run ended, or nearly */
    bool orchestrated; /* orchestration has finished */
    struct ledger ledgers[COLLECTOR_COUNT];
    const struct ledger *loss; /* the first with a loss, or NULL */
};

void verdict_inputs_gather(struct verdict_inputs *inputs, const struct snapshot *snapshot);
