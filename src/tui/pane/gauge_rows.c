#include "tui/pane/gauge_rows.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "model/diagnosis/blamed_gauge.h"
#include "tui/view/status_style.h"
#include "tui/widget/graph.h"

enum {
    STALE_AGE = 16, /* rings take turns, so a sample a few records old is as fresh as they come */
    RACING_STALE_AGE = 1000,
    RING_NAME_WIDTH = 8, /* " ring 3 " */
    LEVEL_WIDTH = 5,
    FOLDED_POOL_WIDTH = 18,
    MOST_PERCENT = 999,
    WELL_USED_PERCENT = 50,
};

static const int64_t RACING_PAUSE = SECOND;

void gauge_rows_prepare(struct gauge_rows *rows, struct ui_state *ui,
                        const struct frame_data *frame, const struct pools *pools, int width)
{
    const bool two_digits = pools->count > pool_count(10);
    *rows = (struct gauge_rows){
        .frame = frame,
        .pools = pools,
        .racing = ui->player.state == PLAY_FOLLOWING && frame->verdict.kind == VERDICT_RUNNING &&
                  figure_known(frame->now.still_for) && frame->now.still_for < RACING_PAUSE,
        .columns = {
            [GAUGE_NAME] = {"", 13 + two_digits, ALIGN_LEFT, 0, 0},
            [GAUGE_AMOUNT] = {"", 10, ALIGN_LEFT, 1, width >= 100 ? 11 : 0},
            [GAUGE_BAR] = {"", 6, ALIGN_LEFT, 4, int_clamp(width / 10, 6, 20)},
            [GAUGE_PERCENT] = {"", 6, ALIGN_LEFT, 0, 0},
            [GAUGE_PEAK] = {"", 10, ALIGN_LEFT, 2, 0},
            [GAUGE_SPARKLINE] = {"", 8, ALIGN_LEFT, 3, width},
        }};
    rows->layout = table_lay_out(rows->columns, GAUGE_COLUMN_COUNT, width);
    rows->sparklines = sparklines_measure(ui, frame, pools, rows->layout.width[GAUGE_SPARKLINE]);
    rows->shows_highs =
        rows->sparklines.axis == AXIS_CLOCK && (rows->racing || player_is_trailing(&ui->player));
}

static bool shows_request(const struct verdict *verdict, struct pool pool)
{
    return verdict->kind == VERDICT_REQUEST_TOO_LARGE && verdict_blames_pool(verdict, pool) &&
           figure_known(verdict->request);
}

/* A pool that failed on one request shows that request, since its level may well be 0. */
static struct gauge gauge_at(const struct gauge_rows *rows, int index)
{
    const struct verdict *const verdict = &rows->frame->verdict;
    struct gauge gauge = verdict_gauge(rows->frame->levels, verdict, rows->pools->rows[index].pool);
    if (shows_request(verdict, gauge.pool)) {
        gauge.capacity = figure_or(gauge.capacity, verdict->size);
        gauge.level = verdict->request;
        gauge.percent = fmin(figure_percent(gauge.level, gauge.capacity), MOST_PERCENT);
        gauge.age = 0;
    } else if (rows->shows_highs) {
        gauge.level = figure_max(gauge.level, sparkline_recent_high(&rows->sparklines, index));
        gauge.percent = fmin(figure_percent(gauge.level, gauge.usable), 100);
        const enum alert_level alert =
            status_alert_level(rows->frame->run, gauge.pool, gauge.percent);
        gauge.alert = alert > gauge.alert ? alert : gauge.alert;
        gauge.age = rows->racing ? gauge.age : 0;
    }
    return gauge;
}

static bool is_stale(const struct gauge_rows *rows, const struct gauge *gauge)
{
    return figure_known(gauge->level) &&
           gauge->age >= (rows->racing ? RACING_STALE_AGE : STALE_AGE);
}

static struct label short_amount(const struct gauge *gauge, int64_t amount)
{
    return resource_format_short(gauge->pool.resource, amount);
}

