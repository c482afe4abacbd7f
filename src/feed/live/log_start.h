/* Where a job's own lines begin in a log that earlier jobs may have written to as well. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `is_older`: the file was there before the job. `since` and `now` are on CLOCK_MONOTONIC. Timing
 * lines from outside that span are another job's.
 */
size_t log_start_find(const char *text, size_t length, int64_t since, int64_t now, bool is_older);
