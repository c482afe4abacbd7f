/* The feed that reads a capture on disk: all its parts in order, whichever of them was named. */
#pragma once

#include "capture/capture_files.h"
#include "feed/feed.h"

/* Takes `files` over. Frames that can't matter between the two times, if known, are not read. */
struct feed capture_feed_new(capture_files files, int64_t since, int64_t until, struct sink sink);
