/* The whole verdict, with its evidence and advice, and below it the run's alerts and stalls. */
#include <stdio.h>

#include "model/summary/run_report.h"
#include "tui/state/jump.h"
#include "tui/view/diagnosis_text.h"
#include "tui/view/status_style.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"

enum {
    WIDEST_TEXT = 110,
    LABEL_MARGIN = 14,
};

/* A line of the history: an alert, or else a stall. */
struct entry {
    struct alert alert;
    const struct stall *stall;
    int64_t record;
};

typedef ARRAY(struct entry) entries;

static void add_verdict(struct document *text, const struct run *run, const struct verdict *verdict)
{
    static const char *const RESIZES[] = {
        [RESIZE_NO] = "would not help", [RESIZE_MAYBE] = "may help", [RESIZE_YES] = "would help"};
    document_item(text, STYLE_DIM, "verdict", LABEL_MARGIN, "%s (confidence: %s)",
                  verdict_kind_key(verdict->kind), confidence_key(verdict->confidence));
    if (figure_known(verdict->holder.record))
        document_item(text, STYLE_DIM, "look at", LABEL_MARGIN, "%s, depth %d, begun at record %s",
                      run_scope_label(run, verdict->holder.site, verdict->holder.depth),
                      verdict->holder.depth, run_record_label(run, verdict->holder.record).text);
    if (verdict->resize != RESIZE_UNKNOWN)
        document_item(text, STYLE_DIM, "larger rings", LABEL_MARGIN, "%s",
                      RESIZES[verdict->resize]);
}

static void add_job(struct document *text, const struct job *job, const struct verdict *verdict)
{
    document_item(text, STYLE_DIM, "job", LABEL_MARGIN, "%s (confidence: %s)",
                  job_kind_key(job->kind), confidence_key(job->confidence));
    if (job->cause)
        document_item(text, STYLE_DIM, "cause", LABEL_MARGIN, "%s", job->cause);
    if (job->victims)
        document_item(text, STYLE_DIM, "others", LABEL_MARGIN, "%s", job->victims);
    diagnosis_add_steps(text, &job->next);
    diagnosis_add_list(text, NULL, &job->evidence);
    document_heading(text, "The selected rank, seen alone");
    document_add(text, STYLE_PLAIN, "%s", verdict->summary);
}

static struct document write_verdict(const struct frame_data *frame)
{
    struct run_report *const report = run_report_at(frame_judged(frame), -1);
    const struct verdict *const verdict = &report->verdict;
    const struct advice *const advice = &report->advice;
    struct document text = {0};
    if (frame_leading_job(frame))
        add_job(&text, frame->job, verdict);
    add_verdict(&text, frame->run, verdict);
    if (verdict->next.count > 0)
        document_heading(&text, "Next");
    diagnosis_add_steps(&text, &verdict->next);
    diagnosis_add_list(&text, "Warnings", &advice->warnings);

    if (advice->sizing.resize) {
        document_heading(&text, advice->sizing.lower_bound ? "Sizes to try (a lower bound)"
                                                           : "Sizes to try");
        ARRAY_EACH (setting, &advice->sizing.settings)
            document_add(&text, STYLE_STRONG, "%s", *setting);
        diagnosis_add_list(&text, NULL, &advice->sizing.reasons);
    }
    if (frame->headroom.smaller.resize) {
        document_heading(&text, "Smaller sizes to try");
        ARRAY_EACH (setting, &frame->headroom.smaller.settings)
            document_add(&text, STYLE_STRONG, "%s", *setting);
        diagnosis_add_list(&text, NULL, &frame->headroom.smaller.reasons);
    }
    diagnosis_add_list(&text, "Headroom", &frame->headroom.details);
    diagnosis_add_list(&text, "Evidence", &verdict->evidence);
    diagnosis_add_list(&text, "What else would fit", &verdict->candidates);
    diagnosis_add_list(&text, "Pressure", &advice->pressure);
    diagnosis_add_log(&text, &report->snapshot);
    document_heading(&text, "History");
    run_report_free(report);
    return text;
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *const a = left;
    const struct entry *const b = right;
    if (a->record != b->record)
        return a->record > b->record ? -1 : 1;
    if (a->stall && b->stall)
        return (a->stall < b->stall) - (a->stall > b->stall);
    if (a->stall || b->stall)
        return a->stall ? -1 : 1;
    return pool_index(a->alert.pool) - pool_index(b->alert.pool);
}

/* Of the whole run, so that it stays the same while the user jumps about. The latest first. */
static entries gather_history(const struct frame_data *frame)
{
    struct run_report *const report = run_report_at(&frame->latest, -1);
    entries history = {0};
    ARRAY_RESERVE(&history, report->alert_count + 1);
    for (const struct alert *alert = report->alerts; alert < report->alerts + report->alert_count;
         alert++)
        ARRAY_PUSH(&history, (struct entry){.alert = *alert, .record = alert->record});
    run_report_free(report);
    ARRAY_EACH (stall, &frame->run->timeline.stalls)
        ARRAY_PUSH(&history, (struct entry){.stall = stall, .record = stall->records - 1});
    qsort(history.items, history.count, sizeof(struct entry), compare_entries);
    return history;
}

