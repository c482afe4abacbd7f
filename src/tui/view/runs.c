/* How long each of a source's runs took: a chart of them all, what stands out, and a list. */
#include "tui/state/runs.h"

#include "base/text.h"
#include "model/diagnosis/pace.h"
#include "model/diagnosis/slow_text.h"
#include "model/summary/timing.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"
#include "tui/widget/graph.h"
#include "tui/widget/table.h"

enum {
    NUMBER,
    STARTED,
    TOOK,
    RATIO,
    STATE,
    BIND,
    DEVICE,
    VALIDATE,
    PROGRAM,
    NOTE,
    COLUMN_COUNT
};

static const struct column COLUMNS[COLUMN_COUNT] = {
    [NUMBER] = {"run", 7, ALIGN_RIGHT, 0, 0},      [STARTED] = {"started", 8, ALIGN_LEFT, 2, 0},
    [TOOK] = {"took", 10, ALIGN_RIGHT, 0, 0},      [RATIO] = {"/usual", 6, ALIGN_RIGHT, 1, 0},
    [STATE] = {"state", 8, ALIGN_LEFT, 0, 0},      [BIND] = {"bind", 7, ALIGN_RIGHT, 4, 0},
    [DEVICE] = {"device", 7, ALIGN_RIGHT, 3, 0},   [VALIDATE] = {"validate", 8, ALIGN_RIGHT, 5, 0},
    [PROGRAM] = {"program", 8, ALIGN_LEFT, 6, 16}, [NOTE] = {"verdict", 20, ALIGN_LEFT, 7, 200},
};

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
    AXIS_WIDTH = 8,
    CHART_ROWS_LIMIT = 8,
    FINDING_ROWS_LIMIT = 3,
    CLIPPED_RATIO = 3 /* with `s`, the top of the chart, in medians */
};

typedef ARRAY(const struct run *) run_list;

static int compare_longest(const void *left, const void *right)
{
    const struct run *const a = *(const struct run *const *)left;
    const struct run *const b = *(const struct run *const *)right;
    const int64_t a_age = run_age_at(a, a->last_seen);
    const int64_t b_age = run_age_at(b, b->last_seen);
    return a_age != b_age ? (a_age < b_age) - (a_age > b_age)
                          : (a->number < b->number) - (a->number > b->number);
}

static run_list list_runs(const struct source *source, const struct view_state *state)
{
    run_list runs = {0};
    ARRAY_RESERVE(&runs, source->runs.count + 1);
    for (size_t i = source->runs.count; i-- > 0;) {
        const struct run *const run = source->runs.items[i];
        if (state->mode == MODE_ALL || run->failed || !run->ended ||
            timed_run_is_slow(run_timed(run)))
            ARRAY_PUSH(&runs, run);
    }
    if (state->sort == ORDER_LONGEST)
        qsort(runs.items, runs.count, ARRAY_ITEM_SIZE(&runs), compare_longest);
    return runs;
}

static int row_of(const run_list *runs, const struct run *run)
{
    for (size_t i = 0; i < runs->count; i++)
        if (runs->items[i] == run)
            return (int)i;
    return -1;
}

static void draw_row(const void *context, int index, struct table_row row)
{
    const struct run *const run = ((const run_list *)context)->items[index];
    const struct timed_run *const timed = run_timed(run);
    const struct run_timing *const timing = &timed->timing;
    const enum verdict_kind kind = run_summary_of(run, UNKNOWN).kind;
    const bool slow = timed_run_is_slow(timed);
    const int64_t age = run_age_at(run, run->last_seen);
    const char *const mark = !figure_known(timing->duration) ? ">" : timing->exact ? "" : "~";

    table_text(row, NUMBER, STYLE_PLAIN, label_of("%lld", (long long)run->number).text);
    if (time_is_unix(timing->started))
        table_text(row, STARTED, STYLE_DIM, format_time(timing->started).text);
    table_text(row, TOOK, slow ? STYLE_WARN : STYLE_PLAIN,
               label_of("%s%s", figure_known(age) ? mark : "", format_duration(age).text).text);
    if (slow)
        table_text(row, RATIO, STYLE_WARN,
                   label_of("%sx", format_ratio(age, timed->slow.usual).text).text);
    if (slow && kind == VERDICT_FINISHED)
        table_text(row, STATE, STYLE_WARN, "SLOW");
    else
        table_text(row, STATE, status_severity_style(verdict_kind_severity(kind)),
                   verdict_kind_banner(kind));
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++) {
        const bool grew = figure_known(timed->slow.usual_phase) && timed->slow.phase == phase;
        if (figure_known(timing->phases[phase]))
            table_text(row, BIND + (int)phase, grew ? STYLE_WARN : STYLE_DIM,
                       format_duration(timing->phases[phase]).text);
    }
    if (timing->has_program)
        table_text(row, PROGRAM, STYLE_DIM, program_label(timing->program).text);
    table_text(row, NOTE, verdict_kind_is_bad(kind) ? STYLE_PLAIN : STYLE_DIM,
               verdict_kind_key(kind));
}

