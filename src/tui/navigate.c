#include "tui/navigate.h"

#include <string.h>

#include "model/summary/timing.h"
#include "tui/keys.h"
#include "tui/state/jump.h"
#include "tui/state/runs.h"

enum {
    PAGES_IN_A_RUN = 10
};

static bool has_left(const struct ui_state *ui, const struct source_summary *summary)
{
    return ui->player.live && summary->source->gone && summary->severity < SEVERITY_LOSS;
}

/* The screen doesn't switch between sources that are equally healthy. */
static bool outranks(const struct ui_state *ui, const struct source_summary *worst,
                     const struct source_summary *shown)
{
    if (worst->severity >= SEVERITY_LOSS && worst->severity > shown->severity)
        return true;
    return worst != shown &&
           (has_left(ui, shown) ? !has_left(ui, worst) : !shown->current.run && worst->current.run);
}

static void show_rank(struct player *player, const struct job_rank *rank, bool anew)
{
    const struct source *const source = rank->run ? rank->run->source : rank->source;
    if (anew || source->key != player->source)
        player_show_source(player, source,
                           player->live && !source->gone ? source_latest_run(source) : rank->run);
}

/* Of runs that a log shows to have ended well, the slowest is the one to look at, else the last. */
static const struct run *run_to_open(const struct source_summary *summary)
{
    const struct run *const run = summary->current.run;
    if (!run || !run->log_only || summary->severity > SEVERITY_FINE)
        return run;
    const struct run *const slowest = timing_slowest_run(summary->source);
    return slowest ? slowest : source_latest_run(summary->source);
}

/* The main screen shows one job or one source. With more, Devices lists them. */
static enum view_id view_to_open(const struct ui_state *ui, const struct source_ranking *ranking,
                                 const job_list *jobs)
{
    size_t present = 0;
    size_t outside_the_job = 0;
    ARRAY_EACH (summary, &ranking->sources) {
        const struct source *const source = summary->source;
        if (has_left(ui, summary))
            continue;
        present++;
        outside_the_job += jobs->count != 1 ||
                           !(source->info.kind == SOURCE_LOG || job_find_rank(jobs->items, source));
    }
    return present > 1 && outside_the_job > 0 ? VIEW_DEVICES : VIEW_MAIN;
}

static void show_worst(struct ui_state *ui, const struct source_ranking *ranking,
                       const job_list *jobs, bool may_change_view)
{
    struct player *const player = &ui->player;
    const struct source_summary *const worst = &ranking->sources.items[0];
    const struct source_summary *shown = NULL;
    ARRAY_EACH (summary, &ranking->sources)
        shown = summary->source->key == player->source ? summary : shown;

    /* A replay of a log, or of several sources, opens on how it ended, which changes as it loads.
     */
    const enum view_id view = view_to_open(ui, ranking, jobs);
    const bool is_log = worst->current.run && worst->current.run->log_only;
    const bool overview = may_change_view && (view == VIEW_DEVICES || jobs->count > 0 || is_log);
    const bool to_the_end = overview && (ui->view != view || !player->live);
    if (overview)
        ui->view = view;
    if (to_the_end)
        player->state = PLAY_PARKED;

    const struct job *const job = jobs->count > 0 ? jobs->items : NULL;
    const bool is_alone = view == VIEW_MAIN;
    if (job && (job->suspects > 0 ? is_alone || job->is_bad : is_alone && to_the_end))
        show_rank(player, job->ranks.items, to_the_end);
    else if (ranking->sources.count == 1 && player->source == 0 && !to_the_end)
        player->source = worst->source->key;
    else if (!shown || to_the_end || outranks(ui, worst, shown))
        player_show_source(player, worst->source,
                           player->live ? worst->current.run : run_to_open(worst));
}

void navigate_keep_up(struct ui_state *ui, bool may_change_view)
{
    const struct player *const player = &ui->player;
    if (player_source(player) &&
        (ui->source_chosen || player->state == PLAY_PAUSED || ui->session->sources.count == 1))
        return;

    struct source_ranking ranking = source_ranking_of(ui->session, UNKNOWN);
    source_ranking_sort_worst_first(&ranking);
    const job_list jobs = job_cache_get(&ui->jobs, ui->session, UNKNOWN);
    if (ranking.sources.count > 0)
        show_worst(ui, &ranking, &jobs, may_change_view);
    source_ranking_free(&ranking);
}

