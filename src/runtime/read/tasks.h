/* A simulator's cores and unfinished tasks, read while its run stands still. */
#pragma once

#include "runtime/read/device.h"

/*
 * A core that has the same task as in `earlier` keeps its `since`, and any other gets `since`.
 * False, with nothing to free, if the state changed while it was read, or made no sense.
 */
bool tasks_read(struct task_state *state, const struct remote *remote, struct device device,
                uint64_t header, const struct task_state *earlier, int64_t since);
