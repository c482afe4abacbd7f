#include "tui/state/player.h"

#include <math.h>

#include "base/clock.h"
#include "base/integer.h"
#include "model/run/seek.h"
#include "tui/state/runs.h"

enum {
    SPEED_LIMIT = 12,
    UNTIMED_SECONDS = 10, /* what a run with no times takes to play */
    UNTIMED_LEAST_RATE = 25,
};

static const int64_t LONGEST_IDLE = 2 * SECOND; /* the rest of a wait between runs is skipped */

static const int64_t BRIEF_RUN = SECOND;

struct player player_new(const struct session *session, bool live)
{
    return (struct player){.session = session,
                           .live = live,
                           .state = live ? PLAY_FOLLOWING : PLAY_PLAYING,
                           .records = 1,
                           .time = UNKNOWN,
                           .clock = UNKNOWN};
}

const struct source *player_source(const struct player *player)
{
    const struct source *const source = session_find_source(player->session, player->source);
    return source && source_is_shown(source) ? source : NULL;
}

const struct run *player_run(const struct player *player)
{
    const struct source *const source = player_source(player);
    return source ? runs_find(source, player->run) : NULL;
}

void player_snapshot(const struct player *player, struct snapshot *snapshot)
{
    const struct run *const run = player_run(player);
    if (player->state == PLAY_PARKED || player->state == PLAY_FOLLOWING)
        snapshot_latest(snapshot, run);
    else if (figure_known(player->time) && run_is_timed(run))
        snapshot_at_time(snapshot, run, figure_max(player->time, run->first_seen));
    else
        snapshot_at_record(snapshot, run, (int64_t)player->records);
}

static bool is_brief(const struct run *run, int64_t from, int64_t to)
{
    return to - from < figure_min(BRIEF_RUN, run->settings->stall_after);
}

static bool follows_closely(const struct run *run, const struct run *next)
{
    return run_is_timed(run) && is_brief(run, run->last_seen, next->first_seen) &&
           is_brief(run, next->first_seen, next->last_seen);
}

/*
 * While brief runs follow each other closely, a frame falls at a random point in one, or between
 * two. Showing that would only flicker.
 */
static bool is_worth_trailing(const struct run *run)
{
    const struct source *const source = run->source;
    const struct run *const next = runs_beside(run, 1);
    const struct run *const previous = runs_beside(run, -1);
    if (!run_is_timed(run) || !run->ended || run->failed ||
        !is_brief(run, run->first_seen, run->last_seen))
        return false;
    if (next)
        return !next->ended && !runs_beside(next, 1) && follows_closely(run, next);

    /* Only for a process that is being looked at does time pass between runs. */
    const bool is_watched = source->info.kind == SOURCE_PROCESS && !source->only_logged &&
                            !source->gone && source->info.visibility != VISIBILITY_NONE;
    return is_watched && previous && follows_closely(previous, run) &&
           is_brief(run, run->last_seen, source->last_seen);
}

bool player_is_trailing(const struct player *player)
{
    const struct run *const run = player_run(player);
    return player->state == PLAY_FOLLOWING && run && is_worth_trailing(run);
}

static void follow(struct player *player, const struct run *run)
{
    for (const struct run *next; (next = runs_beside(run, 1)); run = next) {
        if (is_worth_trailing(run) || (run->number > player->dismissed && run_has_failed(run)))
            break;
    }
    player->state = PLAY_FOLLOWING;
    player->run = run->number;
    player->rewound = false;
}

static void start_run(struct player *player, const struct run *run)
{
    const int64_t first = history_first_record(run);
    player->run = run->number;
    player->records = (double)first + 1;
    player->time = first > 0 ? timeline_time_of(&run->timeline, first) : run->first_seen;
}

/* Playing has reached the end of `run`. Returns the run that it goes on in, if it does so now. */
static const struct run *pass_end(struct player *player, const struct run *run)
{
    const struct run *const next = runs_beside(run, 1);
    player->records = (double)run->records;
    if (!next) {
        player->time = run->last_seen;
        if (player->live)
            follow(player, run);
        return NULL;
    }
    if (run_has_failed(run)) {
        player->state = PLAY_PARKED;
        return NULL;
    }
    if (!run_is_timed(run) || !run_is_timed(next)) {
        start_run(player, next);
        return NULL;
    }
    player->time = figure_max(player->time, next->first_seen - LONGEST_IDLE);
    if (player->time < next->first_seen)
        return NULL;
    player->run = next->number;
    return next;
}

static void play_timed(struct player *player, const struct run *run, double seconds)
{
    if (!figure_known(player->time))
        player->time =
            player->records <= 1 ? run->first_seen : run_time_of(run, (int64_t)player->records - 1);
    player->time = figure_sum(player->time, (int64_t)fmin(seconds * (double)SECOND, 0x1p62));
    while (run && player->time >= run->last_seen)
        run = pass_end(player, run);
}

