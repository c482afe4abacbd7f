/* A dashboard in memory over a session that a test makes up, event by event. */
#pragma once

#include "base/clock.h"
#include "support/job_log.h"
#include "support/play.h"
#include "support/preview.h"
#include "support/testing.h"
#include "tui/dashboard.h"

#define NOON ((20000 * INT64_C(86400) + 43200) * SECOND)

struct stage {
    struct play *play; /* windows hold 128 tasks, and each task takes 1 KiB of heap */
    struct dashboard *dashboard;
    struct preview preview;
};

/* At 80 by 24. `setup` needs no session. Nothing is drawn until the test looks. */
struct stage *stage_new(struct dashboard_setup setup);

/* A replay of that log, which it frees. */
struct stage *stage_of_log(struct job_log *log);
void stage_free(struct stage *stage);

void stage_source(struct stage *stage, uint64_t key, struct source_info info);
void stage_process(struct stage *stage, int device);

/* For the job; stage_wait() passes the time of the screen. */
void stage_pass_time(struct stage *stage, int64_t nanoseconds);

/* Begins a run and opens three scopes: root, model.cpp:33 and model.cpp:36. */
void stage_begin(struct stage *stage);

/* Scopes at model.cpp:39, on ring 3, that each submit `tasks`; the tail keeps up or stands. */
void stage_work(struct stage *stage, int scopes, uint64_t tasks, bool reclaim);

/* Closes what is open and ends the run; or fills ring 3 and ends it there. */
void stage_finish(struct stage *stage);
void stage_deadlock(struct stage *stage);

/* Each draws first, and gives the screen. */
const char *stage_look(struct stage *stage);
const char *stage_type(struct stage *stage, const char *keys);
const char *stage_wait(struct stage *stage, int64_t nanoseconds);
const char *stage_resize(struct stage *stage, int width, int height);
