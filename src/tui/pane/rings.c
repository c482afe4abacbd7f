/* Every pool's level and sparkline. A ring in which little happens is folded into one row. */
#include <string.h>

#include "model/summary/run_summary.h"
#include "tui/pane/gauge_rows.h"
#include "tui/pane/pane.h"
#include "tui/view/open_path.h"
#include "tui/widget/chrome.h"

enum {
    GOOD_GRAPH_ROWS = 4, /* once the pools that move have this many, the others unfold */
    BLAMED_GROWTH = 2,   /* rows for the blamed pool's graph, for each row that another gets */
    TALL_GRAPH_ROWS = 8,
    READINGS_GRAPH_ROWS = 3, /* readings are few, so a taller graph of them shows no more */
    SHAPELESS_GRAPH_ROWS = 2,
    LEAST_ROWS = 4,
    LEAST_WIDTH_FOR_SCROLLBAR = 30,
};

struct rings {
    struct ui_state *ui;
    const struct frame_data *frame;
    struct pools pools;
    bool is_context; /* the headline is about something else, or no pool moves */
    bool is_brief;   /* one line stands for all the pools */
    struct gauge_rows gauges;
    int by_interest[POOL_LIMIT];
    bool unfolded[POOL_LIMIT]; /* for each pool; the same for all of one ring */
    int extra_rows[POOL_LIMIT];
};

/* How many pools from this one on belong to its ring. */
static int ring_length(const struct pools *pools, int first)
{
    int end = first + 1;
    while (end < pools->count && pools->rows[end].pool.ring == pools->rows[first].pool.ring)
        end++;
    return end - first;
}

static int rows_taken(const struct rings *rings)
{
    int rows = 0;
    for (int i = 0; i < rings->pools.count;
         i += rings->unfolded[i] ? 1 : ring_length(&rings->pools, i))
        rows += 1 + rings->extra_rows[i];
    return rows;
}

static void set_unfolded(struct rings *rings, int index, bool unfolded)
{
    for (int i = 0; i < rings->pools.count; i++) {
        if (rings->pools.rows[i].pool.ring == rings->pools.rows[index].pool.ring)
            rings->unfolded[i] = unfolded;
    }
}

/* Unfolds the rings that move, the most interesting first, as far as `height` allows. */
static void unfold_moving(struct rings *rings, int height)
{
    for (int rank = 0; rank < rings->pools.count; rank++) {
        const int index = rings->by_interest[rank];
        if (rings->unfolded[index] || !rings->pools.rows[index].moves)
            continue;
        set_unfolded(rings, index, true);
        if (rows_taken(rings) > height)
            set_unfolded(rings, index, false);
    }
}

/* All or none of them. A ring that was never used has nothing to show, so it stays folded. */
static void unfold_used_if_room(struct rings *rings, int height)
{
    bool before[POOL_LIMIT];
    memcpy(before, rings->unfolded, sizeof before);
    for (int i = 0; i < rings->pools.count; i++) {
        if (rings->pools.rows[i].is_used)
            set_unfolded(rings, i, true);
    }
    if (rows_taken(rings) > height)
        memcpy(rings->unfolded, before, sizeof before);
}

/* How many rows the pool's graph has a use for, if that with the most has `limit`. */
static int graph_rows(const struct rings *rings, int index, int limit)
{
    const struct pool_row *const row = &rings->pools.rows[index];
    bool any_moves = false;
    bool any_has_shape = false;
    for (int i = 0; i < rings->pools.count; i++) {
        const bool moves = rings->unfolded[i] && rings->pools.rows[i].moves;
        any_moves |= moves;
        any_has_shape |= moves && rings->gauges.sparklines.has_shape[i];
    }
    if (rings->gauges.sparklines.width == 0 || !rings->unfolded[index] ||
        !(row->moves || (index == rings->by_interest[0] && !any_moves)))
        return 1;
    if (row->blamed)
        return limit * BLAMED_GROWTH - 1;
    return rings->gauges.sparklines.has_shape[index] || !any_has_shape
               ? limit
               : int_min(limit, SHAPELESS_GRAPH_ROWS);
}

/* Gives the graphs a row each in turn, until `height` is taken or they have `limit` rows. */
static void grow_graphs(struct rings *rings, int height, int limit)
{
    int spare = height - rows_taken(rings);
    for (int before = 0; spare > 0 && spare != before;) {
        before = spare;
        for (int rank = 0; rank < rings->pools.count && spare > 0; rank++) {
            const int index = rings->by_interest[rank];
            const int share = rings->pools.rows[index].blamed ? BLAMED_GROWTH : 1;
            const int lacking = graph_rows(rings, index, limit) - 1 - rings->extra_rows[index];
            const int added = int_clamp(lacking, 0, int_min(share, spare));
            rings->extra_rows[index] += added;
            spare -= added;
        }
    }
}

