/*
 * Decides when the terminal's bell rings: once for each alert, stall or failure. An alert that
 * comes back in run after run is one alert, until a run ends without it.
 */
#pragma once

#include "model/run/session.h"
#include "model/run/snapshot.h"

struct heard {
    uint64_t source;
    int64_t run; /* the latest that was heard */
    enum severity severity;
    uint8_t levels[POOL_LIMIT]; /* enum alert_level */
};

struct bell {
    ARRAY(struct heard) sources;
};

/* True if one moment of a run has something that was not rung for yet. */
bool bell_hear(struct bell *bell, const struct snapshot *snapshot, enum verdict_kind kind);

/* The same for all that any source did since the last call, runs that came and went included. */
bool bell_hear_session(struct bell *bell, const struct session *session);
void bell_free(struct bell *bell);
