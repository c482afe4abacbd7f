/* A view fills the middle of the dashboard. Each is one file, and one row in dashboard.c. */
#pragma once

#include "tui/keys.h"
#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

struct view {
    const char *name;
    const char *hints; /* for the key bar, as chrome_hints() takes them, with a '|' after each */
    const char *hints_with_no_pool; /* used instead, if not NULL, while no pool is selected */
    enum {
        NEEDS_RUN,
        NEEDS_RUN_OR_JOB,
        NEEDS_SOURCE,
        NEEDS_NOTHING
    } needs;
    bool has_no_verdict; /* it takes the verdict's rows too */
    bool filters;

    /* Draws it, and fills in ui->pick. */
    void (*draw)(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas);
    /* Gets each action first. False leaves it to navigate(). */
    bool (*act)(struct ui_state *ui, const struct frame_data *frame, int action);
};

extern const struct view MAIN_VIEW;
extern const struct view PEAKS_VIEW;
extern const struct view SCOPES_VIEW;
extern const struct view CHART_VIEW;
extern const struct view DIAGNOSIS_VIEW;
extern const struct view LEDGER_VIEW;
extern const struct view DEVICES_VIEW;
extern const struct view TASKS_VIEW;
extern const struct view JOB_VIEW;
extern const struct view RUNS_VIEW;
extern const struct view HELP_VIEW;
extern const struct view CODE_VIEW;

/* The lines around a site, as the Code view shows them. Only with ui->source_tree. */
void code_draw(struct ui_state *ui, const char *site, struct canvas canvas, struct list *list);

/* Takes `<` and `>` for a view with `orders` ways to sort. */
bool view_sort(struct view_state *state, int action, int orders);

bool view_filter_passes(const struct view_state *state, const char *text);

/* Takes a row for a title, what the view is filtered by, and the view's own keys. */
void view_draw_heading(struct canvas *canvas, const struct view_state *state, const char *title,
                       const char *hints);

/* "Peaks of the whole run", or "Peaks up to record 120" when the playhead is before the end. */
void view_draw_heading_so_far(struct canvas *canvas, const struct view_state *state,
                              const struct snapshot *shown, const char *subject, const char *hints);

/* In place of a view that needs records, says why there are none. */
void view_draw_no_records(const struct frame_data *frame, struct canvas canvas);

/* For a view that is one scrolling text. */
bool view_scroll(struct ui_state *ui, const struct frame_data *frame, int action);
