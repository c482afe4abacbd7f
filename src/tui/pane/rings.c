/* Every pool's level and sparkline. A ring in which little happens is folded into one row. */
#include "tui/pane/gauge_rows.h"
#include "tui/pane/pane.h"
#include "tui/view/open_path.h"
#include "tui/widget/chrome.h"

enum {
    GOOD_GRAPH_ROWS = 4, /* once the pools that move have this many, the others unfold */
    BLAMED_GROWTH = 2,   /* rows for the blamed pool's graph, for each row that another gets */
    LEAST_ROWS = 4,
    GROWTH = 4,
};

struct rings {
    struct ui_state *ui;
    const struct frame_data *frame;
    struct pools pools;
    bool is_context; /* the headline is about something else, or no pool moves */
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

static void unfold_all_if_room(struct rings *rings, int height)
{
    int needed = 0;
    for (int i = 0; i < rings->pools.count; i++)
        needed += 1 + rings->extra_rows[i];
    for (int i = 0; i < rings->pools.count && needed <= height; i++)
        rings->unfolded[i] = true;
}

/* Gives the graphs a row each in turn, until `height` is taken or they have `limit` rows. */
static void grow_graphs(struct rings *rings, int height, int limit)
{
    int spare = height - rows_taken(rings);
    bool any_moves = false;
    for (int i = 0; i < rings->pools.count; i++)
        any_moves |= rings->unfolded[i] && rings->pools.rows[i].moves;
    for (int before = 0; spare > 0 && spare != before;) {
        before = spare;
        for (int rank = 0; rank < rings->pools.count && spare > 0; rank++) {
            const int index = rings->by_interest[rank];
            const struct pool_row *const row = &rings->pools.rows[index];
            const int share = row->blamed ? BLAMED_GROWTH : 1;
            if (rings->unfolded[index] && (row->moves || (rank == 0 && !any_moves)) &&
                rings->extra_rows[index] < (limit - 1) * share) {
                rings->extra_rows[index] += int_min(share, spare);
                spare -= int_min(share, spare);
            }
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
    if (!rings->is_context || rings->frame->run->records > 0 ||
        pool_equal(rings->ui->pool, rings->pools.rows[rings->pools.chosen].pool))
        set_unfolded(rings, rings->pools.chosen, true);
    if (rings->pools.rows[first].blamed) {
        set_unfolded(rings, first, true);
        rings->extra_rows[first] = rows_taken(rings) < height;
    }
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
    (void)canvas;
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
    fold_all(rings, INT16_MAX);
    rows->useful = rows_taken(rings);
    rows->least = int_min(rows->useful, LEAST_ROWS);
    unfold_moving(rings, INT16_MAX);
    rows->all = rows_taken(rings);
    if (!in_trouble)
        rows->useful = rows->all;
    rows->growth = has_graphs ? GROWTH : 0;
    rows->priority = blamed ? PRIORITY_CAUSE : rings->is_context ? PRIORITY_CONTEXT : 0;
    return rings;
}

static void draw_title(const struct rings *rings, const struct gauge_rows *rows,
                       struct canvas title)
{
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
static void draw_rows(const struct rings *rings, const struct gauge_rows *rows, struct canvas body)
{
    const struct pools *const pools = &rings->pools;
    int starts[POOL_LIMIT];
    struct list *const list = &rings->ui->views[VIEW_MAIN].list;
    int count = 0;
    for (int i = 0; i < pools->count; i += rings->unfolded[i] ? 1 : ring_length(pools, i)) {
        list->selected = i <= pools->chosen ? count : list->selected;
        starts[count++] = i;
    }
    list_fit(list, count, body.height);
    if (body.width >= 30)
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

static void draw(void *data, struct canvas title, struct canvas body)
{
    struct rings *const rings = data;
    fold_all(rings, body.height);
    unfold_moving(rings, body.height);
    grow_graphs(rings, body.height, GOOD_GRAPH_ROWS);
    unfold_all_if_room(rings, body.height);
    grow_graphs(rings, body.height, body.height);

    struct gauge_rows rows;
    gauge_rows_prepare(&rows, rings->ui, rings->frame, &rings->pools,
                       body.width - (body.width >= 30));
    draw_title(rings, &rows, title);
    draw_rows(rings, &rows, body);
    pick_chosen(rings);
}

const struct pane RINGS_PANE = {open_pane, draw, free};
