/*
 * Decides when the terminal's bell rings: once for each alert, stall or failure. An alert that
 * comes back in run after run is one alert, until a run ends without it.
 */
#pragma once

#include "model/run/session.h"
#include "model/run/snapshot.h"

struct bell_source {
    uint64_t source;
    int64_t run; /* the latest that was checked */
    enum severity severity;
    uint8_t levels[POOL_LIMIT]; /* enum alert_level */
};

struct bell {
    ARRAY(struct bell_source) sources;
};

/* True if one moment of a run has an alert, stall or failure that has not rung yet. */
bool bell_check(struct bell *bell, const struct snapshot *snapshot, enum verdict_kind kind);

/* The same for all that any source did since the last call, runs that came and went included. */
bool bell_check_session(struct bell *bell, const struct session *session);
void bell_free(struct bell *bell);
