#include "tui/state/frame_data.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "tui/state/runs.h"

bool frame_shows_outcome(const struct snapshot *now, enum verdict_kind kind)
{
    const struct run *const run = now->run;
    return !now->latest && run->ended &&
           (!run_is_timed(run) || (run->failed && !verdict_kind_is_bad(kind)));
}

struct frame_data *frame_new(const struct player *player)
{
    struct frame_data *const frame = memory_new(1, sizeof *frame);
    frame->source = player_source(player);
    frame->run = player_run(player);
    if (frame->run)
        player_snapshot(player, &frame->now);
    frame->jobs =
        job_list_at(player->session, frame->run && !frame->now.latest ? frame->now.time : UNKNOWN);
    if (!frame->run)
        return frame;

    snapshot_latest(&frame->latest, frame->run);
    verdict_of(&frame->verdict, &frame->now);
    frame->shows_outcome = frame_shows_outcome(&frame->now, frame->verdict.kind);
    if (frame->shows_outcome)
        verdict_of(&frame->outcome, &frame->latest);
    if (frame_judged(frame)->latest && !verdict_kind_is_bad(frame_verdict(frame)->kind))
        headroom_of_sources(&frame->headroom, &frame->source, 1);
    return frame;
}

void frame_free(struct frame_data *frame)
{
    if (frame->run)
        verdict_free(&frame->verdict);
    if (frame->shows_outcome)
        verdict_free(&frame->outcome);
    headroom_free(&frame->headroom);
    job_list_free(&frame->jobs);
    free(frame);
}
