/* The feed that reads files and folder trees, one file after another. */
#pragma once

#include "feed/file_feed.h"

/* A folder brings every run in it, and the *.log files beside each scope_stats/. */
struct feed paths_feed_new(struct sink sink);

/* Fails if the path can't be opened, so that the error comes before any screen appears. */
bool paths_feed_add(struct feed feed, const char *path, bool is_log, struct error *error);

/* Lets it skip the frames of a capture that are far outside these times, if they are known. */
void paths_feed_seek(struct feed feed, int64_t since, int64_t until);

/* Makes the feed name each file to `list` in place of reading it. */
typedef void file_lister(void *context, const char *path, enum file_role role);
void paths_feed_only_list(struct feed feed, file_lister *list, void *context);
