/*
 * A scope stats file has no times and no pid, and a log's timing lines have no records. Where the
 * two can only be about the same run, they become one, so that it isn't listed twice.
 */
#pragma once

#include "model/run/session.h"

/* Pairs the latest runs with the logs that lie beside them. Cheap enough for every file. */
void timed_files_pair_latest(struct session *session);

void timed_files_pair_all(struct session *session);
