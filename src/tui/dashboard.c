#include "tui/dashboard.h"

#include <stdio.h>
#include <time.h>

#include "base/clock.h"
#include "tui/headline.h"
#include "tui/navigate.h"
#include "tui/state/bell.h"
#include "tui/state/jump.h"
#include "tui/state/runs.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"

struct dashboard {
    struct dashboard_setup setup;
    struct desk desk;
    struct bell bell;
    int asked;    /* the action whose prompt is open */
    bool touched; /* a key has been pressed, so views no longer change by themselves */
    bool has_shown_a_run;
    int64_t now;
};

static const struct view *const VIEWS[VIEW_COUNT] = {
    [VIEW_RINGS] = &RINGS_VIEW,     [VIEW_PEAKS] = &PEAKS_VIEW,   [VIEW_SCOPES] = &SCOPES_VIEW,
    [VIEW_CHART] = &CHART_VIEW,     [VIEW_ALERTS] = &ALERTS_VIEW, [VIEW_LEDGER] = &LEDGER_VIEW,
    [VIEW_DEVICES] = &DEVICES_VIEW, [VIEW_HELP] = &HELP_VIEW,     [VIEW_CODE] = &CODE_VIEW,
};

struct dashboard *dashboard_new(const struct dashboard_setup *setup)
{
    struct dashboard *const dashboard = memory_new(1, sizeof *dashboard);
    dashboard->setup = *setup;
    dashboard->desk.session = setup->session;
    dashboard->desk.player = player_new(setup->session, setup->live);
    dashboard->desk.pool = NO_POOL;
    if (setup->source_dir)
        dashboard->desk.source_tree = source_tree_new(setup->source_dir);
    return dashboard;
}

void dashboard_free(struct dashboard *dashboard)
{
    desk_free(&dashboard->desk);
    bell_free(&dashboard->bell);
    free(dashboard);
}

bool dashboard_is_paused(const struct dashboard *dashboard)
{
    return dashboard->desk.player.state == PLAY_PAUSED;
}

bool dashboard_is_empty(const struct dashboard *dashboard)
{
    return !dashboard->has_shown_a_run;
}

static void draw_key_bar(const struct desk *desk, struct canvas canvas)
{
    enum {
        LEAST_FOR_HINTS = 22
    };
    if (desk->prompt.question) {
        prompt_draw(&desk->prompt, canvas);
        return;
    }
    if (desk->message[0]) {
        canvas_text(canvas, 1, 0, STYLE_STRONG, desk->message);
        return;
    }
    const char *names[VIEW_HELP];
    for (int view = 0; view < VIEW_HELP; view++)
        names[view] = VIEWS[view]->name;
    const int reserved = canvas.width >= 80 ? LEAST_FOR_HINTS : 8;
    const int used = chrome_tabs(canvas_part(canvas, 0, 0, canvas.width - reserved, 1), names,
                                 VIEW_HELP, (int)desk->view);

    const struct player *const player = &desk->player;
    const bool going = player_is_moving(player) || player->state == PLAY_FOLLOWING;
    char hints[256];
    snprintf(hints, sizeof hints, "q:quit|%s%s|?:help", VIEWS[desk->view]->hints,
             desk->view >= VIEW_HELP ? "Esc:back"
             : going                 ? "Space:pause"
                                     : "Space:play");
    chrome_hints(canvas_part(canvas, used, 0, canvas.width, 1), hints);
}

static void draw_body(struct desk *desk, const struct scene *scene, struct canvas canvas)
{
    const struct view *const view = VIEWS[desk->view];
    const bool ready = scene->run || view->needs == NEEDS_NOTHING ||
                       (scene->source && view->needs == NEEDS_SOURCE);
    desk->pick = (struct pick){NO_POOL, UNKNOWN, NO_SITE};
    if (!ready) {
        headline_draw_wait(desk, scene, canvas);
        return;
    }
    if (!view->has_no_verdict)
        headline_draw_verdict(desk, scene, &canvas);
    view->draw(desk, scene, canvas);
}

static bool should_ring(struct dashboard *dashboard, const struct scene *scene)
{
    if (dashboard_is_paused(dashboard))
        return false;
    if (dashboard->setup.live)
        return bell_hear_session(&dashboard->bell, dashboard->desk.session);
    return scene->run && dashboard->desk.player.state == PLAY_PLAYING &&
           bell_hear(&dashboard->bell, &scene->now, scene->verdict.kind);
}

