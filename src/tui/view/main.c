/* The main screen: the panes, and the keys that act on them. */
#include "tui/pane/panes.h"
#include "tui/pane/sparkline_axes.h"
#include "tui/view/pools.h"
#include "tui/view/view.h"

/* In the order of the ranks pane. Up and Down do so too, unless there are pools to choose from. */
static bool step_rank(struct ui_state *ui, const struct frame_data *frame, int action)
{
    const bool has_pools = ui->pick.pool.resource != RESOURCE_NONE;
    const bool onward = action == ACTION_NEXT_SOURCE || (action == ACTION_DOWN && !has_pools);
    const bool back = action == ACTION_PREVIOUS_SOURCE || (action == ACTION_UP && !has_pools);
    if (!frame->job || !(onward || back))
        return false;
    const size_t count = frame->job->ranks.count;
    const size_t shown = (size_t)(frame_rank(frame) - frame->job->ranks.items);
    ui_show_rank(ui, &frame->job->ranks.items[(shown + (onward ? 1 : count - 1)) % count]);
    return true;
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    if (step_rank(ui, frame, action))
        return true;
    if (!frame->run)
        return false;
    if (action == ACTION_OPEN && ui->pick.pool.resource != RESOURCE_NONE &&
        frame->run->records > 0) {
        ui->pool = ui->pick.pool;
        ui_open(ui, VIEW_CHART);
    } else if (action == ACTION_OPEN) {
        ui_open(ui, VIEW_DIAGNOSIS);
    } else {
        return pools_step(ui, frame, action) || sparklines_act(ui, frame, action);
    }
    return true;
}

const struct view MAIN_VIEW = {
    .name = "Main",
    .hints = "m:axis|s:scale|+-:zoom|b:go to|Enter:chart|p:peak|←→:step|",
    .hints_with_no_pool = "b:go to|,.:other runs|",
    .needs = NEEDS_RUN_OR_JOB,
    .draw = panes_draw,
    .act = act,
};
