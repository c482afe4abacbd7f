/* The main screen: every pool's level, the open scopes and the latest alerts. */
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "tui/view/open_path.h"
#include "tui/view/plot.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"
#include "tui/widget/table.h"

enum {
    STALE_AGE = 16, /* rings take turns, so a sample a few records old is as fresh as they come */
    RACING_STALE_AGE = 1000,
    MOST_ALERT_ROWS = 4,
    LEAST_PLOT_ROWS = 9,
    GOOD_PLOT_ROWS = 16, /* past this, the sparklines grow too */
};

static const int64_t RACING_PAUSE = 250 * MILLISECOND;

enum {
    NAME,
    LEVEL,
    CAPACITY,
    BAR,
    PERCENT,
    PEAK,
    AGE,
    SPARKLINE,
    COLUMN_COUNT
};

struct board {
    const struct frame_data *frame;
    struct view_state *state;
    struct pool pools[POOL_LIMIT];
    int count;
    int chosen;
    struct alert alerts[ALERT_LIMIT];
    int alert_count;
    bool racing; /* records pass faster than frames, so what differs with each is left out */
    bool framed; /* each ring has a title; else rows name their ring */
    struct column columns[COLUMN_COUNT];
    struct table_layout layout;
};

static bool is_stale(const struct board *board, const struct gauge *gauge)
{
    return gauge->age >= (board->racing ? RACING_STALE_AGE : STALE_AGE);
}

static void lay_out(struct board *board, int width)
{
    const bool tiny = width < 30;
    const struct column columns[COLUMN_COUNT] = {
        [NAME] = {"",
                  board->framed ? 8
                  : tiny        ? 7
                                : 9,
                  ALIGN_LEFT, 0, 0},
        [LEVEL] = {"", 5, ALIGN_RIGHT, 1, 0},
        [CAPACITY] = {"", 7, ALIGN_LEFT, 2, 0},
        [BAR] = {"", 8, ALIGN_LEFT, 5, int_clamp(width / 6, 8, 30)},
        [PERCENT] = {"", 6, ALIGN_LEFT, 0, 0},
        [PEAK] = {"", 10, ALIGN_LEFT, 3, 0},
        [AGE] = {"", board->framed ? 0 : 9, ALIGN_RIGHT, 4, 0},
        [SPARKLINE] = {"", 8, ALIGN_LEFT, 6, width},
    };
    memcpy(board->columns, columns, sizeof columns);
    board->layout = table_lay_out(board->columns, COLUMN_COUNT, width);
}

static void measure_sparklines(struct board *board)
{
    struct series series[POOL_LIMIT];
    for (int i = 0; i < board->count; i++)
        series[i] = (struct series){board->pools[i], METRIC_LEVEL};
    if (board->frame->run->records == 0) {
        chart_columns_of_readings(&board->state->chart, board->frame->run, board->frame->now.time,
                                  board->layout.width[SPARKLINE], series, (size_t)board->count);
        return;
    }
    chart_columns_place(&board->state->chart, board->frame->run, frame_record(board->frame),
                        board->layout.width[SPARKLINE]);
    chart_columns_measure(&board->state->chart, board->frame->run, board->frame->now.totals.records,
                          series, (size_t)board->count);
}

static void draw_sparkline(const struct board *board, int index, const struct gauge *gauge,
                           struct canvas canvas)
{
    const struct chart_columns *const chart = &board->state->chart;
    const bool to_data = board->state->scale == SCALE_DATA || !figure_known(gauge->usable);
    const int64_t top =
        to_data ? figure_max(chart_columns_highest(chart, (size_t)index), 1) : gauge->usable;
    for (int x = 0; x < canvas.width; x++) {
        const int64_t level = chart_columns_extent(chart, (size_t)index, x).max;
        const enum alert_level alert = status_alert_level(board->frame->run, gauge->pool,
                                                          figure_percent(level, gauge->usable));
        graph_column(canvas, x, figure_percent(level, top) / 100,
                     status_alert_style(alert, STYLE_CALM));
    }
}

