/* Finds out what can be read here, and why not the rest. Like the live feed, it only reads. */
#pragma once

#include <sys/types.h>

#include "model/event/checkup.h"
#include "runtime/layout/extra_names.h"

/* `pid` and its descendants or, with 0, the host and all its processes. */
bool doctor_check_processes(struct checkup *checkup, pid_t pid, const extra_names *names,
                            struct error *error);

/* A libhost_runtime.so. It fails only if the file is not there. */
bool doctor_check_library(struct checkup *checkup, const char *path, const extra_names *names,
                          struct error *error);
