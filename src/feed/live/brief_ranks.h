/*
 * A wrapped job's process can start, run and exit between two looks. If it wrote a scope stats
 * file, that is read when the job is over.
 */
#pragma once

#include "feed/live/output_files.h"

struct brief_ranks {
    string_list watched; /* the folders of the ranks that were seen */
    struct output_files *files;
    bool is_done;
};

/* Takes the output prefix of a run that was seen. */
void brief_ranks_note(struct brief_ranks *ranks, const char *prefix);

/* `since` is when the job started, on the axis of clock_now(). FEED_BUSY until all is read. */
enum feed_state brief_ranks_step(struct brief_ranks *ranks, int64_t since, struct sink sink,
                                 struct error *error);
void brief_ranks_free(struct brief_ranks *ranks);
