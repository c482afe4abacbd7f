#include "output/html/task_table.h"

#include <inttypes.h>

#include "base/integer.h"
#include "output/html/markup.h"

enum {
    ROWS_SHOWN = 32,
    DEEPEST_INDENT = 8
};

static void add_row(struct buffer *page, const struct run *run, const struct task_row *row,
                    bool with_scope)
{
    char *const state = task_row_describe(row);
    buffer_add_text(page, "<tr><th>");
    for (int depth = int_min(row->depth, DEEPEST_INDENT); depth > 0; depth--)
        buffer_add_text(page, depth > 1 ? "&emsp;" : "&#x2514; ");
    markup_text(page, row->kernel.name ? row->kernel.name : kernel_label(row->kernel).text);
    buffer_format(page, "<td class=n>%d<td class=n>%" PRId64 "<td class=wide>%s", row->ring,
                  row->number, row->is_stuck ? "<b class=crit>stuck:</b> " : "");
    markup_text(page, state);
    buffer_add_text(page, with_scope ? "<td class=site>" : "");
    if (figure_known(row->holder.record))
        markup_site(page, run, row->holder.site);
    buffer_add_text(page, "\n");
    free(state);
}

void task_table_add(struct buffer *page, const struct run_report *report)
{
    const struct unfinished *const unfinished = &report->unfinished;
    const bool with_scope = report->run->records > 0;
    if (unfinished->tasks.count == 0 || unfinished->origin == TASKS_FROM_TIMEOUT)
        return;
    buffer_format(page,
                  "<h2>Unfinished tasks</h2><div class=table><table><thead><tr><th>Kernel"
                  "<th class=n>Ring<th class=n>Task<th>State%s<tbody>\n",
                  with_scope ? "<th>Submitted by" : "");
    for (size_t i = 0; i < unfinished->tasks.count && i < ROWS_SHOWN; i++)
        add_row(page, report->run, &unfinished->tasks.items[i], with_scope);
    if (unfinished->tasks.count > ROWS_SHOWN)
        buffer_format(page,
                      "<tr><td colspan=4>and %zu more, which <code>report --json</code> lists\n",
                      unfinished->tasks.count - ROWS_SHOWN);
    buffer_add_text(page, "</table></div>\n");
}
