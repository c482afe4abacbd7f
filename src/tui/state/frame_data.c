#include "tui/state/frame_data.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "tui/state/runs.h"

enum {
    RUNS_SEARCHED = 256
};

bool frame_shows_outcome(const struct snapshot *now, enum verdict_kind kind)
{
    const struct run *const run = now->run;
    return !now->latest && run->ended &&
           (!run_is_timed(run) || (run->failed && !verdict_kind_is_bad(kind)));
}

/* Ranks that only a log shows share their source, and differ by their runs. */
static const struct job_rank *find_rank(const struct job *job, const struct frame_data *frame)
{
    ARRAY_EACH (rank, &job->ranks)
        if (rank->run && rank->run == frame->run)
            return rank;
    return job_find_rank(job, frame->source);
}

const struct job_rank *frame_rank(const struct frame_data *frame)
{
    return frame->job ? find_rank(frame->job, frame) : NULL;
}

const struct job *frame_leading_job(const struct frame_data *frame)
{
    const struct job *const job = frame->job;
    if (!job || !frame->run || job->is_bad)
        return job;
    return job->kind == JOB_FINE || verdict_kind_is_bad(frame_verdict(frame)->kind) ? NULL : job;
}

static void judge_run(struct frame_data *frame, const struct player *player)
{
    player_snapshot(player, &frame->now);
    snapshot_latest(&frame->latest, frame->run);
    verdict_of(&frame->verdict, &frame->now);
    frame->shows_outcome = frame_shows_outcome(&frame->now, frame->verdict.kind);
    if (frame->shows_outcome)
        verdict_of(&frame->outcome, &frame->latest);
}

/* With scope stats off, most brief runs pass between two readings of the rings. */
static void find_levels(struct frame_data *frame, const struct player *player)
{
    frame->levels = &frame->now;
    if (!run_lacks_stats(frame->run) || figure_known(frame->now.observed.reading_records) ||
        !player_is_going(player) || verdict_kind_is_bad(frame_verdict(frame)->kind))
        return;
    const struct run *run = frame->run;
    for (int back = 0; back < RUNS_SEARCHED && (run = runs_beside(run, -1)); back++) {
        if (figure_known(run->observed.reading_records) && !run->failed) {
            snapshot_latest(&frame->earlier, run);
            frame->levels = &frame->earlier;
            return;
        }
    }
}

/* A job's ranks share their ring sizes, so sizes have to suit them all. */
static void measure_headroom(struct frame_data *frame)
{
    ARRAY(const struct source *) sources = {0};
    ARRAY_PUSH(&sources, frame->source);
    for (size_t i = 0; frame->job && i < frame->job->ranks.count; i++) {
        if (frame->job->ranks.items[i].source != frame->source)
            ARRAY_PUSH(&sources, frame->job->ranks.items[i].source);
    }
    headroom_of_sources(&frame->headroom, sources.items, sources.count);
    ARRAY_FREE(&sources);
}

struct frame_data *frame_new(const struct player *player, struct job_cache *jobs)
{
    struct frame_data *const frame = memory_new(1, sizeof *frame);
    frame->source = player_source(player);
    frame->run = player_run(player);
    if (frame->run) {
        judge_run(frame, player);
        find_levels(frame, player);
    }

    const bool is_past = frame->run && !frame_judged(frame)->latest;
    frame->jobs = job_cache_get(jobs, player->session, is_past ? frame->now.time : UNKNOWN);
    ARRAY_EACH (job, &frame->jobs) {
        if (!frame->job && find_rank(job, frame))
            frame->job = job;
    }
    if (frame->run && !is_past && !verdict_kind_is_bad(frame_verdict(frame)->kind))
        measure_headroom(frame);
    return frame;
}

void frame_free(struct frame_data *frame)
{
    if (frame->run)
        verdict_free(&frame->verdict);
    if (frame->shows_outcome)
        verdict_free(&frame->outcome);
    headroom_free(&frame->headroom);
    free(frame);
}
