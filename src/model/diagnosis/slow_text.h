/* How much longer than usual a run took, in words. */
#pragma once

#include "model/run/run_series.h"

/* "7.1 s, 48 times the usual 147 ms; device grew from ...". The caller frees it. */
char *timed_run_describe_slow(const struct timed_run *run);

/* "48", "2.5": how many times as long. */
struct label format_ratio(int64_t duration, int64_t usual);
