/* Saves a session that is being watched, as a capture. */
#pragma once

#include "model/run/session.h"

/* Never replaces a file. */
bool capture_save_session(const struct session *session, const char *path, struct error *error);
