/*
 * Which scope instance a task or a failure belongs to. A scope that may span a gap in the records
 * is never named.
 */
#pragma once

#include "model/run/snapshot.h"

/* The scope that submitted a task, or NO_HOLDER if the records can't tell for sure. */
struct holder blame_task(const struct snapshot *snapshot, int ring, uint64_t task);
struct holder blame_innermost(const struct snapshot *snapshot, int ring);

/* A ring's oldest live task: by a direct reading if one is current, else by the last record. */
int64_t blame_oldest_task(const struct snapshot *snapshot, int ring);
