/* The check behind exit status 1: the verdicts, and --fail-over. A negative limit is none. */
#pragma once

#include "model/run/session.h"
#include "model/summary/run_summary.h"

/* The fullest pool as --fail-over measures it: of a dep pool, only what scopes pinned counts. */
struct pool_peak pass_fail_fullest(const struct snapshot *snapshot);

bool pass_fail_is_over(const struct snapshot *snapshot, double limit);
bool pass_fail_passes(const struct session *session, double limit);
