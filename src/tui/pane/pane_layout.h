/* Shares the main screen's rows among its panes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What a pane asks for, not counting its title. A zeroed one asks for nothing. */
struct pane_rows {
    int least;      /* with fewer, it is left out */
    int useful;     /* enough for what matters */
    int all;        /* enough for everything that it has to say */
    int most;       /* with its graphs as tall as is of any use; 0 if it has none */
    bool stretches; /* it can take rows that no pane asked for, and leaves none of them blank */
    int priority;   /* the highest is served first in each of those rounds; then the topmost */
};

enum {
    PANE_LIMIT = 8,
    PRIORITY_SPARE = -3, /* the pane is shown only in rows that the others have no use for */
    PRIORITY_CONTEXT = -2,
    PRIORITY_EVIDENCE = -1,
    PRIORITY_CAUSE = 1, /* the pane shows what the headline is about */
};

/*
 * Gives each pane its rows, or 0. A pane that gets any takes `title_rows` more. Unless no pane
 * asks for anything, every one of the `height` rows is given out.
 */
void pane_lay_out(const struct pane_rows *asked, size_t count, int height, int title_rows,
                  int *given);
