/* Adds sources to a session. At its limit, processes that have exited make room. */
#pragma once

#include "model/run/session.h"

/* NULL, with the cause, past the limit on sources. */
struct source *session_add_source(struct session *session, uint64_t key,
                                  const struct source_info *info, struct error *error);
