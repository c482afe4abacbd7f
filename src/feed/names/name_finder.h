/*
 * Follows the events of a session, and when one shows a stalled task, sends the files that name
 * its kernel. While no run stalls it reads nothing.
 */
#pragma once

#include "model/event/event.h"

struct name_finder;

struct name_finder *name_finder_new(struct sink sink);
void name_finder_free(struct name_finder *finder);

/* A path from --names: a file, or a folder that holds some. It fails if they can't be used. */
bool name_finder_add_given(struct name_finder *finder, const char *path, struct error *error);

/* A folder that the user named as input. */
void name_finder_add_folder(struct name_finder *finder, const char *folder);

/* Call it once every sink has taken the event, as it may send more. */
bool name_finder_take(struct name_finder *finder, const struct feed_event *event,
                      struct error *error);
