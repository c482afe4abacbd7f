/* Completes a run whose end we missed from its file, if that file is surely its own. */
#pragma once

#include "feed/live/live_run.h"

struct file_backfill;

/* NULL if there is no such file. `path` is under the directory `root`. */
struct file_backfill *file_backfill_open(int root, const char *path, const struct live_run *run);
void file_backfill_free(struct file_backfill *backfill);

/* When the file was last written, by CLOCK_REALTIME. It may be a tick of the kernel's early. */
int64_t file_backfill_written(const struct file_backfill *backfill);

/* Reads a slice of the file. True if there is more. */
bool file_backfill_step(struct file_backfill *backfill);

/* The file is whole and has as many records as were sent, but they are not the same. */
bool file_backfill_contradicts(const struct file_backfill *backfill, const struct live_run *run);

/*
 * Sends what the run lacks, if the file is whole, did not change while it was read, and starts
 * with the records that were sent already. Otherwise it sends nothing.
 */
bool file_backfill_apply(const struct file_backfill *backfill, struct live_run *run);
