/* The feed for -f: a file as it grows, a capture across its parts, a folder as runs appear. */
#pragma once

#include "feed/feed.h"

/* Fails if the path can't be opened. `instance` tells apart the paths of one session. */
bool follow_feed_open(const char *path, uint64_t instance, struct sink sink, struct feed *feed,
                      struct error *error);
