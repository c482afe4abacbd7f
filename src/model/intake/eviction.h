/* What a session gives up to stay within its memory. */
#pragma once

#include "model/run/session.h"

void eviction_enforce(struct session *session);

/* For a report: the oldest good runs make room for a new one. Fails when there are none. */
bool eviction_admit_run(struct session *session, struct error *error);

/* Before a good run is given up: keeps its fullest pool, which --fail-over still checks. */
void eviction_keep_fullest(struct session *session, struct source *source, const struct run *run);

/* Frees a source's run, and keeps count of its verdict. */
void eviction_evict_run(struct session *session, struct source *source, size_t index);
