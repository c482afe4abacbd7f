/*
 * The runs that logs time. Each goes to the source of its process: the one that is being watched,
 * or else one that is known from logs alone. There it merges with the run of the same number.
 */
#pragma once

#include "model/run/session.h"

/* Takes EVENT_LOGGED_RUN, EVENT_LOGGED_PROCESS and EVENT_DISPATCH. */
bool logged_runs_take(struct session *session, struct source *log, const struct feed_event *event,
                      struct error *error);

/* Passes a log's tick, or its end, on to the processes and runs that are known from it alone. */
void logged_runs_follow_log(struct session *session, const struct source *log,
                            const struct feed_event *event);

/* For a watched process that has gone: ends a last run that only its log had. */
void logged_runs_follow_exit(const struct session *session, const struct source *process);

/* The source that logs have made for a process that is now found, or NULL. */
struct source *logged_runs_find_source(const struct session *session,
                                       const struct source_info *info);
