/* What made each high peak. */
#pragma once

#include "base/string_list.h"
#include "model/run/snapshot.h"

void pressure_explain(string_list *pressure, const struct snapshot *snapshot);

/* The largest request that a heap with these counters can serve: free bytes may be split. */
int64_t pressure_largest_request(struct span heap, int64_t capacity);
