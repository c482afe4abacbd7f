#include <inttypes.h>

#include "base/integer.h"
#include "output/report/tasks_report.h"

enum {
    ROWS_SHOWN = 16,
    DEEPEST_INDENT = 6
};

static void write_row(FILE *out, const struct task_row *row, const struct run *run)
{
    char *const kernel = memory_format("%*s%s", 2 * int_min(row->depth, DEEPEST_INDENT), "",
                                       kernel_label(row->kernel).text);
    char *const state = task_row_describe(row);
    fprintf(out, "%c %4d %7" PRId64 "  %-26s %s", row->is_stuck ? '>' : ' ', row->ring, row->number,
            kernel, state);
    if (figure_known(row->holder.record))
        fprintf(out, "; %s", run_site_label(run, row->holder.site));
    fputc('\n', out);
    free(kernel);
    free(state);
}

void tasks_write_text(FILE *out, const struct run_report *report)
{
    const struct unfinished *const unfinished = &report->unfinished;
    if (unfinished->tasks.count == 0 || unfinished->origin == TASKS_FROM_TIMEOUT)
        return;
    fprintf(out, "\nUnfinished tasks\n  %4s %7s  %-26s %s\n", "ring", "task", "kernel", "state");
    for (size_t i = 0; i < unfinished->tasks.count && i < ROWS_SHOWN; i++)
        write_row(out, &unfinished->tasks.items[i], report->run);
    if (unfinished->tasks.count > ROWS_SHOWN)
        fprintf(out, "  and %zu more, which --json lists\n", unfinished->tasks.count - ROWS_SHOWN);
}