/* The least that it shows: the chosen pool, the blamed one with a row for notes, the tensormap. */
static void fold_all(struct rings *rings, int height)
{
    for (int i = 0; i < rings->pools.count; i++) {
        rings->unfolded[i] = rings->pools.rows[i].pool.ring == NO_RING;
        rings->extra_rows[i] = 0;
    }
    const int first = rings->by_interest[0];
    set_unfolded(rings, rings->pools.chosen, true);
    if (rings->pools.rows[first].blamed) {
        set_unfolded(rings, first, true);
        rings->extra_rows[first] = rows_taken(rings) < height;
    }
}

static void arrange(struct rings *rings, int height)
{
    const int graph_limit = rings->frame->run->records > 0 ? TALL_GRAPH_ROWS : READINGS_GRAPH_ROWS;
    fold_all(rings, height);
    unfold_moving(rings, height);
    grow_graphs(rings, height, int_min(GOOD_GRAPH_ROWS, graph_limit));
    unfold_used_if_room(rings, height);
    grow_graphs(rings, height, graph_limit);
}

static int compare_interest(const void *left, const void *right, void *context)
{
    const struct pool_row *const rows = context;
    const int a = *(const int *)left;
    const int b = *(const int *)right;
    return rows[a].interest == rows[b].interest  ? a - b
           : rows[a].interest > rows[b].interest ? -1
                                                 : 1;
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
    for (int i = 0; i < rings->pools.count; i++)
        rings->by_interest[i] = i;
    qsort_r(rings->by_interest, (size_t)rings->pools.count, sizeof(int), compare_interest,
            rings->pools.rows);

    const bool blamed = rings->pools.rows[rings->by_interest[0]].blamed;
    const bool has_graphs =
        rings->pools.matter && (frame->run->records > 0 || !frame->run->log_only);
    const bool in_trouble =
        frame_leading_job(frame) || verdict_kind_is_bad(frame_verdict(frame)->kind);
    const bool has_filled = frame->run->raises.count > 0;
    rings->is_context = !blamed && !has_filled && (in_trouble || !rings->pools.matter);
    const double fullest = snapshot_fullest_pool(frame->levels).percent;
    rings->is_brief = rings->is_context && frame->run->records == 0 &&
                      !pool_equal(ui->pool, rings->pools.rows[rings->pools.chosen].pool) &&
                      fullest >= 0 && fullest < frame->run->settings->warn;
    rows->priority = blamed ? PRIORITY_CAUSE : rings->is_context ? PRIORITY_CONTEXT : 0;
    if (rings->is_brief) {
        rows->least = 1;
        return rings;
    }

    gauge_rows_prepare(&rings->gauges, ui, frame, &rings->pools,
                       canvas.width - (canvas.width >= LEAST_WIDTH_FOR_SCROLLBAR));
    fold_all(rings, INT16_MAX);
    rows->useful = rows_taken(rings);
    rows->least = int_min(rows->useful, LEAST_ROWS);
    unfold_moving(rings, INT16_MAX);
    rows->all = rows_taken(rings);
    if (!in_trouble)
        rows->useful = rows->all;
    if (has_graphs && rings->gauges.sparklines.width > 0) {
        arrange(rings, INT16_MAX);
        rows->most = rows_taken(rings);
        rows->stretches = true;
    }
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
    for (int i = 0; i < pools->count; i += rings->unfolded[i] ? 1 : ring_length(pools, i)) {
        list->selected = i <= pools->chosen ? count : list->selected;
        starts[count++] = i;
    }
    list_fit(list, count, body.height);
    if (body.width >= LEAST_WIDTH_FOR_SCROLLBAR)
        list_draw_scrollbar(list, canvas_take_right(&body, 1));
    for (int at = list->top; at < count && body.height > 0; at++) {
        const int i = starts[at];
        const struct canvas area = canvas_take_top(&body, 1 + rings->extra_rows[i]);
        if (rings->unfolded[i])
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
static void draw_brief(const struct rings *rings, struct canvas title, struct canvas body)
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
    if (rings->is_brief) {
        draw_brief(rings, title, body);
        return;
    }
    arrange(rings, body.height);
    grow_graphs(rings, body.height, body.height);
    draw_title(rings, title);
    draw_rows(rings, body);
    pick_chosen(rings);
}

const struct pane RINGS_PANE = {open_pane, draw, free};
