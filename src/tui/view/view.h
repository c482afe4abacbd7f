/* A view fills the middle of the dashboard. Each is one file, and one row in dashboard.c. */
#pragma once

#include "tui/keys.h"
#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

struct view {
    const char *name;
    const char *hints; /* for the key bar, as chrome_hints() takes them, with a '|' after each */
    enum {
        NEEDS_RUN,
        NEEDS_SOURCE,
        NEEDS_NOTHING
    } needs;
    bool has_no_verdict; /* it takes the verdict's rows too */
    bool filters;

    /* Draws it, and fills in desk->pick. */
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
extern const struct view HELP_VIEW;
extern const struct view CODE_VIEW;

/* The lines around a site, as the Code view shows them. Only with desk->source_tree. */
void code_draw(struct ui_state *ui, const char *site, struct canvas canvas, struct list *state);

/* Ring by ring, then the tensormap: the order of the main screen. Returns how many. */
int view_pools(const struct snapshot *snapshot, struct pool pools[POOL_LIMIT]);

/* Its place among them: the user's choice, else the one to blame, else the fullest. */
int view_chosen_pool(const struct ui_state *ui, const struct frame_data *frame,
                     const struct pool *pools, int count);

/* Takes Up and Down, to choose another. */
bool view_step_pool(struct ui_state *ui, const struct frame_data *frame, int action);

/* Takes `<` and `>` for a view with `orders` ways to sort. */
bool view_sort(struct view_state *state, int action, int orders);

bool view_filter_passes(const struct view_state *state, const char *text);

/* Takes a row for a title, what the view is filtered by, and the view's own keys. */
void view_draw_heading(struct canvas *canvas, const struct view_state *state, const char *title,
                       const char *hints);

/* For a view that is one scrolling text. */
bool view_scroll(struct ui_state *ui, const struct frame_data *frame, int action);
