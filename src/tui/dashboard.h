/* The screen that shows a session: a verdict on top, one view, and the keys. */
#pragma once

#include "tui/screen.h"
#include "tui/state/ui_state.h"

struct dashboard_setup {
    struct session *session;
    bool live;              /* show the present, rather than play from the start */
    int64_t refresh;        /* the time between frames */
    const char *source_dir; /* or NULL */

    /* If it returns true, dashboard_report_save() must follow. */
    bool (*start_saving)(void *context, const char *path, struct error *error);

    /* Asked for each frame. May be NULL. */
    struct activity (*describe)(void *context);
    void *context;
};

struct dashboard;

struct dashboard *dashboard_new(const struct dashboard_setup *setup);
void dashboard_free(struct dashboard *dashboard);
struct screen dashboard_screen(struct dashboard *dashboard);

/* Says how a save ended. `failure` is NULL if it went well. */
void dashboard_report_save(struct dashboard *dashboard, const char *path, const char *failure);

/* New events are not to change the screen. */
bool dashboard_is_paused(const struct dashboard *dashboard);

/* No run has been on the screen yet, so the first should not wait for a refresh. */
bool dashboard_is_empty(const struct dashboard *dashboard);
