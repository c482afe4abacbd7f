/* The table of a source's runs and their times, for the Runs view and the main screen. */
#pragma once

#include "model/run/session.h"
#include "tui/widget/list.h"

typedef ARRAY(const struct run *) run_list;

/* The latest first, unless by length. A notable run is slow, has failed, or still goes on. */
run_list run_table_list(const struct source *source, bool only_notable, bool longest_first);

/* -1 if it is not listed. */
int run_table_row_of(const run_list *runs, const struct run *run);

/* Titles, then the rows. `list->selected` is shown unless it is negative. */
void run_table_draw(const run_list *runs, bool longest_first, struct canvas canvas,
                    struct list *list);
