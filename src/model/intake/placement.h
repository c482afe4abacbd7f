/* Gives each incident in the logs to the run that it is about, or else to a run of its own. */
#pragma once

#include "model/run/session.h"

void placement_add_fact(struct session *session, struct source *log,
                        const struct feed_event *event);
void placement_settle(struct session *session);

/* A run is going: what the logs said about it goes too. */
void placement_forget(struct session *session, const struct run *run);
