/* What a session gives up to stay within its memory. */
#pragma once

#include "model/run/session.h"

void retention_enforce(struct session *session);

/* For a report: the oldest good runs make room for a new one. Fails when there are none. */
bool retention_admit_run(struct session *session, struct error *error);

/* Frees a source's run, and keeps count of its verdict. */
void retention_let_go(struct session *session, struct source *source, size_t index);
