/* Writes all that an app's feeds send to a capture, promptly, and tells the user how it goes. */
#pragma once

#include "app/app.h"
#include "capture/writer.h"

struct recorder {
    struct app *app;
    struct capture_writer *writer; /* NULL once it has failed */
    struct event *flush_timer;
    struct event *urgent_flush;
    int64_t opened_at;
    int64_t flushed_at;
    int64_t records;
    int64_t runs;
    int64_t bad_runs;
    bool shows_status;
    bool failed;
    struct error failure;
};

/* It must not be moved while it is open. A failure to write breaks the app's loop. */
bool recorder_open(struct recorder *recorder, struct app *app, bool shows_status,
                   struct error *error);

/* Ends the capture. False if any of it could not be written. */
bool recorder_close(struct recorder *recorder, struct error *error);

/* Closes it and removes the file, for a recording that never got started. */
void recorder_abandon(struct recorder *recorder);
