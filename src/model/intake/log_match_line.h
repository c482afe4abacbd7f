/* Error lines carry no pid. But they stand among timing lines, which have a pid and a run. */
#pragma once

#include "model/run/session.h"

/* The run that a log group is about, going by where its lines stand; or NULL. */
struct run *logged_run_of_group(const struct session *session, const struct source *log,
                                const struct log_group *group);