static void draw(void *self, struct frame *frame)
{
    struct dashboard *const dashboard = self;
    struct desk *const desk = &dashboard->desk;
    dashboard->now = frame->now;
    session_settle(dashboard->setup.session);
    if (dashboard->setup.describe)
        desk->activity = dashboard->setup.describe(dashboard->setup.context);
    navigate_keep_up(desk, !dashboard->touched);
    player_advance(&desk->player, frame->now);

    struct scene *const scene = scene_new(&desk->player);
    struct canvas canvas = frame->canvas;
    desk->unfinished = false;
    headline_draw_title(desk, scene, canvas_take_top(&canvas, 1));
    draw_key_bar(desk, canvas_take_bottom(&canvas, 1));
    draw_body(desk, scene, canvas);

    dashboard->has_shown_a_run |= scene->run != NULL;
    frame->bell = should_ring(dashboard, scene);
    frame->moving = player_is_moving(&desk->player);
    frame->unfinished = desk->unfinished;
    scene_free(scene);
}

static void ask(struct dashboard *dashboard, int action, const char *question, const char *text)
{
    dashboard->asked = action;
    prompt_open(&dashboard->desk.prompt, question, text);
}

static void ask_where_to_save(struct dashboard *dashboard)
{
    const time_t seconds = (time_t)(dashboard->now / SECOND);
    struct tm local;
    char name[64];
    strftime(name, sizeof name, "scopetop-%Y%m%d-%H%M%S.cap", localtime_r(&seconds, &local));
    ask(dashboard, ACTION_SAVE, "Save as:", name);
}

static void answer(struct dashboard *dashboard, const struct scene *scene, int key)
{
    struct desk *const desk = &dashboard->desk;
    const enum prompt_reply reply = prompt_press(&desk->prompt, key);
    const char *const text = reply == PROMPT_CANCELLED ? "" : desk->prompt.text;
    struct error error;
    if (dashboard->asked == ACTION_FILTER) {
        struct place *const place = desk_place(desk);
        snprintf(place->filter, sizeof place->filter, "%.*s", (int)sizeof place->filter - 1, text);
    } else if (reply != PROMPT_ACCEPTED || !*text) {
        return;
    } else if (dashboard->asked == ACTION_JUMP) {
        if (scene->run && !jump_to_typed(&desk->player, &scene->now, text, &error))
            desk_say(desk, "%s", error.text);
    } else if (dashboard->setup.save(desk->session, text, &error)) {
        desk_say(desk, "Saved %s", text);
    } else {
        desk_say(desk, "Not saved: %s", error.text);
    }
}

static void act(struct dashboard *dashboard, const struct scene *scene, int action)
{
    struct desk *const desk = &dashboard->desk;
    const struct view *const view = VIEWS[desk->view];
    if ((scene->run || view->needs != NEEDS_RUN) && view->act(desk, scene, action))
        return;
    if (action == ACTION_FILTER && view->filters)
        ask(dashboard, action, "Filter:", desk_place(desk)->filter);
    else if (action == ACTION_FILTER)
        desk_say(desk, "Peaks, Scopes and Devices can be filtered");
    else if (action == ACTION_JUMP && scene->run)
        ask(dashboard, action,
            run_is_timed(scene->run) ? "Go to (120, 50%, 2.5s, 14:03:27, run 3):"
                                     : "Go to (120, +10, 50%, run 3):",
            "");
    else if (action == ACTION_SAVE)
        ask_where_to_save(dashboard);
    else
        navigate(desk, scene, action);
}

static enum screen_reply press(void *self, int key)
{
    struct dashboard *const dashboard = self;
    struct desk *const desk = &dashboard->desk;
    const int action = keys_action(key);
    if (action == ACTION_REDRAW)
        return SCREEN_REPAINT;
    if (action == ACTION_QUIT && !desk->prompt.question)
        return SCREEN_QUIT;

    session_settle(dashboard->setup.session);
    struct scene *const scene = scene_new(&desk->player);
    desk->message[0] = '\0';
    dashboard->touched = true;
    if (desk->prompt.question)
        answer(dashboard, scene, key);
    else
        act(dashboard, scene, action);
    scene_free(scene);
    return SCREEN_STAY;
}

struct screen dashboard_screen(struct dashboard *dashboard)
{
    static const struct screen_ops OPS = {draw, press};
    return (struct screen){&OPS, dashboard};
}
