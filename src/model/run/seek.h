/* Takes a snapshot of a run at its latest moment, after a given record, or at a given time. */
#pragma once

#include "model/run/snapshot.h"

void snapshot_latest(struct snapshot *snapshot, const struct run *run);

/* Just after `count` records; past the last, the latest. A folded moment gives the first kept. */
void snapshot_at_record(struct snapshot *snapshot, const struct run *run, int64_t count);
void snapshot_at_time(struct snapshot *snapshot, const struct run *run, int64_t time);
