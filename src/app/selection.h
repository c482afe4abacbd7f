/* What --since, --until and --run leave of the files that are read. */
#pragma once

#include "app/run_filter.h"
#include "app/time_filter.h"
#include "feed/feed.h"

/* A zeroed one may be freed. It must not be moved once it is open. */
struct selection {
    struct sink sink; /* where the files' events go */
    struct time_filter times;
    struct run_filter runs;
    struct feed files;
};

/* Fails for a time that makes no sense, or that the captures don't reach. */
bool selection_open(struct selection *selection, const struct options *options, struct sink sink,
                    struct error *error);

/* The same feed, but one that at its end sends what --run has held back. */
struct feed selection_feed(struct selection *selection, struct feed files);
void selection_free(struct selection *selection);
