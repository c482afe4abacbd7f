/* The main screen: a frame around whichever panes have something to show. */
#include "tui/pane/pane.h"
#include "tui/pane/sparkline_axes.h"
#include "tui/state/runs.h"
#include "tui/view/pools.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"

/* From top to bottom. */
static const struct pane *const PANES[] = {&RANKS_PANE, &TASKS_PANE, &RINGS_PANE, &RUNS_PANE,
                                           &EVIDENCE_PANE};

enum {
    PANE_COUNT = COUNT_OF(PANES),
    LEAST_FRAMED_WIDTH = 40,
    LEAST_FRAMED_HEIGHT = 7,
};

_Static_assert((int)PANE_COUNT <= (int)PANE_LIMIT, "pane_lay_out() takes them all");

static void draw_divider(struct canvas row)
{
    chrome_rule(row, NULL);
    canvas_put(row, 0, 0, STYLE_DIM, U'├');
    canvas_put(row, row.width - 1, 0, STYLE_DIM, U'┤');
}

/* On the frame's last row, where it costs no room. */
static void draw_what_stats_add(const struct run *run, struct canvas row)
{
    if (!run || !run_lacks_stats(run))
        return;
    const bool has_levels = figure_known(run->observed.reading_records);
    canvas_print(row, 1, 0, STYLE_DIM, " --enable-scope-stats would add %s ",
                 has_levels ? "the scopes that fill each ring"
                            : "ring levels, and the scopes behind them");
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    const bool framed = canvas.width >= LEAST_FRAMED_WIDTH && canvas.height >= LEAST_FRAMED_HEIGHT;
    const struct canvas inside = canvas_inset(canvas, framed, 0);
    void *data[PANE_COUNT];
    struct pane_rows asked[PANE_COUNT] = {0};
    int given[PANE_COUNT];
    for (size_t i = 0; i < PANE_COUNT; i++)
        data[i] = PANES[i]->open(ui, frame, inside, &asked[i]);
    pane_lay_out(asked, PANE_COUNT, canvas.height - framed, framed, given);

    if (framed)
        chrome_box(canvas, NULL);
    if (framed)
        draw_what_stats_add(frame->run, canvas_row(inside, inside.height - 1));
    int y = 0;
    for (size_t i = 0; i < PANE_COUNT; i++) {
        if (given[i] > 0) {
            if (framed && y > 0)
                draw_divider(canvas_row(canvas, y));
            PANES[i]->draw(data[i], canvas_part(inside, 0, y, inside.width, framed),
                           canvas_part(inside, 0, y + framed, inside.width, given[i]));
            y += framed + given[i];
        }
        if (data[i])
            PANES[i]->close(data[i]);
    }
}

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
    .draw = draw,
    .act = act,
};
