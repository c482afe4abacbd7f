/* Works out a headroom from what sources have used. */
#pragma once

#include "model/run/session.h"
#include "model/summary/headroom.h"

/* Each is good until the session takes its next event. A job's ranks share their ring sizes. */
void headroom_of_sources(struct headroom *headroom, const struct source *const *sources,
                         size_t count);
void headroom_of_session(struct headroom *headroom, const struct session *session);
