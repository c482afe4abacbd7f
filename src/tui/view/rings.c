/* The main screen: every pool's level, the open scopes and the latest alerts. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "tui/view/looks.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"
#include "tui/widget/table.h"

enum {
    STALE_AGE = 16, /* rings take turns, so a sample a few records old is as fresh as they come */
    MOST_ALERT_ROWS = 6,
};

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
    const struct scene *scene;
    struct place *place;
    struct pool pools[POOL_LIMIT];
    int count;
    int chosen;
    bool framed; /* each ring has a title; else rows name their ring */
    struct column columns[COLUMN_COUNT];
    struct table_layout layout;
};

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
    strip_place(&board->place->strip, board->scene->run, scene_record(board->scene),
                board->layout.width[SPARKLINE]);
    strip_measure(&board->place->strip, board->scene->run, board->scene->now.tally.records, series,
                  (size_t)board->count);
}

static void draw_sparkline(const struct board *board, int index, const struct gauge *gauge,
                           struct canvas canvas)
{
    const struct strip *const strip = &board->place->strip;
    const bool to_data = board->place->scale == SCALE_DATA || !figure_known(gauge->usable);
    const int64_t top =
        to_data ? figure_max(strip_highest(strip, (size_t)index), 1) : gauge->usable;
    for (int x = 0; x < canvas.width && (size_t)(x / strip->cells) < strip->window.columns; x++) {
        const int64_t level = strip_extents(strip, (size_t)index)[x / strip->cells].max;
        const enum alert_level alert =
            look_level(board->scene->run, gauge->pool, figure_percent(level, gauge->usable));
        graph_column(canvas, x, figure_percent(level, top) / 100,
                     look_alert_style(alert, STYLE_CYAN));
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

static void draw_gauge(const struct board *board, int index, struct canvas canvas)
{
    const struct run *const run = board->scene->run;
    const struct pool pool = board->pools[index];
    const struct gauge gauge = snapshot_gauge(&board->scene->now, pool);
    const struct table_row row = {&board->layout, canvas_row(canvas, canvas.height - 1)};
    const bool stale = gauge.age >= STALE_AGE;
    draw_name(board, pool, index == board->chosen, table_cell(row, NAME));
    table_text(row, LEVEL, STYLE_PLAIN, resource_format_short(pool.resource, gauge.level).text);
    canvas_print(table_cell(row, CAPACITY), 0, 0, STYLE_DIM, "/ %s",
                 resource_format_short(pool.resource, gauge.capacity).text);
    graph_bar(table_cell(row, BAR), gauge.percent / 100, gauge.peak_percent / 100,
              look_alert_style(gauge.alert, STYLE_GOOD));
    look_draw_percent(table_cell(row, PERCENT), gauge.percent, gauge.alert);

    const struct canvas peak = table_cell(row, PEAK);
    canvas_print(peak, canvas_text(peak, 0, 0, STYLE_DIM, "peak"), 0,
                 look_alert_style(look_level(run, pool, gauge.peak_percent), STYLE_PLAIN), "%5s",
                 figure_known(gauge.usable)
                     ? format_percent(gauge.peak_percent).text
                     : resource_format_short(pool.resource, gauge.peak).text);
    if (stale)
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
    const struct snapshot *const now = &board->scene->now;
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
    else if (gauge.age >= STALE_AGE)
        snprintf(age, sizeof age, " sampled %s records ago ", format_count(gauge.age).text);
    else if (gauge.direct)
        snprintf(age, sizeof age, " read directly ");
    canvas_text(canvas_take_right(&rest, canvas_measure(rest, age)), 0, 0, STYLE_DIM, age);

    const struct scope *const scope = tally_innermost(&now->tally, pool.ring);
    if (scope && pool.ring != NO_RING && rest.width > 12)
        canvas_print(rest, 0, 0, STYLE_PLAIN, " %s ", run_site_label(now->run, scope->site));
}

/* The innermost scopes matter most, so a long path loses its start. */
static void draw_open_scopes(const struct snapshot *now, struct canvas row)
{
    struct buffer path = {0};
    for (int i = 0; i < now->tally.open_count; i++)
        buffer_format(&path, "%s%s", i ? " › " : "",
                      run_site_label(now->run, now->tally.open[i].site));
    buffer_add_text(&path, path.length ? " " : "none ");
    canvas_take_left(&row, canvas_text(row, 0, 0, STYLE_DIM, " open: "));
    canvas_align(row, ALIGN_END, STYLE_PLAIN, buffer_text(&path));
    buffer_free(&path);
}

static void draw_framed(struct board *board, struct canvas canvas, int row_height)
{
    const struct canvas inside = chrome_box(canvas, NULL);
    lay_out(board, inside.width - 1);
    measure_sparklines(board);
    draw_open_scopes(&board->scene->now, canvas_inset(canvas_take_bottom(&canvas, 1), 2, 0));
    for (int i = 0; i < board->count; i++) {
        if (i % RING_RESOURCES == 0)
            draw_ring_title(board, board->pools[i], canvas_take_top(&canvas, 1));
        draw_gauge(board, i, canvas_inset(canvas_take_top(&canvas, row_height), 1, 0));
    }
}

/* It scrolls to the chosen row, which is the one to blame until the user picks another. */
static void draw_plain(struct board *board, struct canvas canvas)
{
    struct list *const list = &board->place->list;
    if (canvas.height >= 6)
        draw_open_scopes(&board->scene->now, canvas_take_bottom(&canvas, 1));
    list_fit(list, board->count, canvas.height);
    const bool scrolls = board->count > canvas.height && canvas.width >= 30;
    lay_out(board, canvas.width - scrolls);
    measure_sparklines(board);
    for (int y = 0; y < canvas.height && list->top + y < board->count; y++)
        draw_gauge(board, list->top + y, canvas_row(canvas, y));
    if (scrolls)
        list_draw_scrollbar(list, canvas);
}

static void draw_alerts(const struct scene *scene, struct canvas canvas)
{
    struct alert alerts[ALERT_LIMIT];
    const int count = (int)alerts_of(&scene->now, &scene->verdict, alerts);
    if (count == 0)
        canvas_text(canvas, 1, 0, STYLE_DIM, "no ring has raised an alert");
    for (int y = 0; y < count && y < canvas.height; y++) {
        const struct alert *const alert = &alerts[y];
        struct canvas row = canvas_row(canvas, y);
        char *const text = alert_describe(alert);
        if (y == canvas.height - 1 && count > canvas.height && row.width >= 70)
            canvas_print(canvas_take_right(&row, 9), 1, 0, STYLE_DIM, "+%d more", count - y - 1);
        const int x = canvas_text(row, 1, 0, look_alert_style(alert->level, STYLE_PLAIN),
                                  look_alert_word(alert->level));
        canvas_text(row, x + 1, 0, alert->active ? STYLE_PLAIN : STYLE_DIM, text);
        free(text);
    }
}

static void draw(struct desk *desk, const struct scene *scene, struct canvas canvas)
{
    struct board board = {.scene = scene, .place = desk_place(desk)};
    board.count = view_pools(&scene->latest, board.pools);
    board.chosen = view_chosen_pool(desk, scene, board.pools, board.count);
    board.place->list.selected = board.chosen;

    const int rules = board.count / RING_RESOURCES + 2;
    const int row_height = (canvas.height - rules - 1) / board.count;
    board.framed = row_height > 0 && canvas.width >= 40;
    if (board.framed) {
        draw_framed(&board, canvas_take_top(&canvas, rules + row_height * board.count), row_height);
    } else {
        const int alert_rows = canvas.height < 8 ? 0 : 1;
        draw_plain(&board,
                   canvas_take_top(&canvas, int_min(canvas.height - alert_rows, board.count + 1)));
    }
    draw_alerts(scene, canvas_take_top(&canvas, MOST_ALERT_ROWS));

    const struct pool pool = board.pools[board.chosen];
    const struct scope *const scope = tally_innermost(&scene->now.tally, pool.ring);
    const struct mark peak = snapshot_gauge(&scene->latest, pool).best[METRIC_LEVEL];
    desk->pick = (struct pick){pool, peak.record,
                               scope                       ? scope->site
                               : figure_known(peak.record) ? peak.site
                                                           : NO_SITE};
}

static bool act(struct desk *desk, const struct scene *scene, int action)
{
    struct place *const place = desk_place(desk);
    if (view_step_pool(desk, scene, action))
        return true;
    if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT) {
        strip_zoom(&place->strip, action == ACTION_ZOOM_IN ? 1 : -1, scene_record(scene));
        const int64_t zoom = place->strip.zoom;
        if (zoom > 0)
            desk_say(desk, "Sparklines: %s record%s a column", format_exact(zoom).text,
                     text_plural(zoom));
        else
            desk_say(desk, "Sparklines: the whole run");
    } else if (action == ACTION_SCALE) {
        place->scale = place->scale == SCALE_DATA ? SCALE_CAPACITY : SCALE_DATA;
        desk_say(desk, "Sparklines: scaled to %s",
                 place->scale == SCALE_DATA ? "their own peaks" : "the capacity");
    } else if (action == ACTION_OPEN) {
        desk->pool = desk->pick.pool;
        desk_open(desk, VIEW_CHART);
    } else {
        return false;
    }
    return true;
}

const struct view RINGS_VIEW = {
    .name = "Rings",
    .hints = "s:scale|+-:zoom|b:go to|Enter:chart|p:peak|←→:step|",
    .draw = draw,
    .act = act,
};
