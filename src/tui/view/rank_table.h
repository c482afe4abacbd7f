/* The table of a job's ranks, for the Job view and the main screen. */
#pragma once

#include "model/summary/job_rows.h"
#include "tui/state/frame_data.h"
#include "tui/widget/list.h"

/* The row that stands for the frame's source and run, or -1. */
int rank_table_row_of(const struct job *job, const job_row_list *rows,
                      const struct frame_data *frame);

/* Titles, then the rows. `list->selected` is shown unless it is negative. */
void rank_table_draw(const struct job *job, const job_row_list *rows, struct canvas canvas,
                     struct list *list);
