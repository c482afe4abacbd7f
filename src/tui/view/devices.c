/* Every source, worst first, and below them the runs of the selected one. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "tui/pane/panes.h"
#include "tui/state/runs.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"
#include "tui/widget/table.h"

enum {
    NAME,
    STATE,
    COUNT,
    PEAK,
    POOL,
    SPARKLINE,
    VERDICT,
    COLUMN_COUNT
};

enum {
    SPARKLINE_LIMIT = 32,
    LEAST_RUN_ROWS = 2,       /* with fewer, their table would lose its heading */
    ROWS_FOR_A_PROBLEM = 3,   /* why a source has no runs */
    LEAST_ROWS_FOR_PANES = 8, /* the selected source's, in rows that the tables leave */
};

enum focus {
    FOCUS_SOURCES,
    FOCUS_RUNS
};

enum order {
    ORDER_WORST,
    ORDER_NAME,
    ORDER_COUNT
};

struct devices {
    const struct session *session;
    const struct frame_data *frame;
    struct source_ranking ranking;
    int64_t time; /* that the rows are as of, or UNKNOWN for now */
    struct column columns[COLUMN_COUNT];
};

/* As in the headline, a run that is yet to fail at the playhead is shown by its outcome. */
static void show_outcome(struct source_summary *summary, int64_t time)
{
    struct snapshot now;
    if (!summary->current.run || !figure_known(time))
        return;
    snapshot_at_time(&now, summary->current.run, time);
    if (frame_shows_outcome(&now, summary->current.kind)) {
        summary->current = run_summary_of(summary->current.run, UNKNOWN);
        summary->severity = verdict_kind_severity(summary->current.kind);
    }
}

static struct devices gather(const struct ui_state *ui, const struct frame_data *frame)
{
    const struct view_state *const state = &ui->views[VIEW_DEVICES];
    struct devices devices = {.session = ui->session,
                              .frame = frame,
                              .time = frame->run && !frame->now.latest ? frame->now.time : UNKNOWN};
    devices.ranking = source_ranking_of(ui->session, devices.time);

    size_t kept = 0;
    ARRAY_EACH (summary, &devices.ranking.sources) {
        show_outcome(summary, devices.time);
        if (summary->source == frame->source && frame->run && !frame->now.latest) {
            summary->current = run_summary_from(frame_judged(frame), frame_verdict(frame));
            summary->severity = verdict_kind_severity(summary->current.kind);
        }
        if (view_filter_passes(state, summary->source->label) ||
            view_filter_passes(state, verdict_kind_banner(summary->current.kind)) ||
            view_filter_passes(state, verdict_kind_key(summary->current.kind)))
            devices.ranking.sources.items[kept++] = *summary;
    }
    devices.ranking.sources.count = kept;
    if (state->sort == ORDER_NAME)
        source_ranking_sort_by_name(&devices.ranking);
    else
        source_ranking_sort_worst_first(&devices.ranking);
    return devices;
}

static void choose_columns(struct devices *devices, struct canvas canvas)
{
    int name = 12;
    ARRAY_EACH (summary, &devices->ranking.sources)
        name = int_max(
            name, canvas_measure(canvas, summary->source->label + devices->ranking.shared_folder));
    name = int_min(name, int_clamp(canvas.width - 50, canvas.width / 3, canvas.width * 2 / 5));
    const struct column columns[COLUMN_COUNT] = {
        [NAME] = {"source", name, ALIGN_END, 0, 0},
        [STATE] = {"state", 9, ALIGN_LEFT, 0, 0},
        [COUNT] = {"runs", 7, ALIGN_RIGHT, 4, 0},
        [PEAK] = {"peak", 6, ALIGN_LEFT, 1, 0},
        [POOL] = {"", 13, ALIGN_LEFT, 5, 0},
        [SPARKLINE] = {"", 8, ALIGN_LEFT, 3, int_min(canvas.width / 7, SPARKLINE_LIMIT)},
        [VERDICT] = {"verdict", 20, ALIGN_LEFT, 2, canvas.width},
    };
    memcpy(devices->columns, columns, sizeof columns);
}

