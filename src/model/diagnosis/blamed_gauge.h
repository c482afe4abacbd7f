/* A pool's figures with what the verdict knows of it, so that no row contradicts the verdict. */
#pragma once

#include "model/diagnosis/verdict.h"

/* Whether the run failed or stalled because this pool had no room. */
bool verdict_blames_pool(const struct verdict *verdict, struct pool pool);

/*
 * As snapshot_gauge(). But a record measures only its own ring, so a pool can fill unseen: the
 * blamed one takes its level from the log, and always has a critical alert. A dep pool stands for
 * the fan-in spill pool, which has its size and is in no record.
 */
struct gauge verdict_gauge(const struct snapshot *snapshot, const struct verdict *verdict,
                           struct pool pool);

/* Those of all pools that have a peak, the fullest first. Returns how many. */
size_t verdict_gauges(const struct snapshot *snapshot, const struct verdict *verdict,
                      struct gauge gauges[POOL_LIMIT]);
