/* Bounds the groups that one log keeps. A rare kind of failure outlives repeats of a common one. */
#pragma once

#include "model/run/session.h"

/* Counts the failures that it drops in the session's `failures_dropped`. */
void log_limit_enforce(struct session *session, struct source *log);

/* Takes the group off its run, and frees it. The caller removes it from its log. */
void log_limit_free_group(struct session *session, struct log_group *group);
