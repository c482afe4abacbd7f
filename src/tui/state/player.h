/*
 * The playhead: which source, run and moment the screen shows, and how that advances.
 * It holds keys and numbers, not pointers, so it stays valid when runs are added or evicted.
 */
#pragma once

#include "model/run/session.h"
#include "model/run/snapshot.h"

enum play_state {
    PLAY_PLAYING,   /* through the past: in real time, if the run has times */
    PLAY_PAUSED,    /* at one moment */
    PLAY_PARKED,    /* at the end of one run, wherever that comes to be */
    PLAY_FOLLOWING, /* at the present, except that a failed run stays until it is dismissed */
};

struct player {
    const struct session *session;
    bool live;
    enum play_state state;
    uint64_t source;
    int64_t run;       /* its number */
    double records;    /* how many have been played */
    int64_t time;      /* outranks `records`, if it is known */
    int speed;         /* as a power of two */
    int64_t clock;     /* when it last advanced, or UNKNOWN */
    int64_t dismissed; /* failures up to this run no longer stay on the screen */
    bool rewound;      /* it was moved since it last followed */
};

struct player player_new(const struct session *session, bool live);

/* Either may be NULL. */
const struct source *player_source(const struct player *player);
const struct run *player_run(const struct player *player);

/* Only when there is a run. */
void player_snapshot(const struct player *player, struct snapshot *snapshot);

void player_advance(struct player *player, int64_t now);
bool player_is_moving(const struct player *player); /* even with no new events */

/* Runs go by, live or in a replay, and the user has not stopped on one. */
static inline bool player_is_going(const struct player *player)
{
    return player->state == PLAY_FOLLOWING || player->state == PLAY_PLAYING;
}

/* Whether brief runs follow each other closely, so that it shows the last whole one. */
bool player_is_trailing(const struct player *player);

/* Pauses, or goes on; at the end of a run that is over, plays it again. */
void player_toggle(struct player *player);
void player_change_speed(struct player *player, int doublings);

/* These pause. A record is shown as just written; -1 is before the first. */
void player_seek_record(struct player *player, int64_t record);
void player_seek_time(struct player *player, int64_t time); /* in whichever run that falls */

void player_rewind(struct player *player);

/* The present if live. Else the end of this run, and from there the end of the last. */
void player_finish(struct player *player);

/* Shows the run at its end. */
void player_show_run(struct player *player, const struct run *run);

/* At the same moment if there are times, else at the end of `run`, which may be NULL. */
void player_show_source(struct player *player, const struct source *source, const struct run *run);
