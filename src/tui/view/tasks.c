/* A stalled run's cores, and its unfinished tasks as a tree of who waits for whom. */
#include <inttypes.h>
#include <string.h>

#include "tui/view/core_grid.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"
#include "tui/widget/document.h"
#include "tui/widget/table.h"

enum {
    KERNEL,
    RING,
    TASK,
    STATE,
    SCOPE,
    COLUMN_COUNT
};

static const struct column COLUMNS[COLUMN_COUNT] = {
    [KERNEL] = {"kernel", 12, ALIGN_LEFT, 0, 12}, [RING] = {"ring", 4, ALIGN_RIGHT, 2, 0},
    [TASK] = {"task", 4, ALIGN_RIGHT, 0, 0},      [STATE] = {"state", 12, ALIGN_LEFT, 1, 12},
    [SCOPE] = {"scope", 5, ALIGN_END, 3, 5},
};

enum {
    DEEPEST_SHOWN = 6, /* a long chain would push the names off the screen */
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

static const char *site_of(const struct tasks *tasks, const struct task_row *row)
{
    return figure_known(row->holder.record) ? run_site_label(tasks->run, row->holder.site) : "";
}

static bool has_later_sibling(const struct unfinished *unfinished, int index, int depth)
{
    for (size_t i = (size_t)index + 1; i < unfinished->tasks.count; i++)
        if (unfinished->tasks.items[i].depth <= depth)
            return unfinished->tasks.items[i].depth == depth;
    return false;
}

static void draw_kernel(const struct unfinished *unfinished, int index, struct canvas cell)
{
    const struct task_row *const row = &unfinished->tasks.items[index];
    const int first = int_max(row->depth - DEEPEST_SHOWN, 0) + 1;
    canvas_put(canvas_take_left(&cell, 2), 0, 0, STYLE_BAD, row->is_stuck ? U'●' : U' ');
    for (int depth = first; depth <= row->depth; depth++) {
        const bool more = has_later_sibling(unfinished, index, depth);
        canvas_put(canvas_take_left(&cell, 2), 0, 0, STYLE_DIM,
                   depth == first && first > 1 ? U'…'
                   : depth == row->depth       ? (more ? U'├' : U'└')
                                               : (more ? U'│' : U' '));
    }
    canvas_text(cell, 0, 0, row->is_stuck ? STYLE_STRONG : STYLE_PLAIN,
                row->kernel.name ? row->kernel.name : kernel_label(row->kernel).text);
}

static void draw_row(const void *context, int index, struct table_row cells)
{
    const struct tasks *const tasks = context;
    const struct task_row *const row = &tasks->unfinished.tasks.items[index];
    char *const state = task_row_describe(row);
    draw_kernel(&tasks->unfinished, index, table_cell(cells, KERNEL));
    table_text(cells, RING, STYLE_DIM, format_exact(row->ring).text);
    table_text(cells, TASK, STYLE_PLAIN, label_of("%" PRId64, row->number).text);
    table_text(cells, STATE, row->is_stuck ? STYLE_BAD : STYLE_PLAIN, state);
    table_text(cells, SCOPE, STYLE_PLAIN, site_of(tasks, row));
    free(state);
}

/* Returns how many of them to show: without scope stats no task has a scope. */
static size_t fit_columns(const struct tasks *tasks, int width, struct column columns[COLUMN_COUNT])
{
    bool has_scopes = false;
    memcpy(columns, COLUMNS, sizeof COLUMNS);
    ARRAY_EACH (row, &tasks->unfinished.tasks) {
        char *const state = task_row_describe(row);
        const size_t name = strlen(row->kernel.name ? row->kernel.name : "kernel 1023");
        column_fit(&columns[KERNEL], 2 + 2 * int_min(row->depth, DEEPEST_SHOWN) + (int)name,
                   width / 4);
        column_fit(&columns[TASK], (int)strlen(format_exact(row->number).text), width);
        column_fit(&columns[STATE], (int)strlen(state), width / 3);
        column_fit(&columns[SCOPE], (int)strlen(site_of(tasks, row)), width / 6);
        has_scopes |= figure_known(row->holder.record);
        free(state);
    }
    return has_scopes ? COLUMN_COUNT : SCOPE;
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
    struct column columns[COLUMN_COUNT];
    const size_t column_count = fit_columns(tasks, canvas.width, columns);
    const struct table table = {columns,  column_count, count, TABLE_UNSORTED,
                                draw_row, tasks,        false};
    table_draw(&table, canvas, &state->list);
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
           run_site_label(frame->run, (uint16_t)ui->pick.site), format_exact(ui->pick.peak).text);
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