static void draw_entry(const struct entry *entry, struct canvas row)
{
    if (entry->stall) {
        canvas_text(row, 1, 0, STYLE_BAD, "STALL");
        canvas_print(row, 7, 0, STYLE_PLAIN, "nothing moved for %s from %s, after %s records",
                     format_duration(entry->stall->ended - entry->stall->began).text,
                     format_time(entry->stall->began).text,
                     format_exact(entry->stall->records).text);
        return;
    }
    char *const text = alert_describe(&entry->alert);
    canvas_text(row, 1, 0, status_alert_style(entry->alert.level, STYLE_PLAIN),
                status_alert_word(entry->alert.level));
    canvas_text(row, 7, 0, STYLE_PLAIN, text);
    free(text);
}

/* The text and the history scroll as one: `list` is that, and `second_list` the history's rows. */
static int selected_row(const struct view_state *state)
{
    return state->list.count - int_max(state->second_list.count, 1) + state->second_list.selected;
}

static bool selection_shows(const struct view_state *state)
{
    const int y = selected_row(state) - state->list.top;
    return state->second_list.count > 0 && y >= 0 && y < state->list.page;
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct view_state *const state = ui_view_state(ui);
    const struct verdict *const verdict = frame_verdict(frame);
    const struct canvas summary =
        canvas_part(canvas, 0, 0, canvas.width, int_max(canvas.height / 4, 1));
    const int summary_rows = frame_leading_job(frame)
                                 ? status_draw_job(summary, frame->job, frame->shows_outcome)
                                 : status_draw_verdict(summary, verdict, frame->shows_outcome);
    canvas_take_top(&canvas, int_min(summary_rows, summary.height));
    view_draw_heading(&canvas, state, "Diagnosis", "↑↓:scroll|Enter:go there");

    struct document text = write_verdict(frame);
    entries history = gather_history(frame);
    const struct canvas page =
        canvas_part(canvas, 1, 0, int_min(canvas.width - 3, WIDEST_TEXT), canvas.height);
    const int text_rows = document_height(&text, page);
    list_fit(&state->second_list, (int)history.count, 1);
    list_fit(&state->list, text_rows + int_max((int)history.count, 1), canvas.height);
    document_draw_from(&text, page, state->list.top);

    const int first_y = text_rows - state->list.top;
    if (history.count == 0)
        canvas_text(canvas, 1, first_y, STYLE_DIM, "No ring raised an alert in this run.");
    for (int i = 0; i < (int)history.count; i++) {
        const struct canvas row = canvas_part(canvas, 0, first_y + i, canvas.width - 1, 1);
        if (row.height > 0)
            draw_entry(&history.items[i], row);
        if (i == state->second_list.selected) {
            canvas_put(row, 0, 0, STYLE_SELECTED, U'▸');
            canvas_restyle(row, STYLE_SELECTED);
        }
    }
    list_draw_scrollbar(&state->list, canvas);
    ui->pick.site = figure_known(verdict->holder.record) ? verdict->holder.site : NO_SITE;
    ARRAY_FREE(&history);
    document_free(&text);
}

/* To the selected alert if it is in view, else to where the scope to look at began. */
static void go_there(struct ui_state *ui, const struct frame_data *frame)
{
    const struct view_state *const state = ui_view_state(ui);
    const size_t selected = (size_t)state->second_list.selected;
    const int64_t holder = frame_verdict(frame)->holder.record;
    entries history = gather_history(frame);
    const struct entry *const entry =
        selection_shows(state) && selected < history.count ? &history.items[selected] : NULL;
    if (entry && entry->stall) {
        jump_to_stall(&ui->player, entry->stall);
    } else if (entry) {
        ui_seek(ui, entry->record);
        ui->pool = entry->alert.pool;
    } else if (figure_known(holder)) {
        ui_seek(ui, holder);
    }
    if (entry || figure_known(holder))
        ui_open(ui, VIEW_MAIN);
    ARRAY_FREE(&history);
}

static bool act(struct ui_state *ui, const struct frame_data *frame, int action)
{
    struct view_state *const state = ui_view_state(ui);
    struct list *const rows = &state->second_list;
    if (action == ACTION_OPEN) {
        go_there(ui, frame);
        return true;
    }
    const bool selects = selection_shows(state) &&
                         (action == ACTION_DOWN ? rows->selected + 1 < rows->count
                                                : action == ACTION_UP && rows->selected > 0);
    if (selects) {
        list_select(rows, action);
        if (!selection_shows(state))
            list_scroll(&state->list, action);
        return true;
    }
    if (!list_scroll(&state->list, action))
        return false;
    const int first_in_view = rows->selected + state->list.top - selected_row(state);
    rows->selected = int_clamp(rows->selected, first_in_view, first_in_view + state->list.page - 1);
    return true;
}

const struct view DIAGNOSIS_VIEW = {.name = "Diagnosis",
                                    .hints = "v:code|n:next alert|",
                                    .has_no_verdict = true,
                                    .draw = draw,
                                    .act = act};