/* Only the first pool of a ring names the ring, so that the rings read as groups. */
static void draw_name(const struct gauge_rows *rows, int index, struct canvas cell)
{
    const struct pool_row *const row = &rows->pools->rows[index];
    const bool chosen = index == rows->pools->chosen;
    const bool names_ring =
        chosen || row->blamed || index == 0 || row[-1].pool.ring != row->pool.ring;
    const struct label name = pool_label(row->pool);
    const char *const resource = strrchr(name.text, ' ');
    const int skipped = names_ring || !resource ? 0 : (int)(resource - name.text);
    canvas_text(cell, 1 + skipped, 0, STYLE_PLAIN, name.text + skipped);
    if (chosen) {
        canvas_put(cell, 0, 0, STYLE_SELECTED, U'▸');
        canvas_restyle(canvas_row(cell, 0), STYLE_SELECTED);
    }
}

/* Why the verdict blames the pool, where its level alone does not show that. */
static void note_blame(const struct gauge_rows *rows, const struct gauge *gauge,
                       struct canvas *notes)
{
    const struct verdict *const verdict = &rows->frame->verdict;
    if (!verdict_blames_pool(verdict, gauge->pool))
        return;
    struct buffer text = {0};
    if (shows_request(verdict, gauge->pool))
        buffer_add_text(&text, "one request, from the log");
    else if (verdict->kind == VERDICT_FANIN_SPILL)
        buffer_add_text(&text,
                        gauge->logged ? "its spill pool, from the log" : "its spill pool is full");
    else if (!figure_known(gauge->level))
        buffer_add_text(&text, "it filled after its last sample");
    else if (gauge->logged)
        buffer_add_text(&text, "level from the log");
    if (gauge->pool.resource == RESOURCE_HEAP && verdict->request > 0 &&
        !shows_request(verdict, gauge->pool))
        buffer_format(&text, "%sno room for %s", text.length > 0 ? "; " : "",
                      resource_format(gauge->pool.resource, verdict->request).text);
    if (text.length > 0)
        canvas_text(canvas_take_top(notes, 1), 0, 0, STYLE_BAD, buffer_text(&text));
    buffer_free(&text);
}

static void draw_notes(const struct gauge_rows *rows, int index, const struct gauge *gauge,
                       struct canvas notes)
{
    const struct snapshot *const now = rows->frame->levels;
    const struct mark recorded = gauge->best[METRIC_LEVEL];
    const int64_t peak = sparkline_peak(&rows->sparklines, index, gauge);
    const int64_t pinned = totals_pool(&now->totals, gauge->pool)->pinned;
    note_blame(rows, gauge, &notes);
    if (is_stale(rows, gauge) && !rows->racing)
        canvas_print(canvas_take_top(&notes, 1), 0, 0, STYLE_DIM, "sampled %s records ago",
                     format_count(gauge->age).text);
    if (gauge->pool.resource == RESOURCE_DEP_POOL && gauge->alert == ALERT_NONE &&
        figure_percent(peak, gauge->usable) >= WELL_USED_PERCENT)
        canvas_text(canvas_take_top(&notes, 1), 0, 0, STYLE_DIM,
                    "freed when short, so full is normal");
    if (sparkline_swings(&rows->sparklines, index))
        canvas_text(canvas_take_top(&notes, 1), 0, 0, STYLE_DIM,
                    "fills and drains within a column");
    if (peak > 0 && peak == recorded.value) {
        struct canvas row = canvas_take_top(&notes, 1);
        canvas_take_left(&row, canvas_text(row, 0, 0, STYLE_DIM, "peak in "));
        canvas_align(row, ALIGN_END, STYLE_DIM, run_site_label(now->run, recorded.site));
    }
    if (pinned > 0)
        canvas_print(canvas_take_top(&notes, 1), 0, 0, STYLE_DIM, "open scopes pinned %s at most",
                     resource_format(gauge->pool.resource, pinned).text);
}