/* As on the main screen, the height is by the row's peak and the colour by the capacity. */
static void draw_percent_column(struct canvas canvas, int x, const struct run *run,
                                struct pool_peak fullest, double peak_percent)
{
    graph_column(
        canvas, x, fullest.percent / fmax(peak_percent, DBL_MIN) * graph_share_below_top(canvas),
        status_alert_style(status_alert_level(run, fullest.pool, fullest.percent), STYLE_CALM));
}

/* The fullest pool through one run. Columns of whole blocks cost nothing to measure. */
static void draw_run_sparkline(const struct run_summary *summary, struct canvas canvas)
{
    const struct series series = {summary->peak.pool, METRIC_LEVEL};
    if (canvas.width == 0 || series.pool.resource == RESOURCE_NONE)
        return;
    struct chart_columns chart = {0};
    chart_columns_place(&chart, summary->run, 0, canvas.width);
    chart_columns_measure(&chart, summary->run, summary->records, &series, 1);
    const int64_t usable = capacity_usable(&summary->run->capacities, series.pool);
    for (int x = 0; x < canvas.width; x++) {
        const double percent = figure_percent(chart_columns_extent(&chart, 0, x).max, usable);
        draw_percent_column(canvas, x, summary->run, (struct pool_peak){series.pool, percent},
                            summary->peak.percent);
    }
    chart_columns_free(&chart);
}

/* With more runs than columns, each column is the peak of one of the latest. */
static void draw_source_sparkline(const struct devices *devices,
                                  const struct source_summary *summary, struct canvas canvas)
{
    const struct source *const source = summary->source;
    if (figure_known(devices->time) || source->runs.count < (size_t)canvas.width) {
        draw_run_sparkline(&summary->current, canvas);
        return;
    }
    struct run *const *const runs = &source->runs.items[source->runs.count - (size_t)canvas.width];
    struct pool_peak peaks[SPARKLINE_LIMIT];
    double highest = 0;
    for (int x = 0; x < canvas.width; x++) {
        peaks[x] = run_fullest_pool(runs[x]);
        highest = fmax(highest, peaks[x].percent);
    }
    for (int x = 0; x < canvas.width; x++)
        draw_percent_column(canvas, x, runs[x], peaks[x], highest);
}

static void draw_summary(const struct run_summary *summary, int64_t time, struct table_row row)
{
    const struct pool_peak fullest = summary->peak;
    table_text(row, STATE, status_severity_style(verdict_kind_severity(summary->kind)),
               verdict_kind_banner(summary->kind));
    if (fullest.percent >= 0) {
        status_draw_percent(table_cell(row, PEAK), fullest.percent,
                            summary->peak_is_blamed
                                ? ALERT_CRITICAL
                                : status_alert_level(summary->run, fullest.pool, fullest.percent),
                            STYLE_PLAIN);
        table_text(row, POOL, STYLE_DIM, pool_label(fullest.pool).text);
    }
    const enum style style =
        verdict_kind_severity(summary->kind) >= SEVERITY_LOSS ? STYLE_PLAIN : STYLE_DIM;
    if (table_cell(row, VERDICT).width < 40) {
        table_text(row, VERDICT, style, verdict_kind_key(summary->kind));
        return;
    }
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_at_time(&snapshot, summary->run, figure_or(time, INT64_MAX));
    if (summary->run->ended && summary->kind == verdict_kind_of(summary->run))
        snapshot_latest(&snapshot, summary->run);
    verdict_of(&verdict, &snapshot);
    table_text(row, VERDICT, style, verdict.summary);
    verdict_free(&verdict);
}

