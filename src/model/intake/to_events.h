/* Turns a session back into events, from which another session would be rebuilt. */
#pragma once

#include "model/run/session.h"

/* Needs RETAIN_HISTORY. Warns of the runs and the records that history no longer has. */
bool session_to_events(const struct session *session, struct sink sink, struct error *error);
