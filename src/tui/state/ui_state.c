#include "tui/state/ui_state.h"

#include <stdarg.h>
#include <stdio.h>

void ui_open(struct ui_state *ui, enum view_id view)
{
    if (view == ui->view)
        return;
    if (ui->trail.count == VIEW_COUNT)
        ARRAY_REMOVE(&ui->trail, 0, 1);
    ARRAY_PUSH(&ui->trail, ui->view);
    ui->view = view;
}

void ui_say(struct ui_state *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ui->message, sizeof ui->message, format, arguments);
    va_end(arguments);
}

void ui_show_rank(struct ui_state *ui, const struct job_rank *rank)
{
    player_show_source(&ui->player, rank->run ? rank->run->source : rank->source, rank->run);
    ui->source_chosen = true;
}

void ui_seek(struct ui_state *ui, int64_t record)
{
    const struct run *const run = player_run(&ui->player);
    const int64_t first = run ? history_first_record(run) : 0;
    player_seek_record(&ui->player, figure_max(record, 0));
    if (record < first && first > 0)
        ui_say(ui, "Only the peaks are left before record %s: --history keeps more",
               format_exact(first).text);
}

void ui_free(struct ui_state *ui)
{
    for (int view = 0; view < VIEW_COUNT; view++) {
        chart_columns_free(&ui->views[view].chart);
        clock_columns_free(&ui->views[view].clock);
    }
    chart_columns_free(&ui->outline);
    sites_so_far_free(&ui->sites);
    source_tree_free(ui->source_tree);
    free(ui->code_site);
    job_cache_free(&ui->jobs);
    ARRAY_FREE(&ui->trail);
}
