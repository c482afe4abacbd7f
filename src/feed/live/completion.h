/* Completes a run whose end we missed from its file, if that file is surely its own. */
#pragma once

#include "feed/live/live_run.h"

struct completion;

/* NULL if there is no such file. `path` is under the directory `root`. */
struct completion *completion_open(int root, const char *path, const struct live_run *run);
void completion_free(struct completion *completion);

/* When the file was last written, by CLOCK_REALTIME. It may be a tick of the kernel's early. */
int64_t completion_written(const struct completion *completion);

/* Reads a slice of the file. True if there is more. */
bool completion_step(struct completion *completion);

/*
 * Sends what the run lacks, if the file is whole, did not change while it was read, and starts
 * with the records that were sent already. Otherwise it sends nothing.
 */
bool completion_apply(const struct completion *completion, struct live_run *run);
