/* How long the source's runs take: a graph, what stands out, and with room to spare a list. */
#include "model/diagnosis/pace.h"
#include "model/summary/timing.h"
#include "tui/pane/pane.h"
#include "tui/view/pools.h"
#include "tui/view/run_chart.h"
#include "tui/view/run_table.h"
#include "tui/widget/document.h"
#include "tui/widget/graph.h"

enum {
    MOST_FINDING_ROWS = 4,
    LEAST_TABLE_ROWS = 4,
    TIME_LEFT_WIDTH = 24,
    LONGEST_RUNS_LISTED = 8,
    MANY_RUNS = 8, /* enough for a tall graph to be worth its rows */
};

struct runs {
    const struct frame_data *frame;
    struct document findings;
    int chart_rows;  /* that it would like */
    run_list listed; /* empty where the rings have more use for the room */
    bool by_length;  /* runs go by too fast to read, so the longest are listed, not the latest */
    struct pace pace;
};

/* From the run that is shown, backwards. A row has a run's outcome, so not one still to come. */
static void list_runs(struct runs *runs)
{
    const struct frame_data *const frame = runs->frame;
    runs->listed = run_table_list(frame->source, false, runs->by_length);
    if (runs->by_length) {
        runs->listed.count = (size_t)int_min((int)runs->listed.count, LONGEST_RUNS_LISTED);
        return;
    }
    const int later = run_table_row_of(&runs->listed, frame->run);
    ARRAY_REMOVE(&runs->listed, 0, (size_t)(later + !frame_judged(frame)->latest));
}

static void list_findings(struct runs *runs)
{
    string_list lines = {0};
    timing_list_findings(&lines, runs->frame->source);
    ARRAY_EACH (line, &lines)
        document_add(&runs->findings, STYLE_WARN, "%s", *line);
    string_list_free(&lines);
}

static int finding_rows(const struct runs *runs, struct canvas canvas)
{
    return int_min(document_height(&runs->findings, canvas_inset(canvas, 1, 0)), MOST_FINDING_ROWS);
}

/* For a run that stands still, or for which neither progress nor a usual time is known. */
static bool shows_timeout(const struct runs *runs)
{
    const struct pace *const pace = &runs->pace;
    return figure_known(pace->time_left) && pace->age >= runs->frame->run->settings->stall_after &&
           (pace->standstill != STANDSTILL_NONE ||
            (!pace->shows_progress && !figure_known(pace->usual)));
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    if (!frame->run || frame->source->series.runs.count == 0)
        return NULL;
    struct pools pools;
    pools_gather(&pools, ui, frame);
    const bool has_rings = pools.matter && (frame->run->records > 0 || !frame->run->log_only);
    const bool has_several = frame->source->series.runs.count > 1;
    const bool has_many = frame->source->series.runs.count >= MANY_RUNS;
    if (has_rings && !has_several)
        return NULL;

    struct runs *const runs = memory_new(1, sizeof *runs);
    runs->frame = frame;
    runs->by_length = player_is_trailing(&ui->player);
    runs->pace = pace_of(frame_judged(frame));
    runs->chart_rows = has_several ? int_max(canvas.height / (has_rings ? 9 : 5), 1) : 0;
    if (frame_judged(frame)->latest)
        list_findings(runs);
    if (!has_rings)
        list_runs(runs);

    const int findings = finding_rows(runs, canvas);
    const int table = runs->listed.count > 0 ? 1 + (int)runs->listed.count : 0;
    const int least = has_several ? 1 : table;
    const int timeout = shows_timeout(runs);
    const int all = timeout + runs->chart_rows + findings + table;
    *rows = (struct pane_rows){.least = least,
                               .useful = least + timeout + (findings > 0),
                               .all = all,
                               .most = all + (has_rings || !has_many ? 0 : runs->chart_rows / 3),
                               .stretches = has_several,
                               .priority = PRIORITY_CONTEXT};
    return runs;
}

static void draw_title(const struct frame_data *frame, struct canvas title)
{
    const struct source *const source = frame->source;
    const int64_t count = source_run_count(source) + source->evicted.count;
    const int64_t usual = run_series_usual(&source->series, &run_timed(frame->run)->timing);
    const int64_t age = run_age_at(frame->run, frame_judged(frame)->time);
    struct buffer text = {0};
    buffer_format(&text, "%s seen", format_exact(count).text);
    if (figure_known(usual))
        buffer_format(&text, ", usually %s", format_duration(usual).text);
    if (figure_known(age))
        buffer_format(&text, "; this one %s%s", format_duration(age).text,
                      frame_judged(frame)->ended ? "" : " so far");
    pane_draw_title(title, "runs", buffer_text(&text), pane_hint(VIEW_RUNS, "all").text);
    buffer_free(&text);
}

/* How much of the time that the runtime allows has gone. */
static void draw_timeout(const struct pace *pace, struct canvas row)
{
    const int64_t allowed = figure_sum(pace->age, pace->time_left);
    canvas_take_left(&row, canvas_text(row, 1, 0, STYLE_DIM, "timeout "));
    canvas_print(canvas_take_right(&row, TIME_LEFT_WIDTH), 1, 0, STYLE_PLAIN, "in %s%s",
                 format_duration(pace->time_left).text, pace->shows_progress ? "" : " or more");
    graph_bar(row, figure_percent(pace->age, allowed) / 100, 0, STYLE_WARN);
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    const struct runs *const runs = data;
    if (shows_timeout(runs) && body.height > (runs->chart_rows > 0 ? 1 : 2))
        draw_timeout(&runs->pace, canvas_take_top(&body, 1));
    const int findings = int_min(finding_rows(runs, body), body.height - 1);
    const int wanted = runs->listed.count > 0 ? 1 + (int)runs->listed.count : 0;
    const int left = body.height - findings - runs->chart_rows;
    const int table = left >= int_min(wanted, LEAST_TABLE_ROWS) ? int_min(left, wanted) : 0;
    draw_title(runs->frame, title);
    if (runs->chart_rows > 0)
        run_chart_draw(runs->frame, false, canvas_take_top(&body, body.height - findings - table));
    document_draw_start(&runs->findings, canvas_inset(canvas_take_top(&body, findings), 1, 0));
    run_table_draw(&runs->listed, runs->by_length, body,
                   &(struct list){.selected = run_table_row_of(&runs->listed, runs->frame->run)});
}

static void close_pane(void *data)
{
    struct runs *const runs = data;
    document_free(&runs->findings);
    ARRAY_FREE(&runs->listed);
    free(runs);
}

const struct pane RUNS_PANE = {open_pane, draw, close_pane};
