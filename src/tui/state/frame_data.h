/* What the model says about the playhead's moment. Made for one frame or one key, then freed. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/summary/headroom_survey.h"
#include "tui/state/job_cache.h"
#include "tui/state/player.h"

struct frame_data {
    const struct source *source; /* NULL while there is none */
    const struct run *run;       /* likewise; the rest is then empty */
    struct snapshot now;
    struct verdict verdict; /* of `now` */
    struct snapshot latest;
    struct verdict outcome; /* of `latest`, if `shows_outcome` */

    /* Where the rings' levels come from: `now`, or `earlier` if no reading fell within this run. */
    const struct snapshot *levels;
    struct snapshot earlier;

    /* The screen leads with how the run ended, since this moment has nothing to report. */
    bool shows_outcome;

    job_list jobs;         /* of the whole session */
    const struct job *job; /* the one that the source is a rank of, or NULL */

    /* Of all runs of the job or source. It is known only at the end of a run that went well. */
    struct headroom headroom;
};

/* Whether the screen gives a run's outcome at a moment `now` whose verdict is `kind`. */
bool frame_shows_outcome(const struct snapshot *now, enum verdict_kind kind);

struct frame_data *frame_new(const struct player *player, struct job_cache *jobs);
void frame_free(struct frame_data *frame);

/* The row of `job` for the source and run, or NULL. */
const struct job_rank *frame_rank(const struct frame_data *frame);

/* The job, if its verdict leads the screen in place of the run's; else NULL. */
const struct job *frame_leading_job(const struct frame_data *frame);

/* The run's verdict that leads the screen, and the moment that it is about. */
static inline const struct verdict *frame_verdict(const struct frame_data *frame)
{
    return frame->shows_outcome ? &frame->outcome : &frame->verdict;
}

static inline const struct snapshot *frame_judged(const struct frame_data *frame)
{
    return frame->shows_outcome ? &frame->latest : &frame->now;
}

/* The record under the playhead; -1 before the first. */
static inline int64_t frame_record(const struct frame_data *frame)
{
    return frame->now.totals.records - 1;
}
