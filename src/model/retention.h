/* What a session gives up to stay within its memory. */
#pragma once

#include "model/session.h"

void retention_enforce(struct session *session);

/* A report may let no run go, so there a run too many is refused. */
bool retention_admit_run(const struct session *session, struct error *error);

/* Frees a source's run, and keeps count of its verdict. */
void retention_let_go(struct session *session, struct source *source, size_t index);
