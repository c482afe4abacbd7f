/* Gives each log group in the logs to the run that it is about, or else to a run of its own. */
#pragma once

#include "model/run/session.h"

void log_match_add_entry(struct session *session, struct source *log,
                         const struct feed_event *event);
void log_match_all(struct session *session);

/* A run is going: what the logs said about it goes too. */
void log_match_forget(struct session *session, const struct run *run);
