/* Turns what a session has from one log back into the events that the log gave. */
#pragma once

#include "model/run/session.h"

bool log_to_events(const struct session *session, const struct source *log, struct sink sink,
                   struct error *error);
