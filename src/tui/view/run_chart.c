#include "tui/view/run_chart.h"

#include "model/diagnosis/pace.h"
#include "model/summary/timing.h"
#include "tui/widget/axis.h"
#include "tui/widget/graph.h"

enum {
    AXIS_WIDTH = 8,
    CLIPPED_RATIO = 3, /* the top of a clipped chart, in medians */
    WIDEST_COLUMN = 8,
    TOP_STEPS = 8, /* the top is rounded up by an eighth or so: a new longest run seldom moves it */
    LEAST_LABELS_WIDTH = 24,
};

typedef ARRAY(struct run_stretch) column_list;

/* While the playhead is within a run, the chart ends there, as it did at that time. */
static column_list list_columns(const struct frame_data *frame, int width)
{
    const struct run_series *const series = &frame->source->series;
    const struct run *const run = frame->run;
    const bool under_way = run && !frame_judged(frame)->ended;
    column_list columns = {0};

    /* In twos, fours and so on, so that the columns stay as they are while runs are added. */
    size_t per_column = 1;
    while (series->stretches.count > per_column * (size_t)int_max(width - 1, 1))
        per_column *= 2;
    for (size_t i = 0; i < series->stretches.count; i++) {
        const struct run_stretch *const stretch = &series->stretches.items[i];
        if (under_way && stretch->last >= run->number)
            break;
        if (i % per_column == 0)
            ARRAY_PUSH(&columns, (struct run_stretch){.first = stretch->first});
        struct run_stretch *const column = &ARRAY_LAST(&columns);
        column->last = stretch->last;
        column->failed += stretch->failed;
        column->slow += stretch->slow;
        if (stretch->longest > column->longest) {
            column->longest = stretch->longest;
            column->longest_run = stretch->longest_run;
        }
    }

    /* A polled time joins the stretches only later, in case a log gives the exact one. */
    const int64_t age = run ? run_age_at(run, frame_judged(frame)->time) : UNKNOWN;
    if (figure_known(age) && (columns.count == 0 || ARRAY_LAST(&columns).last < run->number))
        ARRAY_PUSH(&columns,
                   (struct run_stretch){.first = run->number,
                                        .last = run->number,
                                        .failed = verdict_kind_is_bad(frame_verdict(frame)->kind),
                                        .slow = !under_way && timed_run_is_slow(run_timed(run)),
                                        .longest = age});
    return columns;
}

/* A caret marks the run that is shown, unless that is the last. */
static void draw_run_numbers(const column_list *columns, int step, int64_t shown, struct canvas row)
{
    const int width = (int)columns->count * step;
    row = canvas_part(row, 0, 0, int_max(width, LEAST_LABELS_WIDTH), 1);
    struct canvas right = row;
    const struct canvas left = canvas_take_left(&right, row.width / 2);
    canvas_print(left, 0, 0, STYLE_DIM, "run %lld", (long long)columns->items[0].first);
    if (width >= LEAST_LABELS_WIDTH)
        canvas_align(right, ALIGN_RIGHT, STYLE_DIM,
                     label_of("%lld", (long long)ARRAY_LAST(columns).last).text);
    for (const struct run_stretch *column = columns->items; column < &ARRAY_LAST(columns);
         column++) {
        const int x = (int)(column - columns->items) * step;
        if (shown < column->first || shown > column->last)
            continue;
        if (!canvas_is_blank(row, x, 0) || !canvas_is_blank(row, x + 1, 0))
            canvas_fill(x < left.width ? left : right, STYLE_PLAIN, ' ');
        canvas_put(row, x, 0, STYLE_STRONG, '^');
    }
}

/* A process's first run also loads and compiles. To its scale, all the others would be flat. */
static int64_t choose_top(const column_list *columns, const struct source *source, bool clipped)
{
    int64_t top = 1;
    int64_t warm_up = 0;
    ARRAY_EACH (column, columns) {
        if (column->longest_run == 1 && !column->failed && columns->count > USUAL_RUNS_LEAST)
            warm_up = column->longest;
        else
            top = figure_max(top, column->longest);
    }
    if (warm_up / 2 <= top)
        top = figure_max(top, warm_up);
    const struct program_times *const main = timing_main_program(source);
    if (clipped && main && program_summary_of(main).median < top / CLIPPED_RATIO)
        top = figure_max(CLIPPED_RATIO * program_summary_of(main).median, 1);
    const int64_t step = figure_max((int64_t)axis_step((double)top, TOP_STEPS), 1);
    return figure_sum(top, (step - top % step) % step);
}

void run_chart_draw(const struct frame_data *frame, bool clipped, struct canvas canvas)
{
    const struct canvas axis = canvas_take_left(&canvas, AXIS_WIDTH);
    canvas_take_left(&canvas, 1);
    canvas_take_right(&canvas, 1);
    const struct canvas numbers = canvas_take_bottom(&canvas, canvas.height >= 3);
    column_list columns = list_columns(frame, canvas.width);
    if (columns.count == 0)
        return;

    const int64_t top = choose_top(&columns, frame->source, clipped);
    canvas_align(axis, ALIGN_RIGHT, STYLE_DIM, format_duration(top).text);
    int step = WIDEST_COLUMN;
    while (step > 1 && step * (int)columns.count > canvas.width)
        step /= 2;
    ARRAY_EACH (column, &columns) {
        const enum style style = column->failed ? STYLE_BAD
                                 : column->slow ? STYLE_WARN
                                                : STYLE_CALM;
        for (int part = 0; part < step - (step > 2); part++) {
            const int x = (int)(column - columns.items) * step + part;
            graph_column(canvas, x, (double)column->longest / (double)top, style);
            if (column->longest > top)
                canvas_put(canvas, x, 0, style, U'▲');
        }
    }
    draw_run_numbers(&columns, step, frame->run ? frame->run->number : UNKNOWN, numbers);
    ARRAY_FREE(&columns);
}
