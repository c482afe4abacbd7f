/* The newest runtimes queue their log's lines in memory, where the last few thousand stay. */
#pragma once

#include "base/buffer.h"
#include "runtime/read/runner.h"

/* A zeroed one is at the oldest line that is left. */
struct host_log_cursor {
    uint64_t queue; /* its address: a process makes a new one after each fork */
    uint64_t position;
};

/*
 * Appends the whole lines that are new. `runner` may be a runtime's model, and `pid` is the process
 * as it knows itself. True if more are waiting.
 */
bool host_log_read(const struct runner *runner, int64_t pid, struct host_log_cursor *cursor,
                   struct buffer *lines);