static void draw_name(const struct board *board, struct pool pool, bool chosen, struct canvas cell)
{
    const char *const name = pool.ring != NO_RING ? resource_label(pool.resource)
                             : board->framed      ? "entries"
                             : cell.width < 9     ? "tmap"
                                                  : "tensmap";
    const enum style style = chosen ? STYLE_SELECTED : STYLE_PLAIN;
    const char *const pointer = cell.width < 8 ? "" : chosen ? "▸" : " ";
    if (board->framed || pool.ring == NO_RING)
        canvas_print(cell, 0, 0, style, "%s%s", pointer, name);
    else
        canvas_print(cell, 0, 0, style, "%s%d %s", pointer, pool.ring, name);
    if (chosen)
        canvas_restyle(canvas_row(cell, 0), style);
}

/* A dep pool has an alert only when the verdict blames it. */
static struct gauge gauge_of(const struct board *board, struct pool pool)
{
    struct gauge gauge = snapshot_gauge(&board->frame->now, pool);
    for (int i = 0; i < board->alert_count && gauge.alert == ALERT_NONE; i++) {
        if (board->alerts[i].active && pool_equal(board->alerts[i].pool, pool))
            gauge.alert = board->alerts[i].level;
    }
    return gauge;
}

static void draw_gauge(const struct board *board, int index, struct canvas canvas)
{
    const struct run *const run = board->frame->run;
    const struct pool pool = board->pools[index];
    const struct gauge gauge = gauge_of(board, pool);
    const struct table_row row = {&board->layout, canvas_row(canvas, canvas.height - 1)};

    draw_name(board, pool, index == board->chosen, table_cell(row, NAME));
    /* All that changes in a row has one colour, which saves a link the codes between them. */
    const enum style style = status_alert_style(gauge.alert, STYLE_CALM);
    table_text(row, LEVEL, style, resource_format_short(pool.resource, gauge.level).text);
    canvas_print(table_cell(row, CAPACITY), 0, 0, STYLE_DIM, "/ %s",
                 resource_format_short(pool.resource, gauge.capacity).text);
    graph_bar(table_cell(row, BAR), gauge.percent / 100, gauge.peak_percent / 100, style);
    status_draw_percent(table_cell(row, PERCENT), gauge.percent, gauge.alert, STYLE_CALM);
    if (is_stale(board, &gauge))
        canvas_put(table_cell(row, PERCENT), 3 - (int)strlen(format_percent(gauge.percent).text), 0,
                   STYLE_WARN, '~');

    const struct canvas peak = table_cell(row, PEAK);
    canvas_print(
        peak, canvas_text(peak, 0, 0, STYLE_DIM, "peak"), 0,
        status_alert_style(status_alert_level(run, pool, gauge.peak_percent), STYLE_PLAIN), "%5s",
        figure_known(gauge.usable) ? format_percent(gauge.peak_percent).text
                                   : resource_format_short(pool.resource, gauge.peak).text);
    if (is_stale(board, &gauge))
        canvas_print(table_cell(row, AGE), 0, 0, STYLE_DIM, "%5s ago",
                     format_count(gauge.age).text);
    if (board->layout.width[SPARKLINE] > 0)
        draw_sparkline(board, index, &gauge,
                       table_cell((struct table_row){&board->layout, canvas}, SPARKLINE));
}

static void draw_divider(struct canvas row, const char *title, uint32_t left, uint32_t right)
{
    chrome_rule(canvas_inset(row, 1, 0), title);
    canvas_put(row, 0, 0, STYLE_DIM, left);
    canvas_put(row, row.width - 1, 0, STYLE_DIM, right);
}

