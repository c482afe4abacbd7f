/* The unfinished tasks of a run that stands still, the stuck one first; with room, its cores too.
 */
#include "model/diagnosis/blamed_gauge.h"
#include "tui/pane/pane.h"
#include "tui/view/core_grid.h"
#include "tui/view/task_table.h"

enum {
    USEFUL_TASKS = 3,
    GRID_ROWS = 1 + UNIT_COUNT,
    LEAST_HEIGHT_FOR_GRID = 28, /* of the whole main screen */
};

struct tasks {
    const struct run *run;
    struct unfinished unfinished;
    int table_rows;
};

static void close_pane(void *data)
{
    unfinished_free(&((struct tasks *)data)->unfinished);
    free(data);
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    (void)ui;
    const struct verdict *const verdict = frame_verdict(frame);
    if (!frame->run || verdict_kind_severity(verdict->kind) < SEVERITY_STALL)
        return NULL;
    struct tasks *const tasks = memory_new(1, sizeof *tasks);
    tasks->run = frame->run;
    unfinished_of(&tasks->unfinished, frame_judged(frame), verdict->stuck.id);
    const int count = (int)tasks->unfinished.tasks.count;
    if (count == 0) {
        close_pane(tasks);
        return NULL;
    }

    const bool has_grid =
        canvas.height >= LEAST_HEIGHT_FOR_GRID && core_grid_has_cores(&tasks->unfinished);
    tasks->table_rows = 1 + int_min(count, canvas.height / 3);
    *rows = (struct pane_rows){
        .least = 2,
        .useful = 1 + int_min(count, USEFUL_TASKS),
        .all = tasks->table_rows + (has_grid ? GRID_ROWS : 0),
        .priority = verdict_blames_pool(verdict, verdict->pool) ? 0 : PRIORITY_CAUSE};
    return tasks;
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    const struct tasks *const tasks = data;
    char *const counts = unfinished_describe_counts(&tasks->unfinished);
    pane_draw_title(title, "tasks", counts, pane_hint(VIEW_TASKS, "all").text);
    free(counts);
    if (body.height >= tasks->table_rows + GRID_ROWS) {
        struct canvas grid = canvas_take_bottom(&body, GRID_ROWS);
        core_grid_draw(&tasks->unfinished, UNKNOWN, &grid);
    }
    task_table_draw(tasks->run, &tasks->unfinished, body, NULL);
}

const struct pane TASKS_PANE = {open_pane, draw, close_pane};
