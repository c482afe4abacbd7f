/* The errors that a run's logs show beside the runtime's own codes, and which of them came first.
 */
#pragma once

#include "model/run/snapshot.h"

struct log_errors {
    bool failed;      /* the logs show that the run failed */
    bool unconfirmed; /* they end after an error, and don't show how the run ended */

    /* Each may be NULL. */
    const struct log_entry *first;      /* of any kind */
    const struct log_entry *first_call; /* of the driver or the communicator */
    const struct log_entry *exception;
    const struct log_entry *death; /* of the process, with no error before it */

    int64_t host_code;   /* a magnitude, or 0 */
    int64_t driver_code; /* the first, or 0 */
    int64_t stage;       /* an enum job_stage, or UNKNOWN */
    bool has_device_log;
};

struct log_errors log_errors_of(const struct snapshot *snapshot);

/* An error that the job got over, or that only the driver's log has, says nothing of the run. */
bool log_errors_include(const struct snapshot *snapshot, const struct log_group *group);
