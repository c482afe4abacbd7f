#include "tui/dashboard.h"

#include <stdio.h>
#include <time.h>

#include "base/clock.h"
#include "tui/headline.h"
#include "tui/navigate.h"
#include "tui/pane/panes.h"
#include "tui/state/bell.h"
#include "tui/state/jump.h"
#include "tui/state/runs.h"
#include "tui/title_row.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"

struct dashboard {
    struct dashboard_setup setup;
    struct ui_state ui;
    struct bell bell;
    int asked;    /* the action whose prompt is open */
    bool touched; /* a key has been pressed, so views no longer change by themselves */
    bool has_shown_a_run;
    int64_t now;
};

static const struct view *const VIEWS[VIEW_COUNT] = {
    [VIEW_MAIN] = &MAIN_VIEW,
    [VIEW_PEAKS] = &PEAKS_VIEW,
    [VIEW_SCOPES] = &SCOPES_VIEW,
    [VIEW_CHART] = &CHART_VIEW,
    [VIEW_DIAGNOSIS] = &DIAGNOSIS_VIEW,
    [VIEW_LEDGER] = &LEDGER_VIEW,
    [VIEW_DEVICES] = &DEVICES_VIEW,
    [VIEW_HELP] = &HELP_VIEW,
    [VIEW_CODE] = &CODE_VIEW,
    [VIEW_TASKS] = &TASKS_VIEW,
    [VIEW_JOB] = &JOB_VIEW,
    [VIEW_RUNS] = &RUNS_VIEW,
};

struct dashboard *dashboard_new(const struct dashboard_setup *setup)
{
    struct dashboard *const dashboard = memory_new(1, sizeof *dashboard);
    dashboard->setup = *setup;
    dashboard->ui.session = setup->session;
    dashboard->ui.player = player_new(setup->session, setup->live);
    dashboard->ui.pool = NO_POOL;
    dashboard->ui.views[VIEW_MAIN].clock.refresh = setup->refresh;
    if (setup->source_dir)
        dashboard->ui.source_tree = source_tree_new(setup->source_dir);
    return dashboard;
}

void dashboard_free(struct dashboard *dashboard)
{
    ui_free(&dashboard->ui);
    bell_free(&dashboard->bell);
    free(dashboard);
}

void dashboard_report_save(struct dashboard *dashboard, const char *path, const char *failure)
{
    if (failure)
        ui_say(&dashboard->ui, "Not saved: %s", failure);
    else
        ui_say(&dashboard->ui, "Saved %s", path);
}

bool dashboard_is_paused(const struct dashboard *dashboard)
{
    return dashboard->ui.player.state == PLAY_PAUSED;
}

bool dashboard_is_empty(const struct dashboard *dashboard)
{
    return !dashboard->has_shown_a_run;
}

static bool can_show(const struct view *view, const struct frame_data *frame)
{
    return frame->run || view->needs == NEEDS_NOTHING ||
           (frame->job && view->needs == NEEDS_RUN_OR_JOB) ||
           (frame->source && view->needs == NEEDS_SOURCE);
}

/* A view that would be empty, or would repeat another, has no tab. Its key still works. */
static bool has_tab(enum view_id view, const struct frame_data *frame)
{
    if (view == VIEW_JOB)
        return frame->jobs.count > 0;
    if (view == VIEW_DEVICES)
        return !frame->job || frame->jobs.count > 1;
    const bool needs_records = view == VIEW_SCOPES || view == VIEW_CHART;
    return !needs_records || !frame->run || !run_lacks_stats(frame->run);
}

static void draw_key_bar(const struct ui_state *ui, const struct frame_data *frame,
                         struct canvas canvas)
{
    enum {
        WIDE = 96, /* from here on, the tabs leave room for more than the hint at help */
    };
    if (ui->prompt.question) {
        prompt_draw(&ui->prompt, canvas);
        return;
    }
    if (ui->message[0]) {
        canvas_text(canvas, 1, 0, STYLE_STRONG, ui->message);
        return;
    }
    const char *names[VIEW_HELP];
    for (enum view_id id = 0; id < VIEW_HELP; id++)
        names[id] = id == ui->view || has_tab(id, frame) ? VIEWS[id]->name : NULL;
    const int used =
        chrome_tabs(canvas_part(canvas, 0, 0, canvas.width - (canvas.width >= WIDE ? 22 : 8), 1),
                    names, VIEW_HELP, (int)ui->view);

    const struct player *const player = &ui->player;
    const bool going = player_is_moving(player) || player->state == PLAY_FOLLOWING;
    const struct view *const view = VIEWS[ui->view];
    const bool has_pool = ui->pick.pool.resource != RESOURCE_NONE;
    char hints[256];
    snprintf(hints, sizeof hints, "q:quit|%s%s|?:help",
             view->hints_with_no_pool && !has_pool ? view->hints_with_no_pool : view->hints,
             ui->view >= VIEW_HELP ? "Esc:back"
             : going               ? "Space:pause"
                                   : "Space:play");
    chrome_hints(canvas_part(canvas, used, 0, canvas.width, 1), hints);
}