void gauge_rows_draw_pool(const struct gauge_rows *rows, int index, struct canvas canvas)
{
    const struct gauge gauge = gauge_at(rows, index);
    const struct table_row row = {&rows->layout, canvas_row(canvas, 0)};
    const int64_t peak = sparkline_peak(&rows->sparklines, index, &gauge);
    const double peak_percent = fmin(figure_percent(peak, gauge.usable), 100);
    draw_name(rows, index, table_cell(row, GAUGE_NAME));

    /* All that changes in a row has one colour, which saves a link the codes between them. */
    const enum style style = status_alert_style(gauge.alert, status_pool_style(gauge.pool));
    const struct canvas amount = table_cell(row, GAUGE_AMOUNT);
    const struct label capacity = short_amount(&gauge, gauge.capacity);
    const struct label level = short_amount(&gauge, gauge.level);
    const int level_width = int_min(LEVEL_WIDTH, amount.width - 1 - (int)strlen(capacity.text));
    canvas_print(amount, canvas_print(amount, 0, 0, style, "%*s", level_width, level.text), 0,
                 STYLE_DIM, "/%s", capacity.text);
    graph_bar(table_cell(row, GAUGE_BAR), gauge.percent / 100, peak_percent / 100, style);
    status_draw_percent(table_cell(row, GAUGE_PERCENT), gauge.percent, gauge.alert, style);
    if (is_stale(rows, &gauge))
        canvas_put(table_cell(row, GAUGE_PERCENT),
                   3 - (int)strlen(format_percent(gauge.percent).text), 0, STYLE_WARN, '~');

    const struct canvas peak_cell = table_cell(row, GAUGE_PEAK);
    const enum alert_level peak_alert =
        status_alert_level(rows->frame->run, gauge.pool, peak_percent);
    canvas_text(peak_cell, canvas_text(peak_cell, 0, 0, STYLE_DIM, "peak "), 0,
                status_alert_style(peak_alert, STYLE_PLAIN), short_amount(&gauge, peak).text);

    const struct canvas graph =
        table_cell((struct table_row){&rows->layout, canvas}, GAUGE_SPARKLINE);
    if (graph.width > 0)
        sparkline_draw(&rows->sparklines, index, &gauge, graph);
    draw_notes(rows, index, &gauge,
               canvas_part(canvas, RING_NAME_WIDTH, 1,
                           canvas.width - graph.width - RING_NAME_WIDTH - 1, canvas.height));
}

void gauge_rows_draw_ring(const struct gauge_rows *rows, int first, int count, struct canvas row)
{
    canvas_print(canvas_take_left(&row, RING_NAME_WIDTH), 1, 0, STYLE_PLAIN, "ring%2d",
                 rows->pools->rows[first].pool.ring);
    if (!figure_known(gauge_at(rows, first).level)) {
        canvas_text(row, 0, 0, STYLE_DIM, "not sampled in this run");
        return;
    }
    const int width = int_min(row.width / count, FOLDED_POOL_WIDTH);
    struct gauge fullest = gauge_at(rows, first);
    for (int i = first; i < first + count; i++) {
        const struct gauge gauge = gauge_at(rows, i);
        const struct canvas cell = canvas_take_left(&row, width);
        const enum style style = status_alert_style(gauge.alert, STYLE_CALM);
        const bool roomy = width == FOLDED_POOL_WIDTH;
        int x = canvas_print(cell, 0, 0, STYLE_PLAIN, "%s ", resource_label(gauge.pool.resource));
        x = canvas_text(cell, x, 0, STYLE_WARN, is_stale(rows, &gauge) ? "~" : "");
        x = canvas_text(
            cell, x, 0, style,
            (roomy ? short_amount(&gauge, gauge.level) : format_percent(gauge.percent)).text);
        if (roomy)
            x = canvas_print(cell, x, 0, STYLE_DIM, "/%s",
                             short_amount(&gauge, gauge.capacity).text);
        canvas_text(cell, x, 0, style, status_alert_mark(gauge.alert));
        if (gauge.peak_percent > fullest.peak_percent)
            fullest = gauge;
    }
    if (fullest.peak_percent >= 0 && row.width >= 10) {
        const enum alert_level alert =
            status_alert_level(rows->frame->run, fullest.pool, fullest.peak_percent);
        canvas_print(row, 0, 0, status_alert_style(alert, STYLE_DIM), "peak %s",
                     format_percent(fullest.peak_percent).text);
    }
}
