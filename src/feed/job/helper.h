/* The small processes that run beside a wrapped job, and that may outlive the recorder. */
#pragma once

#include <stddef.h>

/*
 * Call it after fork(). It closes every descriptor but the `count` in `kept`, so that the helper
 * holds neither the capture's lock nor anyone's pipe. It also renames the process, so that
 * whoever ends scopetop by name leaves the job's output alone.
 */
void helper_detach(const char *name, const int *kept, size_t count);

/* Closes it unless it is -1, and sets it to -1. */
void close_once(int *fd);
