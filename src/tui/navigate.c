#include "tui/navigate.h"

#include <string.h>

#include "tui/keys.h"
#include "tui/ranking.h"
#include "tui/state/jump.h"

enum {
    PAGES_IN_A_RUN = 10
};

static bool has_left(const struct desk *desk, const struct condition *condition)
{
    return desk->player.live && condition->source->gone && condition->severity < SEVERITY_LOSS;
}

/* Sources that do equally well don't take the screen from each other. */
static bool outranks(const struct desk *desk, const struct condition *worst,
                     const struct condition *shown)
{
    if (worst->severity >= SEVERITY_LOSS && worst->severity > shown->severity)
        return true;
    return worst != shown &&
           (has_left(desk, shown) ? !has_left(desk, worst) : !shown->run && worst->run);
}

static void show_worst(struct desk *desk, const struct ranking *ranking, bool may_change_view)
{
    struct player *const player = &desk->player;
    const struct condition *const worst = &ranking->conditions.items[0];
    const struct condition *shown = NULL;
    size_t present = 0;
    for (size_t i = 0; i < ranking->conditions.count; i++) {
        shown = worst[i].source->key == player->source ? &worst[i] : shown;
        present += !has_left(desk, &worst[i]);
    }

    /* A replay of several sources opens on how they ended, which changes as they load. */
    const bool overview = present > 1 && may_change_view;
    const bool to_the_end = overview && (desk->view != VIEW_DEVICES || !player->live);
    if (overview)
        desk->view = VIEW_DEVICES;
    if (to_the_end)
        player->state = PLAY_PARKED;

    if (ranking->conditions.count == 1 && player->source == 0)
        player->source = worst->source->key;
    else if (!shown || to_the_end || outranks(desk, worst, shown))
        player_show_source(player, worst->source, worst->run);
}

void navigate_keep_up(struct desk *desk, bool may_change_view)
{
    const struct player *const player = &desk->player;
    if (player_source(player) &&
        (desk->source_chosen || player->state == PLAY_PAUSED || desk->session->sources.count == 1))
        return;

    struct ranking ranking = ranking_of(desk->session, UNKNOWN);
    if (ranking.conditions.count > 0)
        show_worst(desk, &ranking, may_change_view);
    ranking_free(&ranking);
}

static void step_source(struct desk *desk, const struct scene *scene, int direction)
{
    struct ranking ranking = ranking_of(desk->session, UNKNOWN);
    const size_t count = ranking.conditions.count;
    qsort(ranking.conditions.items, count, sizeof(struct condition), condition_compare_names);
    for (size_t i = 0; i < count && count > 1; i++) {
        const struct condition *const next =
            &ranking.conditions.items[(i + count + (size_t)direction) % count];
        if (ranking.conditions.items[i].source == scene->source)
            player_show_source(&desk->player, next->source, next->run);
    }
    if (count <= 1)
        desk_say(desk, "There is no other source");
    desk->source_chosen |= count > 1;
    ranking_free(&ranking);
}

static void show_run(struct desk *desk, const struct run *run, const char *otherwise)
{
    if (run)
        player_show_run(&desk->player, run);
    else
        desk_say(desk, "%s", otherwise);
}

static void go_back(struct desk *desk)
{
    if (desk_place(desk)->filter[0])
        desk_place(desk)->filter[0] = '\0';
    else
        desk->view = desk->trail.count > 0 ? desk->trail.items[--desk->trail.count] : VIEW_RINGS;
}

static void show_code(struct desk *desk, const struct scene *scene)
{
    if (!desk->source_tree) {
        desk_say(desk, "Start scopetop with --source-dir DIR to see the code of a site");
    } else if (desk->pick.site == NO_SITE ||
               (size_t)desk->pick.site >= scene->run->sites.names.count) {
        desk_say(desk, "No site is selected");
    } else {
        free(desk->code_site);
        desk->code_site = memory_copy_text(run_site(scene->run, (uint16_t)desk->pick.site));
        desk->places[VIEW_CODE] = (struct place){0};
        desk_open(desk, VIEW_CODE);
    }
}

static void show_peak(struct desk *desk)
{
    if (!figure_known(desk->pick.peak)) {
        desk_say(desk, "Nothing with a peak is selected");
        return;
    }
    desk_seek(desk, desk->pick.peak);
    if (desk->pick.pool.resource != RESOURCE_NONE)
        desk->pool = desk->pick.pool;
    if (desk->view != VIEW_CHART)
        desk_open(desk, VIEW_RINGS);
}

static void navigate_run(struct desk *desk, const struct scene *scene, int action)
{
    struct player *const player = &desk->player;
    const int64_t page = figure_max(scene->run->records / PAGES_IN_A_RUN, 1);
    switch (action) {
    case ACTION_PAUSE:
        player_toggle(player);
        break;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        desk_seek(desk, scene_record(scene) + (action == ACTION_LEFT ? -1 : 1));
        break;
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        desk_seek(desk, scene_record(scene) + (action == ACTION_PAGE_UP ? -page : page));
        break;
    case ACTION_FIRST:
        player_rewind(player);
        break;
    case ACTION_LAST:
        player_finish(player);
        break;
    case ACTION_SLOWER:
    case ACTION_FASTER:
        player_change_speed(player, action == ACTION_SLOWER ? -1 : 1);
        break;
    case ACTION_NEXT_ALERT:
    case ACTION_PREVIOUS_ALERT:
        if (!jump_to_alert(player, &scene->now, action == ACTION_NEXT_ALERT ? 1 : -1))
            desk_say(desk, "No %s alert in this run",
                     action == ACTION_NEXT_ALERT ? "later" : "earlier");
        break;
    case ACTION_PREVIOUS_RUN:
        show_run(desk, runs_beside(scene->run, -1), "There is no earlier run");
        break;
    case ACTION_NEXT_RUN:
        show_run(desk, runs_beside(scene->run, 1), "There is no later run");
        break;
    case ACTION_FAILED_RUN:
        show_run(desk, runs_previous_bad(scene->run), "No run of this source went wrong");
        break;
    case ACTION_PEAK:
    case ACTION_OPEN:
        show_peak(desk);
        break;
    case ACTION_CODE:
        show_code(desk, scene);
        break;
    default:
        break;
    }
}

void navigate(struct desk *desk, const struct scene *scene, int action)
{
    if (action >= ACTION_RINGS && action <= ACTION_DEVICES) {
        desk->view = (enum view_id)(action - ACTION_RINGS);
        desk->trail.count = 0;
    } else if (action == ACTION_BACK || (action == ACTION_HELP && desk->view == VIEW_HELP)) {
        go_back(desk);
    } else if (action == ACTION_HELP) {
        desk_open(desk, VIEW_HELP);
    } else if (action == ACTION_NEXT_SOURCE || action == ACTION_PREVIOUS_SOURCE) {
        step_source(desk, scene, action == ACTION_NEXT_SOURCE ? 1 : -1);
    } else if (scene->run) {
        navigate_run(desk, scene, action);
    }
}
