/* Keeps each source's series of run times, and its full runs few. */
#pragma once

#include "model/run/session.h"

/* Merges `timing` into the series, and into the full run if there is one. NULL if it is too old. */
struct timed_run *timed_runs_add(const struct session *session, struct source *source,
                                 const struct run_timing *timing);

/* Takes an event that a run, seen in memory or in a file, has just taken. */
void timed_runs_follow(const struct session *session, struct source *source, struct run *run,
                       const struct feed_event *event);

/* Notes the verdict of a run that has ended. Call it again when more is learnt of how it did. */
void timed_runs_judge(struct source *source, struct run *run);

void timed_runs_take_command(struct session *session, const struct command_end *end);

/* Gives up the old runs of which the series has all that is worth knowing. */
void timed_runs_fold(struct session *session, struct source *source);

/* Works out `runs_missed` from what the feed reported and what logs have made up for. */
void timed_runs_count_missed(struct source *source);
