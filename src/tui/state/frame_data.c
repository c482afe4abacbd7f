#include "tui/state/frame_data.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "tui/state/runs.h"

struct frame_data *frame_new(const struct player *player)
{
    struct frame_data *const frame = memory_new(1, sizeof *frame);
    frame->source = player_source(player);
    frame->run = player_run(player);
    if (!frame->run)
        return frame;

    player_snapshot(player, &frame->now);
    snapshot_latest(&frame->latest, frame->run);
    verdict_of(&frame->verdict, &frame->now);
    frame->shows_outcome = !frame->now.latest && frame->run->ended &&
                           (!run_is_timed(frame->run) ||
                            (frame->run->failed && !verdict_kind_is_bad(frame->verdict.kind)));
    if (frame->shows_outcome)
        verdict_of(&frame->outcome, &frame->latest);
    return frame;
}

void frame_free(struct frame_data *frame)
{
    if (frame->run)
        verdict_free(&frame->verdict);
    if (frame->shows_outcome)
        verdict_free(&frame->outcome);
    free(frame);
}
