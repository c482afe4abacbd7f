/* The fullest that each pool has been up to the playhead, and where. */
#include <stdio.h>
#include <string.h>

#include "model/diagnosis/blamed_gauge.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"
#include "tui/widget/document.h"
#include "tui/widget/graph.h"
#include "tui/widget/table.h"

enum {
    POOL,
    USE,
    BAR,
    PEAK,
    CAPACITY,
    SITE,
    RECORD,
    HIGH_WATER,
    LIVE_AT_EXIT,
    SCOPE_ALLOC,
    COLUMN_COUNT
};

static const struct column COLUMNS[COLUMN_COUNT] = {
    [POOL] = {"pool", 13, ALIGN_LEFT, 0, 0},
    [USE] = {" use", 6, ALIGN_LEFT, 0, 0},
    [BAR] = {"", 7, ALIGN_LEFT, 5, 40},
    [PEAK] = {"peak", 5, ALIGN_RIGHT, 1, 7},
    [CAPACITY] = {"of", 5, ALIGN_RIGHT, 2, 7},
    [SITE] = {"site", 13, ALIGN_END, 3, 13},
    [RECORD] = {"record", 6, ALIGN_RIGHT, 4, 0},
    [HIGH_WATER] = {"bound", 6, ALIGN_RIGHT, 6, 8},
    [LIVE_AT_EXIT] = {"live_at_exit", 13, ALIGN_RIGHT, 7, 0},
    [SCOPE_ALLOC] = {"scope_alloc", 12, ALIGN_RIGHT, 7, 0},
};

enum {
    LONG_SITE = 22
};

static const int ORDERS[] = {USE, SITE, RECORD, POOL};

struct peaks {
    const struct run *run;
    const struct verdict *verdict;
    struct gauge gauges[POOL_LIMIT];
    int count;
    int sorted_by;
};

static const char *site_of(const struct run *run, struct mark mark)
{
    return figure_known(mark.record) ? run_site_label(run, mark.site) : "";
}

/* A direct reading or a log may have passed what the records show, and then their bound no longer
 * holds. */
static struct mark best_of(const struct gauge *gauge, enum metric metric)
{
    const struct mark best = gauge->best[metric];
    if ((metric != METRIC_LEVEL && metric != METRIC_HIGH_WATER) || gauge->peak <= best.value)
        return best;
    return (struct mark){.value = metric == METRIC_LEVEL ? gauge->peak : UNKNOWN,
                         .record = UNKNOWN};
}

static int compare(const void *left, const void *right, void *context)
{
    const struct peaks *const peaks = context;
    const struct gauge *const a = left;
    const struct gauge *const b = right;
    const struct mark first = a->best[METRIC_LEVEL];
    const struct mark second = b->best[METRIC_LEVEL];
    int order = 0;
    if (peaks->sorted_by == USE)
        order = (a->peak_percent < b->peak_percent) - (a->peak_percent > b->peak_percent);
    else if (peaks->sorted_by == SITE)
        order = strverscmp(site_of(peaks->run, first), site_of(peaks->run, second));
    else if (peaks->sorted_by == RECORD)
        order = (first.record > second.record) - (first.record < second.record);
    return order != 0 ? order : pool_index(a->pool) - pool_index(b->pool);
}

static void gather(struct peaks *peaks, const struct frame_data *frame,
                   const struct view_state *state)
{
    for (int index = 0; index < POOL_LIMIT; index++) {
        const struct gauge gauge = verdict_gauge(&frame->now, &frame->verdict, pool_at(index));
        if (!figure_known(gauge.peak))
            continue;
        if (view_filter_passes(state, pool_label(gauge.pool).text) ||
            view_filter_passes(state, site_of(peaks->run, gauge.best[METRIC_LEVEL])))
            peaks->gauges[peaks->count++] = gauge;
    }
    qsort_r(peaks->gauges, (size_t)peaks->count, sizeof *peaks->gauges, compare, peaks);
}

static void fit_columns(const struct peaks *peaks, struct column columns[COLUMN_COUNT])
{
    memcpy(columns, COLUMNS, sizeof COLUMNS);
    for (int i = 0; i < peaks->count; i++) {
        const struct mark peak = peaks->gauges[i].best[METRIC_LEVEL];
        column_fit(&columns[SITE], (int)strlen(site_of(peaks->run, peak)), LONG_SITE);
        column_fit(&columns[RECORD], (int)strlen(run_record_label(peaks->run, peak.record).text),
                   INT16_MAX);
    }
}

