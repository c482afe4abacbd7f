/* Reads a simulator's tasks once its run has stood still for a while. A run that moves costs
 * nothing. */
#pragma once

#include "runtime/read/device.h"
#include "runtime/read/run_mark.h"

struct live_run;

/* A zeroed one is ready for a new run. */
struct task_watch {
    struct reading levels;  /* as they have been since `still_since` */
    int64_t still_since;    /* 0 before the first reading */
    int64_t due;            /* when to read the tasks, if nothing moves until then */
    struct task_state last; /* it is kept after the run moves on, for its cores' times */
    bool last_holds;
    bool has_named;
    bool has_failed;
};

/* Call it after each reading of the device. */
void task_watch_sample(struct live_run *run, const struct runner *runner, struct device device);
void task_watch_free(struct task_watch *watch);