static void draw_ring_title(const struct board *board, struct pool pool, struct canvas row)
{
    const struct snapshot *const now = &board->frame->now;
    const bool first = pool_equal(pool, board->pools[0]);
    char title[32] = "tensormap";
    if (pool.ring != NO_RING)
        snprintf(title, sizeof title, "ring %d", pool.ring);
    draw_divider(row, title, first ? U'┌' : U'├', first ? U'┐' : U'┤');

    struct canvas rest = canvas_part(row, 5 + (int)strlen(title), 0, row.width, 1);
    canvas_take_right(&rest, 2);
    const struct gauge gauge = snapshot_gauge(now, pool);
    char age[64] = "";
    if (!figure_known(gauge.level))
        snprintf(age, sizeof age, " not sampled ");
    else if (is_stale(board, &gauge))
        snprintf(age, sizeof age, " sampled %s records ago ", format_count(gauge.age).text);
    else if (gauge.direct && !board->racing)
        snprintf(age, sizeof age, " read directly ");
    canvas_text(canvas_take_right(&rest, canvas_measure(rest, age)), 0, 0, STYLE_DIM, age);

    const struct scope *const scope = totals_innermost(&now->totals, pool.ring);
    if (scope && pool.ring != NO_RING && rest.width > 12 && !board->racing)
        canvas_print(rest, 0, 0, STYLE_PLAIN, " %s ", run_site_label(now->run, scope->site));
}

static void draw_framed(struct board *board, struct canvas canvas, int row_height)
{
    const struct canvas inside = chrome_box(canvas, NULL);
    lay_out(board, inside.width - 1);
    measure_sparklines(board);
    open_path_draw(&board->frame->now, board->racing,
                   canvas_inset(canvas_take_bottom(&canvas, 1), 2, 0));
    for (int i = 0; i < board->count; i++) {
        if (i % RING_RESOURCES == 0)
            draw_ring_title(board, board->pools[i], canvas_take_top(&canvas, 1));
        draw_gauge(board, i, canvas_inset(canvas_take_top(&canvas, row_height), 1, 0));
    }
}

/* It scrolls to the chosen row, which is the one to blame until the user picks another. */
static void draw_plain(struct board *board, struct canvas canvas)
{
    struct list *const list = &board->state->list;
    if (canvas.height >= 6)
        open_path_draw(&board->frame->now, board->racing, canvas_take_bottom(&canvas, 1));
    list_fit(list, board->count, canvas.height);
    const bool scrolls = board->count > canvas.height && canvas.width >= 30;
    lay_out(board, canvas.width - scrolls);
    measure_sparklines(board);
    for (int y = 0; y < canvas.height && list->top + y < board->count; y++)
        draw_gauge(board, list->top + y, canvas_row(canvas, y));
    if (scrolls)
        list_draw_scrollbar(list, canvas);
}

/* A ring can fill while only inner ones are sampled, and then its row looks harmless. */
static void draw_no_alert(const struct board *board, struct canvas canvas)
{
    const struct pool blamed = board->frame->verdict.pool;
    for (int i = 0; i < board->count; i++) {
        const struct gauge gauge = snapshot_gauge(&board->frame->now, board->pools[i]);
        if (pool_equal(gauge.pool, blamed) && is_stale(board, &gauge)) {
            canvas_print(canvas, 1, 0, STYLE_WARN,
                         "%s has not been sampled for %s records: its row is out of date",
                         pool_label(blamed).text, format_exact(gauge.age).text);
            return;
        }
    }
    canvas_text(canvas, 1, 0, STYLE_DIM, "no ring has raised an alert");
}

static void draw_alerts(const struct board *board, struct canvas canvas)
{
    const int count = board->alert_count;
    if (count == 0)
        draw_no_alert(board, canvas);
    for (int y = 0; y < count && y < canvas.height; y++) {
        const struct alert *const alert = &board->alerts[y];
        struct canvas row = canvas_row(canvas, y);
        char *const text = alert_describe(alert);
        if (y == canvas.height - 1 && count > canvas.height && row.width >= 70)
            canvas_print(canvas_take_right(&row, 9), 1, 0, STYLE_DIM, "+%d more", count - y - 1);
        const int x = canvas_text(row, 1, 0, status_alert_style(alert->level, STYLE_PLAIN),
                                  status_alert_word(alert->level));
        canvas_text(row, x + 1, 0, alert->active ? STYLE_PLAIN : STYLE_DIM, text);
        free(text);
    }
}

