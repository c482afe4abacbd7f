/* Applies events to a session. */
#pragma once

#include "model/run/session.h"

bool session_take(struct session *session, const struct feed_event *event, struct error *error);
struct sink session_sink(struct session *session);

/*
 * Gives each failure in the logs to the run that it is about. One that fits no run, or several,
 * becomes a run of the log's own source. Call it before reading; it is free when nothing changed.
 */
void session_match_logs(struct session *session);
