/*
 * A pane is one part of the main screen, and is there only while it has something to show.
 * Each is one file, and one row in panes.c.
 */
#pragma once

#include "tui/pane/pane_layout.h"
#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

struct pane {
    /*
     * Gathers what the pane shows in this frame, and says how many rows that takes at the width of
     * `canvas`. Returns the data for draw() and close(), or NULL if there is nothing to show.
     * The frame has a source, but may have no run and no job.
     */
    void *(*open)(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                  struct pane_rows *rows);

    /* `title` is the line of the frame above `body`. On a tiny screen it is empty. */
    void (*draw)(void *data, struct canvas title, struct canvas body);
    void (*close)(void *data);
};

/* The pane's name, a summary or NULL, and a key hint as chrome_hints() takes it, if that fits. */
void pane_draw_title(struct canvas title, const char *name, const char *summary, const char *hint);

/* A hint that names the view's key: "8:all". */
struct label pane_hint(enum view_id view, const char *words);

extern const struct pane RANKS_PANE;
extern const struct pane TIMELINE_PANE;
extern const struct pane TASKS_PANE;
extern const struct pane RINGS_PANE;
extern const struct pane RUNS_PANE;
extern const struct pane EVIDENCE_PANE;
extern const struct pane SOURCE_PANE;
extern const struct pane HELP_PANE;
