/* What each site has allocated up to the playhead: as the scopes nest, or as a table to sort. */
#include <string.h>

#include "model/diagnosis/blamed_gauge.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"
#include "tui/widget/table.h"

enum {
    SITE,
    OPEN,
    RING,
    COUNT,
    TASKS,
    MOST_TASKS,
    BYTES,
    MOST_BYTES,
    DEPS,
    MOST_DEPS,
    PEAK,
    PEAK_POOL,
    BAR,
    COLUMN_COUNT
};

enum mode {
    MODE_TREE,
    MODE_TABLE
};

static const struct column COLUMNS[COLUMN_COUNT] = {
    [SITE] = {"site", 8, ALIGN_LEFT, 0, 8},    [OPEN] = {"", 4, ALIGN_LEFT, 1, 0},
    [RING] = {"ring", 4, ALIGN_RIGHT, 5, 0},   [COUNT] = {"count", 5, ALIGN_RIGHT, 2, 8},
    [TASKS] = {"tasks", 5, ALIGN_RIGHT, 3, 8}, [MOST_TASKS] = {"most", 5, ALIGN_RIGHT, 4, 0},
    [BYTES] = {"bytes", 5, ALIGN_RIGHT, 3, 8}, [MOST_BYTES] = {"most", 5, ALIGN_RIGHT, 4, 0},
    [DEPS] = {"deps", 5, ALIGN_RIGHT, 8, 8},   [MOST_DEPS] = {"most", 5, ALIGN_RIGHT, 8, 0},
    [PEAK] = {"peak", 6, ALIGN_LEFT, 1, 0},    [PEAK_POOL] = {"", 5, ALIGN_LEFT, 6, 0},
    [BAR] = {"", 10, ALIGN_LEFT, 9, 30},
};

static const int ORDERS[] = {PEAK, SITE, COUNT, TASKS, MOST_TASKS, BYTES, MOST_BYTES};

struct row {
    const struct site_totals *totals;
    uint16_t site;
    uint8_t ring;
    bool open;
    int depth;     /* in the tree; 0 in the table */
    uint64_t more; /* a bit for each depth at which more siblings follow */
    double key;
};

struct scopes {
    const struct frame_data *frame;
    const struct site_tree *tree;
    ARRAY(struct row) rows;
    struct site_row *merged; /* what the table's rows point to */
};

struct site_peak {
    struct pool pool;
    double percent;
};

/* A dep pool fills by design, so the peak is that of the window or the heap. */
static struct site_peak peak_of(const struct run *run, const struct row *row)
{
    struct site_peak peak = {{RESOURCE_TASK_WINDOW, row->ring}, -1};
    for (enum resource resource = 0; resource < RESOURCE_DEP_POOL; resource++) {
        const struct pool pool = {resource, row->ring};
        const int64_t usable = capacity_usable(&run->capacities, pool);
        const double percent =
            figure_percent(figure_min(row->totals->peak[resource], usable), usable);
        if (percent > peak.percent)
            peak = (struct site_peak){pool, percent};
    }
    return peak;
}

static int64_t figure_in(const struct site_totals *totals, int column)
{
    if (column == COUNT)
        return totals->count;
    const int resource = (column - TASKS) / 2;
    const bool known = figure_known(totals->largest[resource]);
    return (column - TASKS) % 2 == 0 && known ? totals->total[resource] : totals->largest[resource];
}

static void gather_tree(struct scopes *scopes)
{
    const struct site_tree *const tree = scopes->tree;
    const struct run_totals *const totals = &scopes->frame->now.totals;
    uint32_t open[DEPTH_LIMIT + 1] = {0};
    for (int i = 0; i < totals->open_count; i++)
        open[i] = site_tree_child(tree, i > 0 ? open[i - 1] : 0, totals->open[i].site);

    uint64_t more = 0;
    int depth = 0;
    for (uint32_t at = tree->nodes.count ? tree->nodes.items[0].first_child : NO_NODE;
         at != NO_NODE;) {
        const struct site_node *const node = &tree->nodes.items[at];
        const uint64_t bit = UINT64_C(1) << depth % 64;
        more = node->next_sibling != NO_NODE ? more | bit : more & ~bit;
        ARRAY_PUSH(&scopes->rows,
                   (struct row){&node->totals, node->site, node->ring,
                                depth < totals->open_count && open[depth] == at, depth, more, 0});
        if (node->first_child != NO_NODE) {
            at = node->first_child;
            depth++;
            continue;
        }
        for (; depth > 0 && tree->nodes.items[at].next_sibling == NO_NODE; depth--)
            at = tree->nodes.items[at].parent;
        at = tree->nodes.items[at].next_sibling;
    }
}