static void draw_source(const void *context, int index, struct table_row row)
{
    const struct devices *const devices = context;
    const struct source_summary *const summary = &devices->ranking.sources.items[index];
    const struct source *const source = summary->source;
    const bool exited = source->gone && source->info.kind == SOURCE_PROCESS;
    const bool refused = source->info.problem && source->info.visibility == VISIBILITY_NONE &&
                         (!summary->current.run || summary->severity < SEVERITY_LOSS);
    table_text(row, NAME, exited ? STYLE_DIM : STYLE_PLAIN,
               source->label + devices->ranking.shared_folder);
    table_text(row, COUNT, STYLE_PLAIN,
               format_count(source_run_count(source) + source->evicted.count).text);
    if (refused) {
        table_text(row, STATE, STYLE_WARN, status_refusal_word(source));
        table_text(row, VERDICT, STYLE_PLAIN, source->info.problem);
    } else if (!summary->current.run) {
        table_text(row, STATE, STYLE_DIM,
                   exited ? status_absence_word(devices->session, source) : "WAITING");
    } else {
        draw_summary(&summary->current, devices->time, row);
        draw_source_sparkline(devices, summary, table_cell(row, SPARKLINE));
        if (exited && summary->severity == SEVERITY_FINE && !figure_known(devices->time)) {
            canvas_fill(table_cell(row, STATE), STYLE_PLAIN, ' ');
            table_text(row, STATE, STYLE_DIM, status_absence_word(devices->session, source));
        }
    }
}

/* The latest comes first. */
static const struct run *run_in_row(const struct source *source, int index)
{
    return source->runs.items[source->runs.count - 1 - (size_t)index];
}

/* What sets its path apart from its source's: "d12" of rank0/d12/scope_stats/scope_stats.jsonl. */
static void draw_run_folder(const struct run *run, struct canvas canvas)
{
    if (!text_starts_with(run->info.path, run->source->label))
        return;
    const char *folder = run->info.path + strlen(run->source->label);
    const char *const end = strstr(folder, "/scope_stats");
    if (end && end > folder++)
        canvas_print(canvas, 0, 0, STYLE_DIM, "%.*s", (int)(end - folder), folder);
}

static void draw_run(const void *context, int index, struct table_row row)
{
    const struct run *const run = run_in_row(context, index);
    const struct run_summary summary = run_summary_of(run, UNKNOWN);
    const struct canvas name = table_cell(row, NAME);
    const int x = canvas_print(name, 0, 0, STYLE_PLAIN, "%-4lld ", (long long)run->number);
    const struct canvas rest = canvas_part(name, x, 0, name.width, 1);
    if (run_is_timed(run) && rest.width >= 8)
        canvas_text(rest, 0, 0, STYLE_DIM,
                    format_time(figure_or(run->info.started, run->first_seen)).text);
    else if (run->info.path)
        draw_run_folder(run, rest);
    table_text(row, COUNT, STYLE_PLAIN, format_count(summary.records).text);
    draw_summary(&summary, UNKNOWN, row);
    draw_run_sparkline(&summary, table_cell(row, SPARKLINE));
}

static void draw_runs(struct devices *devices, struct view_state *state, struct canvas canvas)
{
    const struct frame_data *const frame = devices->frame;
    const int count = (int)frame->source->runs.count;
    char *const title =
        memory_format("Runs of %s", frame->source->label + devices->ranking.shared_folder);
    view_draw_heading(&canvas, &(struct view_state){0}, title,
                      state->mode == FOCUS_RUNS ? "f:failed|m:sources|Enter:open"
                                                : "f:failed|m:choose one");
    free(title);
    if (!frame->run) {
        document_wrap(canvas_inset(canvas, 1, 0), STYLE_PLAIN,
                      frame->source->info.problem ? frame->source->info.problem : "None yet.");
        return;
    }
    devices->columns[NAME].title = "run";
    devices->columns[COUNT].title = "records";
    state->second_list.selected = count - 1 - (int)runs_index(frame->run);
    const struct table table = {devices->columns,         COLUMN_COUNT, count,
                                TABLE_UNSORTED,           draw_run,     frame->source,
                                state->mode != FOCUS_RUNS};
    table_draw(&table, canvas, &state->second_list);
}

static int row_of_source(const struct devices *devices)
{
    for (size_t i = 0; i < devices->ranking.sources.count; i++) {
        if (devices->ranking.sources.items[i].source == devices->frame->source)
            return (int)i;
    }
    return -1;
}

