/* A stalled run's cores, and its unfinished tasks as a tree of who waits for whom. */
#include "tui/view/core_grid.h"
#include "tui/view/task_table.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"
#include "tui/widget/document.h"

enum {
    ROWS_FOR_GRID = 12
};

struct tasks {
    const struct run *run;
    struct unfinished unfinished;
};

/* The same moment as the headline: in a replay that may be how the run ended. */
static struct tasks gather(const struct frame_data *frame)
{
    struct tasks tasks = {.run = frame->run};
    unfinished_of(&tasks.unfinished, frame_judged(frame), frame_verdict(frame)->stuck.id);
    return tasks;
}

static void draw_remarks(const struct unfinished *unfinished, struct canvas *canvas)
{
    struct document remarks = {0};
    ARRAY_EACH (note, &unfinished->notes)
        document_item(&remarks, STYLE_WARN, " !", 3, "%s", *note);
    ARRAY_EACH (hint, &unfinished->hints)
        document_item(&remarks, STYLE_DIM, " ›", 3, "%s", *hint);
    const int spare = canvas->height - 1 - (int)unfinished->tasks.count;
    const int rows =
        int_min(document_height(&remarks, *canvas), int_max(spare, canvas->height / 4));
    document_draw_from(&remarks, canvas_take_bottom(canvas, rows), 0);
    document_free(&remarks);
}

static void draw_tasks(struct ui_state *ui, const struct tasks *tasks, struct canvas canvas)
{
    const struct unfinished *const unfinished = &tasks->unfinished;
    struct view_state *const state = ui_view_state(ui);
    const int count = (int)unfinished->tasks.count;
    const struct task_row *const row =
        &unfinished->tasks.items[int_clamp(state->list.selected, 0, count - 1)];
    if (canvas.height >= ROWS_FOR_GRID)
        core_grid_draw(unfinished, row->is_stuck ? UNKNOWN : row->task.id, &canvas);

    char *const counts = unfinished_describe_counts(unfinished);
    view_draw_heading(&canvas, state, *counts ? counts : "Unfinished tasks",
                      figure_known(row->holder.record) ? "Enter:its scope" : "");
    free(counts);
    draw_remarks(unfinished, &canvas);
    task_table_draw(tasks->run, unfinished, canvas, &state->list);
    ui->pick = (struct pick){{RESOURCE_TASK_WINDOW, row->ring},
                             row->holder.record,
                             figure_known(row->holder.record) ? row->holder.site : NO_SITE};
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct tasks tasks = gather(frame);
    if (tasks.unfinished.tasks.count > 0) {
        draw_tasks(ui, &tasks, canvas);
    } else {
        view_draw_heading(&canvas, ui_view_state(ui), "Unfinished tasks", "");
        canvas = canvas_inset(canvas, 1, 0);
        canvas_text(canvas_take_top(&canvas, 1), 0, 0, STYLE_PLAIN, "None is known.");
        ARRAY_EACH (hint, &tasks.unfinished.hints)
            canvas_take_top(&canvas, document_wrap(canvas, STYLE_DIM, *hint));
    }
    unfinished_free(&tasks.unfinished);
}

/* The playhead stays at the stall, unless it has yet to reach the scope. */
static void open_scope(struct ui_state *ui, const struct frame_data *frame)
{
    if (frame_record(frame) < ui->pick.peak)
        ui_seek(ui, ui->pick.peak);
    ui->sought = ui->pick;
    ui->is_seeking = true;
    ui->views[VIEW_SCOPES].filter[0] = '\0';
    ui_open(ui, VIEW_SCOPES);
    ui_say(ui, "Submitted by %s, begun at record %s",
           run_site_label(frame->run, (uint16_t)ui->pick.site),
           run_record_label(frame->run, ui->pick.peak).text);
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    if (action != ACTION_OPEN)
        return list_select(&ui_view_state(ui)->list, action);
    if (ui->pick.site != NO_SITE)
        open_scope(ui, frame);
    else if (frame->run->records == 0)
        ui_say(ui, "A task's scope is known only with scope stats on (--enable-scope-stats)");
    else
        ui_say(ui, "The records don't show a scope for this");
    return true;
}

const struct view TASKS_VIEW = {.name = "Tasks", .hints = "v:code|", .draw = draw, .act = act};