static void play_untimed(struct player *player, const struct run *run, double seconds)
{
    const double total = (double)run->records;
    const bool was_at_end = player->records >= total;
    const double rate = fmax(total / UNTIMED_SECONDS, UNTIMED_LEAST_RATE);
    player->records = fmax(player->records, (double)history_first_record(run));
    player->records = fmin(player->records + rate * seconds, total);
    if (was_at_end && seconds > 0)
        pass_end(player, run);
}

void player_advance(struct player *player, int64_t now)
{
    const struct run *const run = player_run(player);
    const int64_t elapsed = figure_known(player->clock) ? now - player->clock : 0;
    const double seconds = ldexp((double)elapsed / (double)SECOND, player->speed);
    if (run && player->state == PLAY_FOLLOWING)
        follow(player, run);
    else if (run && player->state == PLAY_PLAYING)
        (run_is_timed(run) ? play_timed : play_untimed)(player, run, seconds);
    player->clock = player_is_moving(player) ? now : UNKNOWN;
}

static bool is_at_end(const struct player *player, const struct run *run)
{
    if (player->state == PLAY_PARKED || player->state == PLAY_FOLLOWING)
        return true;
    return figure_known(player->time) && run_is_timed(run)
               ? player->time >= run->last_seen
               : player->records >= (double)run->records;
}

bool player_is_moving(const struct player *player)
{
    const struct run *const run = player_run(player);
    return run && player->state == PLAY_PLAYING && (!is_at_end(player, run) || runs_beside(run, 1));
}

static void pause_here(struct player *player, const struct run *run)
{
    if (player->state != PLAY_PLAYING) {
        player->records = (double)run->records;
        player->time = run->last_seen;
    }
    player->state = PLAY_PAUSED;
}

void player_toggle(struct player *player)
{
    const struct run *const run = player_run(player);
    if (!run)
        return;
    if (player->state == PLAY_PAUSED && player->live && !player->rewound) {
        follow(player, run);
    } else if (player->state != PLAY_FOLLOWING && !player_is_moving(player) &&
               (run->ended || !player->live) && is_at_end(player, run)) {
        player_rewind(player);
        player->state = PLAY_PLAYING;
    } else if (player->state == PLAY_PAUSED) {
        player->state = PLAY_PLAYING;
    } else {
        pause_here(player, run);
    }
}

void player_change_speed(struct player *player, int doublings)
{
    player->speed = int_clamp(player->speed + doublings, -SPEED_LIMIT, SPEED_LIMIT);
}

void player_seek_record(struct player *player, int64_t record)
{
    const struct run *const run = player_run(player);
    if (!run)
        return;
    const int64_t count = figure_min(record, run->records - 1) + 1;
    player->records = (double)figure_max(count, history_first_record(run));
    player->time = UNKNOWN;
    player->run = run->number;
    player->state = PLAY_PAUSED;
    player->rewound = true;
}

void player_seek_time(struct player *player, int64_t time)
{
    const struct source *const source = player_source(player);
    const struct run *const run = source ? source_run_at(source, time) : NULL;
    if (!run)
        return;
    player->run = run->number;
    player->time = figure_max(time, run->first_seen);
    player->state = PLAY_PAUSED;
    player->rewound = true;
}

void player_rewind(struct player *player)
{
    const struct run *const run = player_run(player);
    if (!run)
        return;
    if (!player_is_moving(player))
        player->state = PLAY_PAUSED;
    player->rewound = true;
    start_run(player, run);
}

void player_finish(struct player *player)
{
    const struct run *const run = player_run(player);
    if (run)
        player_show_run(
            player, player->live || is_at_end(player, run) ? source_latest_run(run->source) : run);
}

void player_show_run(struct player *player, const struct run *run)
{
    player->source = run->source->key;
    player->run = run->number;
    player->dismissed = run->number - 1;
    player->state = PLAY_PARKED;
    player->rewound = true;
    if (player->live && !runs_beside(run, 1))
        follow(player, run);
}

void player_show_source(struct player *player, const struct source *source, const struct run *run)
{
    const struct run *const old = player_run(player);
    const enum play_state state = player->state;
    const int64_t time = !old || is_at_end(player, old) ? UNKNOWN
                         : figure_known(player->time)
                             ? player->time
                             : run_time_of(old, (int64_t)player->records - 1);
    player->source = source->key;
    player->run = player->dismissed = 0;
    if (!run) {
        player->state = player->live ? PLAY_FOLLOWING : PLAY_PARKED;
    } else if (figure_known(time) && run_is_timed(run)) {
        player_seek_time(player, time);
        player->state = state;
    } else {
        player_show_run(player, run);
    }
}
