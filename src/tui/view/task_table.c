#include "tui/view/task_table.h"

#include <inttypes.h>
#include <string.h>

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
};

struct tasks {
    const struct run *run;
    const struct unfinished *unfinished;
};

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
    const struct task_row *const row = &tasks->unfinished->tasks.items[index];
    char *const state = task_row_describe(row);
    draw_kernel(tasks->unfinished, index, table_cell(cells, KERNEL));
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
    ARRAY_EACH (row, &tasks->unfinished->tasks) {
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

void task_table_draw(const struct run *run, const struct unfinished *unfinished,
                     struct canvas canvas, struct list *list)
{
    const struct tasks tasks = {run, unfinished};
    struct column columns[COLUMN_COUNT];
    const size_t column_count = fit_columns(&tasks, canvas.width, columns);
    const struct table table = {columns,        column_count, (int)unfinished->tasks.count,
                                TABLE_UNSORTED, draw_row,     &tasks,
                                list == NULL};
    table_draw(&table, canvas, list ? list : &(struct list){0});
}
