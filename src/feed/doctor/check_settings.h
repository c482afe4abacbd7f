/* Settings of a host or a process that keep scopetop from reading, or that hide evidence. */
#pragma once

#include "model/event/checkup.h"
#include "runtime/process/process.h"

/* Whose processes we may read. */
void check_right_to_read(findings *list);

/* The variables that the process was started with. */
void check_environment(findings *list, const struct process *process);

/* Whether what the process prints can be read. */
void check_output(findings *list, const struct process *process);