static void step_source(struct ui_state *ui, const struct frame_data *frame, int direction)
{
    struct source_ranking ranking = source_ranking_of(ui->session, UNKNOWN);
    const size_t count = ranking.sources.count;
    source_ranking_sort_by_name(&ranking);
    for (size_t i = 0; i < count && count > 1; i++) {
        const struct source_summary *const next =
            &ranking.sources.items[(i + count + (size_t)direction) % count];
        if (ranking.sources.items[i].source == frame->source)
            player_show_source(&ui->player, next->source, next->current.run);
    }
    if (count <= 1)
        ui_say(ui, "There is no other source");
    ui->source_chosen |= count > 1;
    source_ranking_free(&ranking);
}

static void show_run(struct ui_state *ui, const struct run *run, const char *otherwise)
{
    if (run)
        player_show_run(&ui->player, run);
    else
        ui_say(ui, "%s", otherwise);
}

static void go_back(struct ui_state *ui)
{
    if (ui_view_state(ui)->filter[0])
        ui_view_state(ui)->filter[0] = '\0';
    else
        ui->view = ui->trail.count > 0 ? ui->trail.items[--ui->trail.count] : VIEW_MAIN;
}

static void show_code(struct ui_state *ui, const struct frame_data *frame)
{
    if (!ui->source_tree) {
        ui_say(ui, "Start scopetop with --source-dir DIR to see the code of a site");
    } else if (ui->pick.site == NO_SITE || (size_t)ui->pick.site >= frame->run->sites.names.count) {
        ui_say(ui, "No site is selected");
    } else {
        free(ui->code_site);
        ui->code_site = memory_copy_text(run_site(frame->run, (uint16_t)ui->pick.site));
        ui->views[VIEW_CODE] = (struct view_state){0};
        ui_open(ui, VIEW_CODE);
    }
}

static void show_peak(struct ui_state *ui)
{
    if (!figure_known(ui->pick.peak)) {
        ui_say(ui, "Nothing with a peak is selected");
        return;
    }
    ui_seek(ui, ui->pick.peak);
    if (ui->pick.pool.resource != RESOURCE_NONE)
        ui->pool = ui->pick.pool;
    if (ui->view != VIEW_CHART)
        ui_open(ui, VIEW_MAIN);
}

static void navigate_run(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct player *const player = &ui->player;
    const int64_t page = figure_max(frame->run->records / PAGES_IN_A_RUN, 1);
    switch (action) {
    case ACTION_PAUSE:
        player_toggle(player);
        break;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        ui_seek(ui, frame_record(frame) + (action == ACTION_LEFT ? -1 : 1));
        break;
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        ui_seek(ui, frame_record(frame) + (action == ACTION_PAGE_UP ? -page : page));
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
        if (!jump_to_alert(player, &frame->now, action == ACTION_NEXT_ALERT ? 1 : -1))
            ui_say(ui, "No %s alert in this run",
                   action == ACTION_NEXT_ALERT ? "later" : "earlier");
        break;
    case ACTION_PREVIOUS_RUN:
        show_run(ui, runs_beside(frame->run, -1), "There is no earlier run");
        break;
    case ACTION_NEXT_RUN:
        show_run(ui, runs_beside(frame->run, 1), "There is no later run");
        break;
    case ACTION_FAILED_RUN:
        show_run(ui, runs_previous_bad(frame->run), "No run of this source went wrong");
        break;
    case ACTION_PEAK:
    case ACTION_OPEN:
        show_peak(ui);
        break;
    case ACTION_CODE:
        show_code(ui, frame);
        break;
    default:
        break;
    }
}

void navigate(struct ui_state *ui, const struct frame_data *frame, int action)
{
    if (action >= ACTION_MAIN && action < ACTION_MAIN + VIEW_HELP) {
        ui->view = (enum view_id)(action - ACTION_MAIN);
        ui->trail.count = 0;
    } else if (action == ACTION_BACK || (action == ACTION_HELP && ui->view == VIEW_HELP)) {
        go_back(ui);
    } else if (action == ACTION_HELP) {
        ui_open(ui, VIEW_HELP);
    } else if (action == ACTION_NEXT_SOURCE || action == ACTION_PREVIOUS_SOURCE) {
        step_source(ui, frame, action == ACTION_NEXT_SOURCE ? 1 : -1);
    } else if (frame->run) {
        navigate_run(ui, frame, action);
    }
}
