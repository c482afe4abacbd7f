/* What the model says about the playhead's moment. Made for one frame or one key, then freed. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "tui/state/player.h"

struct scene {
    const struct source *source; /* NULL while there is none */
    const struct run *run;       /* likewise; the rest is then empty */
    struct snapshot now;
    struct verdict verdict; /* of `now` */
    struct snapshot latest;
    struct verdict outcome; /* of `latest`, if `foretold` */

    /* The screen leads with how the run ended, since this moment has nothing to report. */
    bool foretold;
};

struct scene *scene_new(const struct player *player);
void scene_free(struct scene *scene);

/* The verdict that leads the screen, and the moment that it is about. */
static inline const struct verdict *scene_verdict(const struct scene *scene)
{
    return scene->foretold ? &scene->outcome : &scene->verdict;
}

static inline const struct snapshot *scene_judged(const struct scene *scene)
{
    return scene->foretold ? &scene->latest : &scene->now;
}

/* The record under the playhead; -1 before the first. */
static inline int64_t scene_record(const struct scene *scene)
{
    return scene->now.tally.records - 1;
}