static void draw_heading(const struct devices *devices, const struct view_state *state,
                         struct canvas *canvas)
{
    size_t bad = 0;
    ARRAY_EACH (summary, &devices->ranking.sources)
        bad += summary->severity >= SEVERITY_LOSS;
    char title[96];
    const size_t count = devices->ranking.sources.count;
    const int length =
        snprintf(title, sizeof title, "%zu source%s", count, text_plural((int64_t)count));
    if (bad > 0)
        snprintf(title + length, sizeof title - (size_t)length, ", %zu in trouble", bad);
    view_draw_heading(canvas, state, title, "<>:sort|/:filter|Enter:open");
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct view_state *const state = ui_view_state(ui);
    struct devices devices = gather(ui, frame);
    const int count = (int)devices.ranking.sources.count;
    const int row = row_of_source(&devices);
    choose_columns(&devices, canvas);

    const int runs = int_max((int)frame->source->runs.count, LEAST_RUN_ROWS);
    const int wanted = 2 + (frame->run ? runs : ROWS_FOR_A_PROBLEM);
    const int share = state->mode == FOCUS_RUNS ? canvas.height * 2 / 3 : canvas.height / 3;
    const bool is_short = canvas.height < 14; /* room for only one of the two tables */
    const int spare = canvas.height - count - 3 - wanted;
    if (spare >= LEAST_ROWS_FOR_PANES)
        panes_draw(ui, frame, canvas_take_bottom(&canvas, spare));
    const int run_rows = is_short ? (state->mode == FOCUS_RUNS ? canvas.height : 0)
                                  : int_max(int_min(wanted, share), canvas.height - count - 3);
    struct canvas top = canvas_take_top(&canvas, canvas.height - run_rows);
    state->list.selected = row;
    draw_heading(&devices, state, &top);
    const struct table table = {
        devices.columns, COLUMN_COUNT, count,  state->sort == ORDER_NAME ? NAME : STATE,
        draw_source,     &devices,     row < 0};
    table_draw(&table, top, &state->list);
    if (run_rows > 0)
        draw_runs(&devices, state, canvas);
    source_ranking_free(&devices.ranking);
}

/* The selection is the playhead's source, so the verdict above is always the selected row's. */
static bool select_source(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct list *const list = &ui_view_state(ui)->list;
    struct devices devices = gather(ui, frame);
    const int row = row_of_source(&devices);
    list->selected = row;
    list->count = (int)devices.ranking.sources.count;
    const bool moved = list_select(list, action);
    if ((moved || action == ACTION_OPEN) && list->count > 0) {
        const struct source_summary *const summary = &devices.ranking.sources.items[list->selected];
        if (list->selected != row)
            player_show_source(&ui->player, summary->source, summary->current.run);
        ui->source_chosen = true;
    }
    source_ranking_free(&devices.ranking);
    return moved;
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct view_state *const state = ui_view_state(ui);
    const bool on_runs = state->mode == FOCUS_RUNS;
    if (!frame->source)
        return false;
    if (on_runs && frame->run && list_select(&state->second_list, action)) {
        const int last = (int)frame->source->runs.count - 1;
        player_show_run(&ui->player,
                        run_in_row(frame->source, int_min(state->second_list.selected, last)));
    } else if (on_runs && action == ACTION_BACK && !state->filter[0]) {
        state->mode = FOCUS_SOURCES;
    } else if (!on_runs && select_source(ui, frame, action)) {
        return true;
    } else if (action == ACTION_OPEN) {
        ui_open(ui, VIEW_MAIN);
    } else if (action == ACTION_MODE) {
        state->mode = on_runs ? FOCUS_SOURCES : FOCUS_RUNS;
    } else {
        return view_sort(state, action, ORDER_COUNT);
    }
    return true;
}

const struct view DEVICES_VIEW = {.name = "Devices",
                                  .hints = "",
                                  .needs = NEEDS_SOURCE,
                                  .filters = true,
                                  .draw = draw,
                                  .act = act};
