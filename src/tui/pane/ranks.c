/* A job's ranks, the suspects first. The panes below it show the selected rank. */
#include "tui/pane/pane.h"
#include "tui/view/rank_table.h"

enum {
    USEFUL_RANKS = 4
};

struct ranks {
    const struct frame_data *frame;
    struct list *list;
};

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    if (!frame->job)
        return NULL;
    job_row_list listed = job_rows_of(frame->job, (size_t)int_max(canvas.height / 2, USEFUL_RANKS));
    const int count = (int)listed.count;
    ARRAY_FREE(&listed);
    *rows = (struct pane_rows){.least = 1 + int_min(count, 2),
                               .useful = 1 + int_min(count, USEFUL_RANKS),
                               .all = 1 + count,
                               .priority = PRIORITY_CAUSE};
    return memory_copy(&(struct ranks){frame, &ui->views[VIEW_MAIN].second_list},
                       sizeof(struct ranks));
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    const struct ranks *const ranks = data;
    const struct job *const job = ranks->frame->job;
    job_row_list listed = job_rows_of(job, (size_t)int_max(body.height - 1, 1));
    pane_draw_title(title, "ranks", job->kind == JOB_FINE ? job->summary : job->victims,
                    "Tab:next rank");
    ranks->list->selected = rank_table_row_of(job, &listed, ranks->frame);
    rank_table_draw(job, &listed, body, ranks->list);
    ARRAY_FREE(&listed);
}

const struct pane RANKS_PANE = {open_pane, draw, free};
