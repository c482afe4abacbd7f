/* Writes all that an app's feeds send to a capture, promptly, and acts on failures and stalls. */
#pragma once

#include "app/failure_hook.h"
#include "app/failure_watch.h"
#include "app/metrics_service.h"
#include "capture/writer.h"

struct recorder {
    struct app *app;
    struct capture_writer *writer; /* NULL once it has failed */
    struct failure_watch watch;
    struct failure_hook hook;
    struct metrics_service service;
    struct event *flush_timer;
    struct event *urgent_flush;
    struct event *check_timer;
    struct event *room; /* a stream's reader has made some */
    int64_t opened_at;
    int64_t flushed_at;
    int64_t records;
    int64_t failures;
    bool is_live; /* it goes on until it is stopped, so nothing may hold it up */
    bool is_resumed;
    bool shows_status;
    bool waits_for_disk;
    bool failed;
    struct error failure;
};

/* It must not be moved while it is open. A failure to write breaks the app's loop. */
bool recorder_open(struct recorder *recorder, struct app *app, bool shows_status,
                   struct error *error);

/* Ends the capture, then waits for --on-failure. False if any of it could not be written. */
bool recorder_close(struct recorder *recorder, struct error *error);

/* With --force: the earlier capture is still whole. */
bool recorder_has_replaced_nothing(const struct recorder *recorder);

/* For a recording that never got started: leaves no new file, and any older one as it was. */
void recorder_abandon(struct recorder *recorder);
