/* The verdict on a job, and a row for each of its ranks, the suspects first. */
#include "tui/view/rank_table.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"
#include "tui/widget/document.h"

enum {
    FOLD_ABOVE = 32, /* ranks; up to that, scrolling is no trouble */
    LEAST_FOR_ANSWER = 5,
    LABEL_WIDTH = 8
};

enum mode {
    MODE_FOLDED,
    MODE_EVERY_RANK
};

/* The job of the source under the playhead, or else the worst. */
static const struct job *job_to_show(const struct frame_data *frame)
{
    return frame->job || frame->jobs.count == 0 ? frame->job : frame->jobs.items;
}

static job_row_list rows_to_show(const struct job *job, const struct view_state *state)
{
    return job_rows_of(job, state->mode == MODE_FOLDED ? FOLD_ABOVE : SIZE_MAX);
}

/* In order of importance, since a small screen shows only the start. */
static struct document describe(const struct job *job, size_t job_count)
{
    struct document answer = {0};
    const enum style style = job->kind == JOB_RANK_LATE || job->kind == JOB_RANK_SLOW
                                 ? STYLE_WARN
                                 : status_severity_style(job_severity(job));
    document_item(&answer, style, job_banner(job), LABEL_WIDTH, "%s", job->summary);
    if (job->cause)
        document_item(&answer, STYLE_DIM, "Cause", LABEL_WIDTH, "%s", job->cause);
    ARRAY_EACH (step, &job->next)
        document_item(&answer, STYLE_DIM, step == job->next.items ? "Next" : "", LABEL_WIDTH, "%s",
                      *step);
    if (job->victims)
        document_item(&answer, STYLE_DIM, "Others", LABEL_WIDTH, "%s", job->victims);
    document_item(&answer, STYLE_DIM, "Verdict", LABEL_WIDTH, "%s (%s), %s%s",
                  job_kind_key(job->kind), confidence_key(job->confidence), job->name,
                  job_count > 1 ? "; < and > show the other jobs" : "");
    ARRAY_EACH (line, &job->evidence)
        document_item(&answer, STYLE_DIM, "", LABEL_WIDTH, "%s", *line);
    return answer;
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    const struct job *const job = job_to_show(frame);
    if (!job) {
        document_wrap(canvas_inset(canvas, 1, 1), STYLE_PLAIN,
                      "No job of several ranks was found. Devices (7) lists every source.");
        return;
    }
    struct view_state *const state = ui_view_state(ui);
    job_row_list rows = rows_to_show(job, state);
    struct document answer = describe(job, frame->jobs.count);
    const int spare = canvas.height - 1 - (int)rows.count;
    const int wanted = document_height(&answer, canvas_inset(canvas, 1, 0));
    const int height =
        int_min(wanted, int_max(spare, int_min(LEAST_FOR_ANSWER, canvas.height / 2)));
    document_draw_start(&answer, canvas_inset(canvas_take_top(&canvas, height), 1, 0));
    if (spare > height)
        canvas_take_top(&canvas, 1);
    state->list.selected = rank_table_row_of(job, &rows, frame);
    rank_table_draw(job, &rows, canvas, &state->list);
    document_free(&answer);
    ARRAY_FREE(&rows);
}

/* The selection is the playhead's source, so every other view shows the selected rank. */
static bool select_rank(struct ui_state *ui, const struct frame_data *frame, const struct job *job,
                        int action)
{
    struct view_state *const state = ui_view_state(ui);
    job_row_list rows = rows_to_show(job, state);
    const int before = rank_table_row_of(job, &rows, frame);
    state->list.selected = before;
    state->list.count = (int)rows.count;
    const bool taken = list_select(&state->list, action) || action == ACTION_OPEN;
    const struct job_row *const row = &rows.items[int_max(state->list.selected, 0)];
    if (taken && (state->list.selected != before || before < 0 ||
                  (action == ACTION_OPEN && row->count == 1)))
        ui_show_rank(ui, row->first);
    if (action == ACTION_OPEN && row->count > 1)
        state->mode = MODE_EVERY_RANK;
    else if (action == ACTION_OPEN)
        ui_open(ui, VIEW_MAIN);
    ARRAY_FREE(&rows);
    return taken;
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct view_state *const state = ui_view_state(ui);
    const struct job *const job = job_to_show(frame);
    if (!job)
        return false;
    const int count = (int)frame->jobs.count;
    struct view_state choice = {.sort = (int)(job - frame->jobs.items)};
    if (action == ACTION_MODE)
        state->mode = state->mode == MODE_FOLDED ? MODE_EVERY_RANK : MODE_FOLDED;
    else if (view_sort(&choice, action, count))
        ui_show_rank(ui, frame->jobs.items[choice.sort].ranks.items);
    else
        return select_rank(ui, frame, job, action);
    return true;
}

const struct view JOB_VIEW = {.name = "Job",
                              .hints = "Enter:open|m:fold|",
                              .needs = NEEDS_SOURCE,
                              .has_no_verdict = true,
                              .draw = draw,
                              .act = act};
