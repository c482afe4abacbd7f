/* The table of a run's unfinished tasks, for the Tasks view and the main screen. */
#pragma once

#include "model/diagnosis/unfinished.h"
#include "tui/widget/list.h"

/* Titles, then the tree of who waits for whom. With a NULL `list`, its start and no selection. */
void task_table_draw(const struct run *run, const struct unfinished *unfinished,
                     struct canvas canvas, struct list *list);
