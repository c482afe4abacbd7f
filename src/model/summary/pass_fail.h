/* What a CI job gates on: the verdicts, and --fail-over. A negative limit is none. */
#pragma once

#include "model/run/session.h"
#include "model/run/snapshot.h"

/* How full a pool got, in percent. Of a dep pool, only what scopes pinned counts. */
double pass_fail_percent(const struct snapshot *snapshot, const struct gauge *gauge);

/* The pool that got the fullest by that measure. False if no pool has a capacity. */
bool pass_fail_fullest(const struct snapshot *snapshot, struct pool *pool, double *percent);

bool pass_fail_is_over(const struct snapshot *snapshot, double limit);
bool pass_fail_passes(const struct session *session, double limit);