static void draw_row(const void *context, int index, struct table_row row)
{
    const struct peaks *const peaks = context;
    const struct gauge *const gauge = &peaks->gauges[index];
    const enum resource resource = gauge->pool.resource;
    const struct mark peak = gauge->best[METRIC_LEVEL];
    const enum alert_level level =
        verdict_blames_pool(peaks->verdict, gauge->pool)
            ? ALERT_CRITICAL
            : status_alert_level(peaks->run, gauge->pool, gauge->peak_percent);
    table_text(row, POOL, STYLE_PLAIN, pool_label(gauge->pool).text);
    status_draw_percent(table_cell(row, USE), gauge->peak_percent, level, STYLE_PLAIN);
    graph_bar(table_cell(row, BAR), gauge->peak_percent / 100, 0,
              status_alert_style(level, STYLE_CALM));
    table_text(row, PEAK, STYLE_PLAIN, resource_format_short(resource, gauge->peak).text);
    table_text(row, CAPACITY, STYLE_DIM, resource_format_short(resource, gauge->capacity).text);
    if (gauge->peak > peak.value) {
        table_text(row, SITE, STYLE_DIM, gauge->logged ? "from the log" : "read directly");
    } else {
        table_text(row, SITE, STYLE_PLAIN, site_of(peaks->run, peak));
        table_text(row, RECORD, STYLE_PLAIN, run_record_label(peaks->run, peak.record).text);
    }
    for (int metric = METRIC_HIGH_WATER; metric < METRIC_COUNT; metric++) {
        const int64_t value = best_of(gauge, (enum metric)metric).value;
        char text[64];
        snprintf(text, sizeof text, "%s%s", metric == METRIC_HIGH_WATER ? "≤" : "",
                 resource_format_short(resource, value).text);
        table_text(row, HIGH_WATER + metric - METRIC_HIGH_WATER, STYLE_DIM,
                   figure_known(value) ? text : "-");
    }
}

static void draw_details(const struct run *run, const struct gauge *gauge, struct canvas canvas)
{
    static const char *const MEANINGS[METRIC_COUNT] = {
        [METRIC_LEVEL] = "the most in use at once",
        [METRIC_HIGH_WATER] = "an upper bound, not a level",
        [METRIC_LIVE_AT_EXIT] = "in use as a scope closed",
        [METRIC_SCOPE_ALLOC] = "allocated within one scope",
    };
    static const struct column DETAILS[] = {{"", 12, ALIGN_LEFT, 0, 0},
                                            {"", 10, ALIGN_RIGHT, 0, 0},
                                            {"", 28, ALIGN_LEFT, 1, 0},
                                            {"", 20, ALIGN_END, 2, 60}};
    const struct table_layout layout = table_lay_out(DETAILS, COUNT_OF(DETAILS), canvas.width - 2);
    chrome_rule(canvas_take_top(&canvas, 1), pool_label(gauge->pool).text);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct mark best = best_of(gauge, metric);
        const struct table_row row = {&layout, canvas_inset(canvas_take_top(&canvas, 1), 1, 0)};
        table_text(row, 0, STYLE_PLAIN, metric_key(metric));
        table_text(row, 1, STYLE_STRONG, resource_format(gauge->pool.resource, best.value).text);
        table_text(row, 2, STYLE_DIM, MEANINGS[metric]);
        if (figure_known(best.record)) {
            char *const where = memory_format("%s #%s", site_of(run, best),
                                              run_record_label(run, best.record).text);
            table_text(row, 3, STYLE_PLAIN, where);
            free(where);
        }
    }
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct view_state *const state = ui_view_state(ui);
    struct peaks peaks = {
        .run = frame->run, .verdict = &frame->verdict, .sorted_by = ORDERS[state->sort]};
    gather(&peaks, frame, state);
    view_draw_heading_so_far(&canvas, state, &frame->now, "Peaks",
                             "<>:sort|/:filter|Enter:go there");
    if (peaks.count == 0) {
        if (state->filter[0])
            chrome_placeholder(canvas, "Nothing matches.");
        else
            view_draw_no_records(frame, canvas);
        return;
    }

    const int detail_rows = canvas.height >= 14 ? 1 + METRIC_COUNT : 0;
    struct column columns[COLUMN_COUNT];
    fit_columns(&peaks, columns);
    const struct table table = {columns,  COLUMN_COUNT, peaks.count, peaks.sorted_by,
                                draw_row, &peaks,       false};
    table_draw(&table,
               canvas_take_top(&canvas, int_min(canvas.height - detail_rows, peaks.count + 2)),
               &state->list);
    const struct gauge *const chosen = &peaks.gauges[state->list.selected];
    const struct mark peak = chosen->best[METRIC_LEVEL];
    if (detail_rows > 0)
        draw_details(frame->run, chosen, canvas);
    ui->pick =
        (struct pick){chosen->pool, peak.record, figure_known(peak.record) ? peak.site : NO_SITE};
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    (void)frame;
    return list_select(&ui_view_state(ui)->list, action) ||
           view_sort(ui_view_state(ui), action, COUNT_OF(ORDERS));
}

const struct view PEAKS_VIEW = {
    .name = "Peaks", .hints = "v:code|", .filters = true, .draw = draw, .act = act};
