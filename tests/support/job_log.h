/* Writes the joined log of a made-up job, in the runtime's format. Times are in milliseconds. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

struct job_log {
    struct buffer text;
    int parent; /* its pid; rank r is process parent + 1 + r */
    int ranks;
    int64_t now;
    int dispatches;
    int runs[1024]; /* that each rank has begun */
};

/* Rank r drives device `first_device + ranks - 1 - r`, so that the two are never mixed up. */
struct job_log *job_log_new(int parent, int ranks, int first_device);

/*
 * One dispatch. `odd` does what the letter `fate` says, and the others what `rest` says:
 *   . finishes in 30 ms      t times out after 10 s       f fails at once with code 9
 *   - is sent no run         l begins 3 s late            w finishes after waiting 3 s
 *   s finishes in 120 ms
 */
void job_log_dispatch(struct job_log *log, char rest, int odd, char fate);
void job_log_healthy(struct job_log *log, int dispatches);

/* Appends to the file, and frees the log. */
void job_log_save(struct job_log *log, const char *path);