static void draw_body(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    const struct view *const view = VIEWS[ui->view];
    ui->pick = (struct pick){NO_POOL, UNKNOWN, NO_SITE};
    if (!can_show(view, frame)) {
        headline_draw_wait(ui, frame, &canvas);
        if (canvas.height > 0)
            panes_draw(ui, frame, canvas);
        return;
    }
    if (!view->has_no_verdict)
        headline_draw_verdict(ui, frame, &canvas);
    view->draw(ui, frame, canvas);
}

static bool should_ring(struct dashboard *dashboard, const struct frame_data *frame)
{
    if (dashboard_is_paused(dashboard))
        return false;
    if (dashboard->setup.live)
        return bell_check_session(&dashboard->bell, dashboard->ui.session);
    return frame->run && dashboard->ui.player.state == PLAY_PLAYING &&
           bell_check(&dashboard->bell, &frame->now, frame->verdict.kind);
}

static void draw(void *self, struct frame *output)
{
    struct dashboard *const dashboard = self;
    struct ui_state *const ui = &dashboard->ui;
    dashboard->now = output->now;
    if (dashboard->setup.describe)
        ui->activity = dashboard->setup.describe(dashboard->setup.context);
    navigate_keep_up(ui, !dashboard->touched);
    player_advance(&ui->player, output->now);

    struct frame_data *const frame = frame_new(&ui->player, &ui->jobs);
    struct canvas canvas = output->canvas;
    ui->unfinished = false;
    title_row_draw(ui, frame, canvas_take_top(&canvas, 1));
    const struct canvas key_bar = canvas_take_bottom(&canvas, 1);
    draw_body(ui, frame, canvas);
    draw_key_bar(ui, frame, key_bar);

    dashboard->has_shown_a_run |= frame->run != NULL;
    output->bell = should_ring(dashboard, frame);
    output->moving = player_is_moving(&ui->player);
    output->unfinished = ui->unfinished;
    frame_free(frame);
}

static void ask(struct dashboard *dashboard, int action, const char *question, const char *text)
{
    dashboard->asked = action;
    prompt_open(&dashboard->ui.prompt, question, text);
}

static void ask_where_to_save(struct dashboard *dashboard)
{
    const time_t seconds = (time_t)(dashboard->now / SECOND);
    struct tm local;
    char name[64];
    strftime(name, sizeof name, "scopetop-%Y%m%d-%H%M%S.cap", localtime_r(&seconds, &local));
    ask(dashboard, ACTION_SAVE, "Save as:", name);
}

static void answer(struct dashboard *dashboard, const struct frame_data *frame, int key)
{
    struct ui_state *const ui = &dashboard->ui;
    const enum prompt_reply reply = prompt_press(&ui->prompt, key);
    const char *const text = reply == PROMPT_CANCELLED ? "" : ui->prompt.text;
    struct error error;
    if (dashboard->asked == ACTION_FILTER) {
        struct view_state *const state = ui_view_state(ui);
        snprintf(state->filter, sizeof state->filter, "%.*s", (int)sizeof state->filter - 1, text);
    } else if (reply != PROMPT_ACCEPTED || !*text) {
        return;
    } else if (dashboard->asked == ACTION_JUMP) {
        if (frame->run && !jump_to_typed(&ui->player, &frame->now, text, &error))
            ui_say(ui, "%s", error.text);
    } else if (dashboard->setup.start_saving(dashboard->setup.context, text, &error)) {
        ui_say(ui, "Saving %s…", text);
    } else {
        dashboard_report_save(dashboard, text, error.text);
    }
}

static void act(struct dashboard *dashboard, const struct frame_data *frame, int action)
{
    struct ui_state *const ui = &dashboard->ui;
    const struct view *const view = VIEWS[ui->view];
    if (can_show(view, frame) && view->act(ui, frame, action))
        return;
    if (action == ACTION_FILTER && view->filters)
        ask(dashboard, action, "Filter:", ui_view_state(ui)->filter);
    else if (action == ACTION_FILTER)
        ui_say(ui, "Peaks, Scopes and Devices can be filtered");
    else if (action == ACTION_JUMP && frame->run)
        ask(dashboard, action,
            run_is_timed(frame->run) ? "Go to (120, 50%, 2.5s, 14:03:27, run 3):"
                                     : "Go to (120, +10, 50%, run 3):",
            "");
    else if (action == ACTION_SAVE)
        ask_where_to_save(dashboard);
    else
        navigate(ui, frame, action);
}

static enum screen_reply press(void *self, int key)
{
    struct dashboard *const dashboard = self;
    struct ui_state *const ui = &dashboard->ui;
    const int action = keys_action(key);
    if (action == ACTION_REDRAW)
        return SCREEN_REPAINT;
    if (action == ACTION_QUIT && !ui->prompt.question)
        return SCREEN_QUIT;
    if (input_is_pasted(key) && !ui->prompt.question) {
        ui_say(ui, "Pasted text is ignored, except at a prompt");
        return SCREEN_STAY;
    }

    struct frame_data *const frame = frame_new(&ui->player, &ui->jobs);
    ui->message[0] = '\0';
    dashboard->touched = true;
    if (ui->prompt.question)
        answer(dashboard, frame, key);
    else
        act(dashboard, frame, action);
    frame_free(frame);
    return SCREEN_STAY;
}

struct screen dashboard_screen(struct dashboard *dashboard)
{
    static const struct screen_ops OPS = {draw, press};
    return (struct screen){&OPS, dashboard};
}
