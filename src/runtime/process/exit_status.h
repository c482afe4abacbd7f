/* How a process that is not our child ended. */
#pragma once

#include "runtime/process/process.h"

/* A handle to open while it lives, and to close() later; or -1. */
int exit_status_watch(const struct process *process);

/*
 * As wait() gives it, for a process that has ended; or -1. Before Linux 6.15 it is known only
 * until the parent has waited for it.
 */
int exit_status_of(const struct process *process, int handle);