static int compare(const void *left, const void *right, void *context)
{
    const struct run *const run = ((const struct scopes *)context)->frame->run;
    const struct row *const a = left;
    const struct row *const b = right;
    if (a->key != b->key)
        return a->key > b->key ? -1 : 1;
    const int order = strverscmp(run_site_label(run, a->site), run_site_label(run, b->site));
    return order != 0 ? order : a->ring - b->ring;
}

static void gather_table(struct scopes *scopes, const struct view_state *state)
{
    const struct run *const run = scopes->frame->run;
    const struct run_totals *const totals = &scopes->frame->now.totals;
    const int column = ORDERS[state->sort];
    size_t count = 0;
    scopes->merged = site_tree_rows(scopes->tree, &count);
    ARRAY_RESERVE(&scopes->rows, count + 1);
    for (const struct site_row *site = scopes->merged; site < scopes->merged + count; site++) {
        if (!view_filter_passes(state, run_site_label(run, site->site)))
            continue;
        struct row row = {.totals = &site->totals, .site = site->site, .ring = site->ring};
        for (int i = 0; i < totals->open_count; i++)
            row.open |= totals->open[i].site == row.site && totals->open[i].ring == row.ring;
        row.key = column == PEAK   ? peak_of(run, &row).percent
                  : column == SITE ? 0
                                   : (double)figure_in(row.totals, column);
        ARRAY_PUSH(&scopes->rows, row);
    }
    qsort_r(scopes->rows.items, scopes->rows.count, sizeof(struct row), compare, scopes);
}

/* Deep nesting gives up its outer branches before it crowds out the name. */
static void draw_site(const struct run *run, const struct row *row, struct canvas cell)
{
    const char *const name = run_site_label(run, row->site);
    const int shown =
        int_min(row->depth, int_max(cell.width / 3, cell.width - canvas_measure(cell, name)) / 2);
    for (int depth = row->depth - shown + 1; depth <= row->depth; depth++) {
        const bool more = row->more >> depth % 64 & 1;
        const bool last = depth == row->depth;
        const bool cut = shown < row->depth && depth == row->depth - shown + 1;
        canvas_put(canvas_take_left(&cell, 2), 0, 0, STYLE_DIM,
                   cut    ? U'…'
                   : last ? (more ? U'├' : U'└')
                          : (more ? U'│' : U' '));
    }
    canvas_align(cell, ALIGN_END, row->open ? STYLE_STRONG : STYLE_PLAIN, name);
}

static bool is_holder(const struct verdict *verdict, const struct row *row)
{
    return figure_known(verdict->holder.record) && verdict->holder.site == row->site &&
           verdict->pool.ring == row->ring;
}

static void draw_row(const void *context, int index, struct table_row cells)
{
    const struct scopes *const scopes = context;
    const struct run *const run = scopes->frame->run;
    const struct row *const row = &scopes->rows.items[index];
    draw_site(run, row, table_cell(cells, SITE));
    table_text(cells, OPEN, STYLE_KEY, row->open ? "open" : "");
    table_text(cells, RING, STYLE_DIM, format_count(row->ring).text);
    for (int column = COUNT; column <= MOST_DEPS; column++) {
        const int64_t figure = figure_in(row->totals, column);
        const bool bytes = column == BYTES || column == MOST_BYTES;
        table_text(cells, column, figure > 0 ? STYLE_PLAIN : STYLE_DIM,
                   (bytes ? format_bytes : format_count)(figure).text);
    }

    struct site_peak peak = peak_of(run, row);
    enum alert_level alert = status_alert_level(run, peak.pool, peak.percent);
    const struct verdict *const verdict = &scopes->frame->verdict;
    if (is_holder(verdict, row) && verdict_blames_pool(verdict, verdict->pool)) {
        const struct gauge blamed = verdict_gauge(&scopes->frame->now, verdict, verdict->pool);
        peak = (struct site_peak){blamed.pool, blamed.peak_percent};
        alert = blamed.alert;
    }
    if (peak.percent >= 0)
        status_draw_percent(table_cell(cells, PEAK), peak.percent, alert, STYLE_PLAIN);
    else
        canvas_print(table_cell(cells, PEAK), 0, 0, STYLE_PLAIN, "%4s",
                     format_count(row->totals->peak[peak.pool.resource]).text);
    graph_bar(table_cell(cells, BAR), peak.percent / 100, 0, status_alert_style(alert, STYLE_CALM));
    table_text(cells, PEAK_POOL, STYLE_DIM, resource_label(peak.pool.resource));
}

