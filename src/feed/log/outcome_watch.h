/*
 * An error or a wait matters only if the job then failed. After one, this looks for the next sign
 * of how things went. At other times it does nothing, so a healthy log costs nothing.
 */
#pragma once

#include "feed/log/scanner.h"
#include "model/event/log_entry.h"

/* A zeroed one is not watching. */
struct outcome_watch {
    enum {
        WATCH_OFF,
        WATCH_RUN,  /* the run that logged it may still be going */
        WATCH_LATER /* that run is over */
    } state;
    int64_t since;  /* the time stamp of the entry that is watched */
    bool has_parts; /* the log times a run's parts, so a good run would show its device time */
};

void outcome_watch_add_keywords(struct keywords *keywords, int tag);

/* Tells it of each entry that is sent. */
void outcome_watch_note(struct outcome_watch *watch, const struct log_entry *entry);

/* True if this row, as text, shows the outcome: LOG_WENT_ON, LOG_RUN_OVER or LOG_JOB_FAILED. */
bool outcome_watch_read(struct outcome_watch *watch, const char *text, enum log_kind *outcome);
