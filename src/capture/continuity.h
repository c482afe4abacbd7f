/* What a reader of a capture keeps from frame to frame, to deal with what is missing or repeated.
 */
#pragma once

#include "capture/open_runs.h"

/* A zeroed one is ready. */
struct continuity {
    struct open_runs open_runs;
    bool missed_frames; /* so an event may be about something that was never announced */
    bool follows_gap;   /* the last frames that were missed are a known gap, and no damage */
    bool was_restarted;
    void *entries; /* a tsearch(3) tree: the hashes of the log entries so far */
    size_t entry_count;
};

/* False for an event that is to be left out. */
bool continuity_admit(struct continuity *continuity, const struct feed_event *event);

/* Frames are missing here. Each context will be sent again. */
void continuity_break(struct continuity *continuity, bool is_known_gap);

/* Warns of the gap, and ends all that was open: what lasted beyond it is announced again. */
bool continuity_send_gap(struct continuity *continuity, const struct gap *gap, const char *path,
                         const char *cause, struct sink sink, struct error *error);

/* Ends the open runs as not seen. */
bool continuity_end_runs(const struct continuity *continuity, struct sink sink,
                         struct error *error);

void continuity_free(struct continuity *continuity);
