/* Every pool's level and sparkline. A ring in which little happens is folded into one row. */
#include "model/summary/run_summary.h"
#include "tui/pane/gauge_rows.h"
#include "tui/pane/pane.h"
#include "tui/pane/ring_layout.h"
#include "tui/view/open_path.h"
#include "tui/widget/chrome.h"

enum {
    TALL_GRAPH_ROWS = 8,
    READINGS_GRAPH_ROWS = 3, /* readings are few, so a taller graph of them shows no more */
    LEAST_ROWS = 4,
    LEAST_WIDTH_FOR_SCROLLBAR = 30,
};

struct rings {
    struct ui_state *ui;
    const struct frame_data *frame;
    struct pools pools;
    bool is_one_line; /* one line stands for all the pools */
    struct gauge_rows gauges;
    struct ring_layout layout;
};

static int graph_limit(const struct rings *rings)
{
    if (rings->gauges.sparklines.width == 0)
        return 1;
    return rings->frame->run->records > 0 ? TALL_GRAPH_ROWS : READINGS_GRAPH_ROWS;
}

static void ask_for_rows(struct rings *rings, bool in_trouble, struct pane_rows *rows)
{
    const struct run *const run = rings->frame->run;
    struct ring_layout *const layout = &rings->layout;
    ring_layout_fold(layout, INT16_MAX);
    rows->useful = ring_layout_rows(layout);
    rows->least = int_min(rows->useful, LEAST_ROWS);
    ring_layout_unfold_moving(layout, INT16_MAX);
    rows->all = ring_layout_rows(layout);
    if (!in_trouble)
        rows->useful = rows->all;
    if (rings->pools.matter && (run->records > 0 || !run->log_only) && graph_limit(rings) > 1) {
        ring_layout_arrange(layout, INT16_MAX, graph_limit(rings));
        rows->most = ring_layout_rows(layout);
        rows->stretches = true;
    }
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    if (!frame->run)
        return NULL;
    struct rings *const rings = memory_new(1, sizeof *rings);
    *rings = (struct rings){.ui = ui, .frame = frame};
    pools_gather(&rings->pools, ui, frame);
    if (rings->pools.count == 0) {
        free(rings);
        return NULL;
    }
    rings->layout = ring_layout_of(&rings->pools, rings->gauges.sparklines.has_shape);

    const bool blamed = rings->pools.rows[rings->layout.by_interest[0]].blamed;
    const bool in_trouble =
        frame_leading_job(frame) || verdict_kind_is_bad(frame_verdict(frame)->kind);
    const bool has_filled = frame->run->raises.count > 0;
    /* The headline is about something else, or no pool moves. */
    const bool is_context = !blamed && !has_filled && (in_trouble || !rings->pools.matter);
    const double fullest = snapshot_fullest_pool(frame->levels).percent;
    rings->is_one_line = is_context && frame->run->records == 0 &&
                         !pool_equal(ui->pool, rings->pools.rows[rings->pools.chosen].pool) &&
                         fullest >= 0 && fullest < frame->run->settings->warn;
    rows->priority = blamed ? PRIORITY_CAUSE : is_context ? PRIORITY_CONTEXT : 0;
    if (rings->is_one_line) {
        rows->least = 1;
        return rings;
    }

    gauge_rows_prepare(&rings->gauges, ui, frame, &rings->pools,
                       canvas.width - (canvas.width >= LEAST_WIDTH_FOR_SCROLLBAR));
    ask_for_rows(rings, in_trouble, rows);
    return rings;
}

static void draw_title(const struct rings *rings, struct canvas title)
{
    const struct gauge_rows *const rows = &rings->gauges;
    const struct frame_data *const frame = rings->frame;
    canvas_take_left(&title, chrome_rule(title, "rings") + 1);
    if (rows->sparklines.width > 0 && !frame->run->log_only)
        sparklines_draw_spans(&rows->sparklines, &title);
    if (rows->shows_highs)
        canvas_take_left(&title, canvas_text(title, 0, 0, STYLE_DIM, " recent highs ") + 1);
    else if (frame->levels->run != frame->run)
        canvas_print(title, 0, 0, STYLE_DIM, " as last read, in run %lld ",
                     (long long)frame->levels->run->number);
    if (frame->now.totals.open_count > 0)
        open_path_draw(&frame->now, rows->racing, title);
}

/* If even the folded rings don't fit, they scroll to the chosen pool. */
static void draw_rows(const struct rings *rings, struct canvas body)
{
    const struct gauge_rows *const rows = &rings->gauges;
    const struct pools *const pools = &rings->pools;
    int starts[POOL_LIMIT];
    struct list *const list = &rings->ui->views[VIEW_MAIN].list;
    int count = 0;
    for (int i = 0; i < pools->count; i += rings->layout.unfolded[i] ? 1 : ring_length(pools, i)) {
        list->selected = i <= pools->chosen ? count : list->selected;
        starts[count++] = i;
    }
    list_fit(list, count, body.height);
    if (body.width >= LEAST_WIDTH_FOR_SCROLLBAR)
        list_draw_scrollbar(list, canvas_take_right(&body, 1));
    for (int at = list->top; at < count && body.height > 0; at++) {
        const int i = starts[at];
        const struct canvas area = canvas_take_top(&body, 1 + rings->layout.extra_rows[i]);
        if (rings->layout.unfolded[i])
            gauge_rows_draw_pool(rows, i, area);
        else
            gauge_rows_draw_ring(rows, i, ring_length(pools, i), area);
    }
}

static void pick_chosen(const struct rings *rings)
{
    const struct frame_data *const frame = rings->frame;
    const struct pool pool = rings->pools.rows[rings->pools.chosen].pool;
    const struct scope *const scope = totals_innermost(&frame->now.totals, pool.ring);
    const struct mark peak = snapshot_gauge(&frame->latest, pool).best[METRIC_LEVEL];
    const int peak_site = figure_known(peak.record) ? peak.site : NO_SITE;
    rings->ui->pick = (struct pick){pool, peak.record, scope ? scope->site : peak_site};
}

/* With no records and no pool to blame, rows of near-empty pools would only take room. */
static void draw_one_line(const struct rings *rings, struct canvas title, struct canvas body)
{
    const struct snapshot *const levels = rings->frame->levels;
    const struct gauge gauge = snapshot_gauge(levels, snapshot_fullest_pool(levels).pool);
    pane_draw_title(title, "rings", NULL,
                    rings->frame->job ? pane_hint(VIEW_PEAKS, "each pool").text : "↓:each pool");
    canvas_print(
        body, 1, 0, STYLE_PLAIN, "No pool is short of room. The tightest, %s, reached %s of %s.",
        pool_label(gauge.pool).text, resource_format_short(gauge.pool.resource, gauge.peak).text,
        resource_format_short(gauge.pool.resource, gauge.capacity).text);
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    struct rings *const rings = data;
    if (rings->is_one_line) {
        draw_one_line(rings, title, body);
        return;
    }
    ring_layout_arrange(&rings->layout, body.height, graph_limit(rings));
    if (graph_limit(rings) > 1)
        ring_layout_grow_graphs(&rings->layout, body.height, body.height);
    draw_title(rings, title);
    draw_rows(rings, body);
    pick_chosen(rings);
}

const struct pane RINGS_PANE = {open_pane, draw, free};
