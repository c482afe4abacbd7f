/*
 * Folds a log's timing lines into runs. The runtime prints a span only when it ends, so a run's
 * parts come first and its root last, and a run that hangs or is killed has parts and no root.
 */
#pragma once

#include "feed/log/scanner.h"
#include "model/event/event.h"

struct strace;

/* Events go out as the source `key`, which the caller announces. `rank` is from its path. */
struct strace *strace_new(struct sink sink, uint64_t key, bool growing, int64_t rank);
void strace_free(struct strace *strace);

/* Takes a row whose keyword is "[STRACE]", "[CLOCK_ANCHOR]" or "[chip_process pid=". */
bool strace_take_row(struct strace *strace, const struct row *row, int64_t line_number,
                     struct error *error);

/* Sends the runs that have begun and not ended. Call it at a pause in the input, and at its end. */
bool strace_flush(struct strace *strace, struct error *error);
