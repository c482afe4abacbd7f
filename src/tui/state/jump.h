/* Moves the playhead to a position that the user typed, or to the next alert. */
#pragma once

#include "tui/state/player.h"

/*
 * Moves to a record ("120"), a share of the run ("50%"), a time into it ("2.5s"), a time of day
 * ("14:03:27") or a run ("run 12"). With a sign, a record or a time is counted from `here`.
 */
bool jump_to_typed(struct player *player, const struct snapshot *here, const char *text,
                   struct error *error);

/* To the next (1) or previous (-1) alert, stall or failure of the run. False if there is none. */
bool jump_to_alert(struct player *player, const struct snapshot *here, int direction);

/* To the moment at which the pause had lasted long enough to count as a stall. */
void jump_to_stall(struct player *player, const struct stall *stall);
