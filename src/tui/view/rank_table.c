#include "tui/view/rank_table.h"

#include "tui/view/status_style.h"
#include "tui/widget/graph.h"
#include "tui/widget/table.h"

enum {
    MARK,
    RANK,
    HOST,
    DEVICE,
    PID,
    RUN,
    STATE,
    FOR,
    USUAL,
    RECENT,
    COLUMN_COUNT
};

struct rank_table {
    const struct job *job;
    const job_row_list *rows;
    int64_t longest; /* one scale for all rows, so that ranks can be compared by eye */
};

int rank_table_row_of(const struct job *job, const job_row_list *rows,
                      const struct frame_data *frame)
{
    const struct job_rank *const shown = job == frame->job ? frame_rank(frame) : NULL;
    for (size_t i = 0; shown && i < rows->count; i++)
        if (job_row_has_rank(job, &rows->items[i], shown))
            return (int)i;
    return -1;
}

static enum style style_of(const struct job *job, const struct job_rank *rank)
{
    if (rank->role == ROLE_SUSPECT)
        return status_suspect_style(job);
    return rank->role == ROLE_FINE      ? STYLE_DIM
           : rank->role == ROLE_UNKNOWN ? STYLE_WARN
                                        : STYLE_PLAIN;
}

/* With fewer columns than runs, a column shows the longest of those that it covers. */
static void draw_recent(const struct rank_table *table, const struct job_rank *rank,
                        struct canvas canvas)
{
    const size_t width =
        (size_t)canvas.width < rank->recent_count ? (size_t)canvas.width : rank->recent_count;
    for (size_t x = 0; x < width; x++) {
        int64_t longest = UNKNOWN;
        for (size_t i = x * rank->recent_count / width; i < (x + 1) * rank->recent_count / width;
             i++)
            longest = figure_max(longest, rank->recent[i]);
        graph_column(canvas, (int)x,
                     figure_percent(longest, table->longest) / 100 * graph_share_below_top(canvas),
                     rank->role == ROLE_SUSPECT ? style_of(table->job, rank) : STYLE_CALM);
    }
}

static void draw_row(const void *context, int index, struct table_row cells)
{
    const struct rank_table *const table = context;
    const struct job_row *const row = &table->rows->items[index];
    const enum style style = style_of(table->job, row->first);
    table_text(cells, MARK, style, row->first->role == ROLE_SUSPECT ? "!" : "");
    table_text(cells, RANK, STYLE_PLAIN, row->ranks.text);
    table_text(cells, HOST, STYLE_PLAIN, row->host);
    table_text(cells, DEVICE, STYLE_PLAIN, row->device.text);
    table_text(cells, PID, STYLE_DIM, row->pid.text);
    table_text(cells, RUN, STYLE_PLAIN, row->run.text);
    table_text(cells, STATE, style, row->first->state);
    table_text(cells, FOR, STYLE_PLAIN, row->state_for.text);
    table_text(cells, USUAL, STYLE_DIM, row->usual.text);
    draw_recent(table, row->first, table_cell(cells, RECENT));
}

void rank_table_draw(const struct job *job, const job_row_list *rows, struct canvas canvas,
                     struct list *list)
{
    enum {
        WIDEST = 16
    };
    struct column columns[COLUMN_COUNT] = {
        [MARK] = {"", 1, ALIGN_LEFT, 0, 0},
        [RANK] = {"rank", 4, ALIGN_LEFT, 0, 0},
        [HOST] = {job->hosts > 1 ? "host" : "", job->hosts > 1 ? 4 : 0, ALIGN_END, 3, 0},
        [DEVICE] = {"dev", 3, ALIGN_RIGHT, 1, 0},
        [PID] = {"pid", 3, ALIGN_RIGHT, 7, 0},
        [RUN] = {"run", 3, ALIGN_RIGHT, 2, 0},
        [STATE] = {"state", 9, ALIGN_LEFT, 0, 0},
        [FOR] = {"for", 6, ALIGN_RIGHT, 4, 0},
        [USUAL] = {"usual", 6, ALIGN_RIGHT, 6, 0},
        [RECENT] = {"recent runs", 11, ALIGN_LEFT, 5, RANK_RECENT_RUNS},
    };
    struct rank_table table = {job, rows, 0};
    ARRAY_EACH (row, rows) {
        const char *const texts[COLUMN_COUNT] = {
            [RANK] = row->ranks.text,    [HOST] = job->hosts > 1 ? row->host : NULL,
            [DEVICE] = row->device.text, [PID] = row->pid.text,
            [RUN] = row->run.text,       [FOR] = row->state_for.text,
            [USUAL] = row->usual.text};
        for (int column = 0; column < COLUMN_COUNT; column++)
            if (texts[column])
                column_fit(&columns[column], canvas_measure(canvas, texts[column]), WIDEST);
        for (size_t i = 0; i < row->first->recent_count; i++)
            table.longest = figure_max(table.longest, row->first->recent[i]);
    }
    table_draw(&(struct table){columns, COLUMN_COUNT, (int)rows->count, TABLE_UNSORTED, draw_row,
                               &table, list->selected < 0},
               canvas, list);
}
