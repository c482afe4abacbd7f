/* What every command shares: the loop, the session, and the feeds that the options ask for. */
#pragma once

#include "app/options.h"
#include "app/selection.h"
#include "feed/feed_scheduler.h"
#include "model/run/session.h"

struct app {
    const struct options *options;
    struct event_base *loop;
    struct session *session;
    struct feed_scheduler *scheduler;
    struct name_finder *names;
    struct selection selection;
    struct feed processes;    /* if it was added; app_run() follows logs only as long as it lasts */
    bool logs_end;            /* followed logs are read to their end, and then done */
    ARRAY(struct sink) sinks; /* each gets every event, after the session has */
    ARRAY(struct event *) stop_signals;
    bool has_screen; /* warnings and progress stay off standard error */
    bool shows_progress;
};

void app_open(struct app *app, const struct options *options, enum retention retention);
void app_close(struct app *app);

/* Where feeds send their events. */
struct sink app_sink(struct app *app);

/* The sink must last until it is removed, or until the app's loop has run for the last time. */
void app_add_sink(struct app *app, struct sink sink);
void app_remove_sink(struct app *app, const void *context);

enum app_span {
    APP_AS_IT_STANDS, /* read what there is now, and be done */
    APP_AS_IT_GOES,   /* keep watching */
};

/* Reads the files of --names. app_add_feeds() does that too. */
bool app_read_names(struct app *app, struct error *error);

/* Follows a log until `logs_end`. With `may_appear`, it need not be there yet. */
void app_follow_log(struct app *app, const char *path, bool may_appear);

/* Adds feeds for the paths, logs, process or hosts in the options; with none, every process. */
bool app_add_feeds(struct app *app, enum app_span span, struct error *error);

/* Runs the loop until the feeds are done, showing progress on a terminal. */
bool app_read_all(struct app *app, struct error *error);

/* From now on SIGINT, SIGTERM and SIGHUP end app_run(), in place of the process. */
void app_catch_stop_signals(struct app *app);

/*
 * Runs the loop until a stop signal comes or a sink breaks it, or until `is_over` holds.
 * False if a feed has failed.
 */
bool app_run(struct app *app, bool (*is_over)(const struct app *app), struct error *error);

/* False if a host of -H gave nothing. The others were still read, so ask this last. */
bool app_check_hosts(const struct app *app, struct error *error);
