/* How long each of a source's runs took: a chart of them all, what stands out, and a list. */
#include "base/text.h"
#include "model/summary/timing.h"
#include "tui/view/run_chart.h"
#include "tui/view/run_table.h"
#include "tui/view/view.h"

enum order {
    ORDER_LATEST,
    ORDER_LONGEST,
    ORDER_COUNT
};

enum mode {
    MODE_ALL,
    MODE_NOTABLE
};

enum {
    CHART_ROWS_LIMIT = 8,
    FINDING_ROWS_LIMIT = 3,
};

static run_list list_runs(const struct source *source, const struct view_state *state)
{
    return run_table_list(source, state->mode == MODE_NOTABLE, state->sort == ORDER_LONGEST);
}

static void draw_heading(const struct source *source, const struct view_state *state,
                         struct canvas *canvas)
{
    const struct program_times *const main = timing_main_program(source);
    const int64_t count = source_run_count(source) + source->evicted.count;
    struct buffer title = {0};
    buffer_format(&title, "%s run%s", format_exact(count).text, text_plural(count));
    if (main && source->series.programs.count == 1) {
        const struct program_summary program = program_summary_of(main);
        buffer_format(&title, ", median %s, p99 %s", format_duration(program.median).text,
                      format_duration(program.p99).text);
    } else if (main) {
        buffer_format(&title, " of %zu programs", source->series.programs.count);
    }
    view_draw_heading(canvas, state, buffer_text(&title),
                      state->mode == MODE_ALL ? "s:scale|<>:sort|m:slow only"
                                              : "s:scale|<>:sort|m:all");
    buffer_free(&title);
}

static void draw_findings(const struct source *source, struct canvas *canvas)
{
    string_list lines = {0};
    if (source->runs_missed > 0)
        string_list_add(&lines, "%s run%s came and went unseen",
                        format_exact(source->runs_missed).text, text_plural(source->runs_missed));
    timing_list_findings(&lines, source);
    const size_t notable = lines.count;
    for (size_t i = 0; source->series.programs.count > 1 && i < source->series.programs.count;
         i++) {
        const struct program_summary program = program_summary_of(source->series.programs.items[i]);
        string_list_add(&lines, "program %s: %s run%s, median %s, p99 %s, longest %s",
                        program.name.text, format_exact(program.count).text,
                        text_plural(program.count), format_duration(program.median).text,
                        format_duration(program.p99).text, format_duration(program.max).text);
    }
    if (source->series.programs.count == 0 && source->info.kind != SOURCE_PROCESS)
        string_list_add(&lines,
                        "A scope stats file has no times: add the job's output with --log FILE.");
    const size_t rows =
        (size_t)int_max(int_min(FINDING_ROWS_LIMIT, canvas->height - 4), canvas->height / 4);
    for (size_t i = 0; i < lines.count && i < rows; i++)
        canvas_text(canvas_take_top(canvas, 1), 1, 0, i < notable ? STYLE_WARN : STYLE_DIM,
                    lines.items[i]);
    string_list_free(&lines);
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct view_state *const state = ui_view_state(ui);
    draw_heading(frame->source, state, &canvas);
    if (frame->source->series.stretches.count > 1 && canvas.height >= 9)
        run_chart_draw(frame, state->scale == SCALE_DATA,
                       canvas_take_top(&canvas, 1 + int_min(canvas.height / 4, CHART_ROWS_LIMIT)));
    draw_findings(frame->source, &canvas);

    run_list runs = list_runs(frame->source, state);
    state->list.selected = run_table_row_of(&runs, frame->run);
    run_table_draw(&runs, state->sort == ORDER_LONGEST, canvas, &state->list);
    ARRAY_FREE(&runs);
}

/* The selection is the playhead's run, so the verdict above is always the selected row's. */
static bool select_run(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct list *const list = &ui_view_state(ui)->list;
    run_list runs = list_runs(frame->source, ui_view_state(ui));
    list->selected = run_table_row_of(&runs, frame->run);
    list->count = (int)runs.count;
    const bool moved = list_select(list, action);
    if (moved && runs.count > 0)
        player_show_run(&ui->player, runs.items[int_clamp(list->selected, 0, list->count - 1)]);
    ARRAY_FREE(&runs);
    return moved;
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct view_state *const state = ui_view_state(ui);
    if (!frame->source)
        return false;
    const struct run *const slowest =
        action == ACTION_PEAK ? timing_slowest_run(frame->source) : NULL;
    if (slowest)
        player_show_run(&ui->player, slowest);
    else if (action == ACTION_OPEN)
        ui_open(ui, VIEW_MAIN);
    else if (action == ACTION_MODE)
        state->mode = state->mode == MODE_ALL ? MODE_NOTABLE : MODE_ALL;
    else if (action == ACTION_SCALE)
        state->scale = state->scale == SCALE_DATA ? SCALE_UNCHOSEN : SCALE_DATA;
    else
        return select_run(ui, frame, action) || view_sort(state, action, ORDER_COUNT);
    return true;
}

const struct view RUNS_VIEW = {
    .name = "Runs", .hints = "p:slowest|", .needs = NEEDS_SOURCE, .draw = draw, .act = act};