static void draw_plot(const struct board *board, struct canvas canvas)
{
    const struct series series = {board->pools[board->chosen], METRIC_LEVEL};
    const struct plot plot = plot_prepare(board->frame, &board->frame->now, series,
                                          &board->state->second_chart, board->state->scale);
    chrome_rule(canvas_take_top(&canvas, 1), pool_label(series.pool).text);
    plot_draw(&plot, canvas);
}

/* Spare rows go to more alerts, then to a plot of the chosen pool, then to taller sparklines. */
static void draw_board(struct board *board, struct canvas canvas)
{
    const int rules = board->count / RING_RESOURCES + 2;
    const int spare = canvas.height - rules - board->count - 1;
    board->framed = spare >= 0 && canvas.width >= 40;
    if (!board->framed) {
        const int rows = int_min(canvas.height - (canvas.height >= 8), board->count + 1);
        draw_plain(board, canvas_take_top(&canvas, rows));
        draw_alerts(board, canvas);
        return;
    }
    const int row_height = 1 + int_max(spare - GOOD_PLOT_ROWS, 0) / board->count;
    draw_framed(board, canvas_take_top(&canvas, rules + row_height * board->count), row_height);
    if (canvas.height > LEAST_PLOT_ROWS && board->frame->run->records > 0)
        draw_plot(board, canvas_take_bottom(
                             &canvas, canvas.height - int_min(canvas.height / 6, MOST_ALERT_ROWS)));
    draw_alerts(board, canvas);
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct board board = {.frame = frame, .state = ui_view_state(ui)};
    board.count = view_pools(&frame->latest, board.pools);
    board.chosen = view_chosen_pool(ui, frame, board.pools, board.count);
    board.alert_count = (int)alerts_of(&frame->now, &frame->verdict, board.alerts);
    const bool following = ui->player.state == PLAY_FOLLOWING;
    board.state->chart.leaves_room = board.state->second_chart.leaves_room = following;
    board.racing = following && !frame->now.ended && figure_known(frame->now.still_for) &&
                   frame->now.still_for < RACING_PAUSE;
    board.state->list.selected = board.chosen;
    draw_board(&board, canvas);

    const struct pool pool = board.pools[board.chosen];
    const struct scope *const scope = totals_innermost(&frame->now.totals, pool.ring);
    const struct mark peak = snapshot_gauge(&frame->latest, pool).best[METRIC_LEVEL];
    ui->pick = (struct pick){pool, peak.record, figure_known(peak.record) ? peak.site : NO_SITE};
    if (scope)
        ui->pick.site = scope->site;
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct view_state *const state = ui_view_state(ui);
    if (view_step_pool(ui, frame, action))
        return true;
    if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT) {
        chart_columns_zoom(&state->chart, action == ACTION_ZOOM_IN ? 1 : -1, frame_record(frame));
        state->second_chart.zoom = state->chart.zoom;
        const int64_t zoom = state->chart.zoom;
        if (zoom > 0)
            ui_say(ui, "Sparklines: %s record%s a column", format_exact(zoom).text,
                   text_plural(zoom));
        else
            ui_say(ui, "Sparklines: the whole run");
    } else if (action == ACTION_SCALE) {
        state->scale = state->scale == SCALE_DATA ? SCALE_CAPACITY : SCALE_DATA;
        ui_say(ui, "Sparklines: scaled to %s",
               state->scale == SCALE_DATA ? "their own peaks" : "the capacity");
    } else if (action == ACTION_OPEN) {
        ui->pool = ui->pick.pool;
        ui_open(ui, VIEW_CHART);
    } else {
        return false;
    }
    return true;
}

const struct view MAIN_VIEW = {
    .name = "Rings",
    .hints = "s:scale|+-:zoom|b:go to|Enter:chart|p:peak|←→:step|",
    .draw = draw,
    .act = act,
};
