/* What each export format provides. */
#pragma once

#include "output/export/export.h"
#include "output/tracker.h"

struct export_format {
    const char *name;
    /* Returns the context for the rest, or NULL. The arguments outlive it. */
    void *(*open)(const struct export_request *request, const struct session *session,
                  struct error *error);
    /* Receives the runs. */
    struct tracker_ops runs;
    /* Gets every event first, for runs that only logs show. May be NULL. */
    void (*observe)(void *self, const struct feed_event *event);
    /* Is writing more pointless? */
    bool (*has_stopped)(const void *self);
    /* Every run has been released: puts the result in place. */
    bool (*finish)(void *self, struct error *error);
    /* Frees it, and discards what was not finished. */
    void (*close)(void *self);
};

extern const struct export_format JSONL_EXPORT;
extern const struct export_format CSV_EXPORT;
extern const struct export_format TRACE_EXPORT;
