/* A run's context: the object in which builds from August on keep all about one run. */
#pragma once

#include "runtime/read/run_mark.h"

enum context_state {
    CONTEXT_INVALID, /* not this runner's, or it changed while it was read */
    CONTEXT_LIVE,
    CONTEXT_DESTROYED, /* it keeps all but its magic number, until its slot is reused */
};

/* Fills in all of `mark` but `active`. For an invalid context, that is a mark of no run. */
enum context_state context_read(const struct runner *runner, uint64_t context,
                                struct run_mark *mark);

uint64_t context_epoch(const struct runner *runner, uint64_t context); /* or 0 */