/* A column stands for one or more stretches, and is as high as their longest run. */
static void draw_chart(const struct frame_data *frame, bool clipped, struct canvas canvas)
{
    const struct run_series *const series = &frame->source->series;
    struct canvas labels = canvas_take_bottom(&canvas, 1);
    const struct canvas axis = canvas_take_left(&canvas, AXIS_WIDTH);
    canvas_take_left(&canvas, 1);
    canvas_take_left(&labels, AXIS_WIDTH + 1);
    const int columns = int_min(canvas.width - 1, (int)series->stretches.count);
    if (columns <= 0)
        return;
    const struct run_stretch all = run_series_column(series, 0, 1);
    const int64_t median = program_summary_of(timing_main_program(frame->source)).median;
    const int64_t top = figure_max(
        clipped && median < all.longest / CLIPPED_RATIO ? CLIPPED_RATIO * median : all.longest, 1);
    const int step = int_min((canvas.width - 1) / columns, 3);
    labels = canvas_part(labels, 0, 0, int_max(columns * step, 24), 1);
    canvas_align(axis, ALIGN_RIGHT, STYLE_DIM, format_duration(top).text);
    canvas_print(labels, 0, 0, STYLE_DIM, "run %lld", (long long)all.first);
    if (columns * step >= 24)
        canvas_align(labels, ALIGN_RIGHT, STYLE_DIM, label_of("%lld", (long long)all.last).text);

    for (int x = 0; x < columns; x++) {
        const struct run_stretch column = run_series_column(series, (size_t)x, (size_t)columns);
        const enum style style = column.failed ? STYLE_BAD : column.slow ? STYLE_WARN : STYLE_CALM;
        for (int part = 0; part < int_max(step - 1, 1); part++)
            graph_column(canvas, x * step + part, (double)column.longest / (double)top, style);
        const int64_t shown = frame->run ? frame->run->number : UNKNOWN;
        if (shown < column.first || shown > column.last)
            continue;
        const bool is_free =
            canvas_is_blank(labels, x * step, 0) && canvas_is_blank(labels, x * step + 1, 0);
        if (!is_free)
            canvas_fill(x * step < labels.width / 2
                            ? canvas_part(labels, 0, 0, labels.width / 2, 1)
                            : canvas_part(labels, labels.width / 2, 0, labels.width, 1),
                        STYLE_PLAIN, ' ');
        canvas_put(labels, x * step, 0, STYLE_STRONG, '^');
    }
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
        draw_chart(frame, state->scale == SCALE_DATA,
                   canvas_take_top(&canvas, 1 + int_min(canvas.height / 4, CHART_ROWS_LIMIT)));
    draw_findings(frame->source, &canvas);

    run_list runs = list_runs(frame->source, state);
    const int row = row_of(&runs, frame->run);
    state->list.selected = row;
    const struct table table = {
        COLUMNS,  COLUMN_COUNT, (int)runs.count, state->sort == ORDER_LONGEST ? TOOK : NUMBER,
        draw_row, &runs,        row < 0};
    table_draw(&table, canvas, &state->list);
    ARRAY_FREE(&runs);
}

/* The selection is the playhead's run, so the verdict above is always the selected row's. */
static bool select_run(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct list *const list = &ui_view_state(ui)->list;
    run_list runs = list_runs(frame->source, ui_view_state(ui));
    list->selected = row_of(&runs, frame->run);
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
