/* Takes a snapshot of a run at its latest moment, after a given record, or at a given time. */
#pragma once

#include "model/run/snapshot.h"

void snapshot_latest(struct snapshot *snapshot, const struct run *run);

/*
 * Just after `count` records; past the last, the latest. If that record was folded, the first one
 * kept.
 */
void snapshot_at_record(struct snapshot *snapshot, const struct run *run, int64_t count);
void snapshot_at_time(struct snapshot *snapshot, const struct run *run, int64_t time);
