/* Where every record of a collector is: total = collected + dropped + pending + lost. */
#pragma once

#include "model/run/snapshot.h"

struct ledger {
    enum collector collector;
    bool present; /* anything at all is known about this collector */
    int64_t total;
    int64_t collected; /* for scope_stats, the records that scopetop has */
    int64_t dropped;   /* on the device */
    int64_t pending;   /* still on their way; 0 once the run has ended */
    int64_t lost;      /* missing and not dropped; 0 until the run has ended */

    /* Where the runtime has or left records. scopetop may have read the buffered ones already. */
    int64_t stored;
    int64_t buffered;
    int64_t queued;

    int64_t damaged;    /* unreadable lines, and records in damaged frames */
    int64_t unrecorded; /* of those collected: in a known gap of the capture */
    bool partial;       /* records are missing, perhaps an unknown number */
    bool blocking;      /* the collector is holding the device back */
};

struct ledger ledger_of(const struct snapshot *snapshot, enum collector collector);
bool ledger_has_loss(const struct ledger *ledger);

/* "dep_gen lost 5 of 5 records: handed over and never collected". The caller frees it. */
char *ledger_describe_loss(const struct ledger *ledger);
