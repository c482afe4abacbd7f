/* How a process was started: the evidence that it is one rank of a job. */
#pragma once

#include "runtime/process/process.h"

struct launch {
    int64_t launcher; /* the process that started all the ranks here; UNKNOWN if it stands alone */
    int64_t rank;     /* this and the next are from a launcher's variables, or UNKNOWN */
    int64_t world_size;
    char *job_id; /* the launcher's name for the job, the same on all its hosts; or NULL */
};

/* The caller frees `job_id`. */
struct launch launch_of(const struct process *process, const struct process_status *status);