/* The site that takes the most is not always the one at fault, so a holder is named instead. */
static void draw_leading_site(const struct frame_data *frame, const struct snapshot *shown,
                              struct canvas *canvas)
{
    const struct holder holder = frame_verdict(frame)->holder;
    struct dominant_site dominant;
    if (canvas->height >= 8 && figure_known(holder.record)) {
        const struct canvas row = canvas_take_top(canvas, 1);
        canvas_text(row, canvas_text(row, 1, 0, STYLE_DIM, "look at: "), 0, STYLE_STRONG,
                    run_site_label(frame->run, holder.site));
        return;
    }
    if (canvas->height < 8 || !snapshot_dominant_site(shown, &dominant))
        return;
    const struct canvas row = canvas_take_top(canvas, 1);
    int x = canvas_text(row, 1, 0, STYLE_DIM, "dominant: ");
    x = canvas_text(row, x, 0, STYLE_PLAIN, run_site_label(frame->run, dominant.allocation.site));
    x = canvas_print(row, x, 0, STYLE_PLAIN, " took %s of %s in one scope",
                     resource_format(dominant.pool.resource, dominant.allocation.value).text,
                     pool_label(dominant.pool).text);
    if (dominant.percent >= 0)
        canvas_print(row, x, 0, STYLE_PLAIN, " (%s)", format_percent(dominant.percent).text);
}

static void draw_rows(struct ui_state *ui, const struct scopes *scopes, bool tree,
                      struct canvas canvas)
{
    struct view_state *const state = ui_view_state(ui);
    const struct run *const run = scopes->frame->run;
    const int count = (int)scopes->rows.count;
    const bool with_code = ui->source_tree && canvas.height >= 14;
    struct column columns[COLUMN_COUNT];
    memcpy(columns, COLUMNS, sizeof COLUMNS);
    ARRAY_EACH (row, &scopes->rows)
        column_fit(&columns[SITE], 2 * row->depth + (int)strlen(run_site_label(run, row->site)),
                   canvas.width * 2 / 5);
    const struct table table = {
        columns,  COLUMN_COUNT, count, tree ? TABLE_UNSORTED : ORDERS[state->sort],
        draw_row, scopes,       false};
    table_draw(&table,
               canvas_take_top(&canvas, with_code ? int_min(count + 2, canvas.height * 3 / 5)
                                                  : canvas.height),
               &state->list);

    const struct row *const row = &scopes->rows.items[state->list.selected];
    const struct pool pool = peak_of(run, row).pool;
    ui->pick = (struct pick){pool, row->totals->peak_record[pool.resource], row->site};
    if (with_code)
        code_draw(ui, run_site(run, row->site), canvas, &(struct list){0});
}

static void select_sought(struct ui_state *ui, const struct scopes *scopes)
{
    for (size_t i = scopes->rows.count; i-- > 0 && ui->is_seeking;)
        if (scopes->rows.items[i].site == ui->sought.site &&
            scopes->rows.items[i].ring == ui->sought.pool.ring)
            ui_view_state(ui)->list.selected = (int)i;
    ui->is_seeking &= ui->unfinished;
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    const struct view_state *const state = ui_view_state(ui);
    const bool tree = state->mode == MODE_TREE && !state->filter[0];
    struct scopes scopes = {.frame = frame, .tree = &frame->run->site_tree};

    /* If the record under the playhead has been folded away, the whole run is shown instead. */
    const struct snapshot *const shown =
        history_first_record(frame->run) > frame->now.totals.records ? &frame->latest : &frame->now;
    if (shown->totals.records < frame->run->records) {
        ui->unfinished = !sites_so_far_seek(&ui->sites, frame->run, shown->totals.records);
        scopes.tree = &ui->sites.current.tree;
    }
    if (tree)
        gather_tree(&scopes);
    else
        gather_table(&scopes, state);
    select_sought(ui, &scopes);

    view_draw_heading_so_far(&canvas, state, shown, "Scopes",
                             tree ? "Enter:its peak|<>:sort|/:filter|m:table"
                                  : "Enter:its peak|<>:sort|/:filter|m:tree");
    if (ui->unfinished)
        canvas_print(
            canvas_take_top(&canvas, 1), 1, 0, STYLE_WARN, "adding up the records: %s",
            format_percent(figure_percent(ui->sites.current.records, shown->totals.records)).text);
    else
        draw_leading_site(frame, shown, &canvas);
    if (scopes.rows.count > 0)
        draw_rows(ui, &scopes, tree, canvas);
    else if (state->filter[0])
        chrome_placeholder(canvas, "No site matches.");
    else
        view_draw_no_records(frame, canvas);
    ARRAY_FREE(&scopes.rows);
    free(scopes.merged);
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct view_state *const state = ui_view_state(ui);
    const bool sorts = action == ACTION_SORT_NEXT || action == ACTION_SORT_PREVIOUS;
    (void)frame;
    if (action == ACTION_MODE || (sorts && state->mode == MODE_TREE)) {
        state->mode = state->mode == MODE_TREE ? MODE_TABLE : MODE_TREE;
        state->list.selected = 0;
        return true;
    }
    return list_select(&state->list, action) || view_sort(state, action, COUNT_OF(ORDERS));
}

const struct view SCOPES_VIEW = {
    .name = "Scopes", .hints = "v:code|", .filters = true, .draw = draw, .act = act};
