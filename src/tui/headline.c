#include "tui/headline.h"

#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "tui/state/runs.h"
#include "tui/view/status_style.h"
#include "tui/widget/chrome.h"
#include "tui/widget/document.h"

enum {
    RECENT_RUNS = 256, /* searched for alerts that fell between two frames */
    MOST_SUMMARY_ROWS = 3,
    MOST_ROWS = 9,
    LEAST_ROWS_FOR_PANES = 14,
};

struct badge {
    const char *text;
    enum style style;
};

static void describe_activity(struct buffer *text, const struct activity *activity)
{
    buffer_add_text(text, activity->doing);
    if (activity->percent >= 0)
        buffer_format(text, " (%s)", format_percent(activity->percent).text);
}

static void note_other_runs(struct document *notes, const struct ui_state *ui,
                            const struct frame_data *frame)
{
    const int64_t others =
        source_count_bad_runs(frame->source) - verdict_kind_is_bad(verdict_kind_of(frame->run));
    const int64_t later = frame->source->runs_begun - frame->run->number;
    if (ui->player.live && later > 0 && frame->now.latest && !player_is_trailing(&ui->player))
        document_add(notes, STYLE_WARN, "%s later run%s since this one: End returns to the present",
                     format_exact(later).text, text_plural(later));
    if (others > 0)
        document_add(notes, STYLE_BAD, "%s other run%s of this source went wrong: press f",
                     format_exact(others).text, text_plural(others));
    if (ui->player.state != PLAY_FOLLOWING || frame->run->raises.count > 0)
        return;

    const struct run *run = frame->run;
    for (int back = 0; back < RECENT_RUNS && (run = runs_beside(run, -1)); back++) {
        if (run->raises.count > 0) {
            const struct pool_peak fullest = run_fullest_pool(run);
            document_add(notes, STYLE_WARN, "%s reached %s in run %s",
                         pool_label(fullest.pool).text, format_percent(fullest.percent).text,
                         format_exact(run->number).text);
            break;
        }
    }
}

/* What the reader must know besides the verdict, the most pressing first. */
static struct document gather_notes(const struct ui_state *ui, const struct frame_data *frame)
{
    const struct session *const session = ui->session;
    struct document notes = {0};
    if (frame->run->visibility == VISIBILITY_STORE_ONLY && !frame->now.ended &&
        frame->verdict.kind != VERDICT_NO_PROGRESS) /* whose summary says it */
        document_add(&notes, STYLE_WARN,
                     "Up to %d recent records are on the device and can't be read; d says why",
                     BUFFER_RECORDS);
    if (frame->source->info.visibility == VISIBILITY_NONE && frame->source->info.problem)
        document_add(&notes, STYLE_WARN, "%s", frame->source->info.problem);
    if (ui->activity.failure)
        document_add(&notes, STYLE_BAD, "%s", ui->activity.failure);
    if (ui->activity.doing && ui->activity.percent >= 0)
        document_add(&notes, STYLE_KEY, "%s %s", format_percent(ui->activity.percent).text,
                     ui->activity.doing);
    note_other_runs(&notes, ui, frame);
    if (frame->source->runs_missed > 0)
        document_add(&notes, STYLE_WARN, "%s run%s came and went unseen",
                     format_exact(frame->source->runs_missed).text,
                     text_plural(frame->source->runs_missed));
    if (session->warnings.count > 0)
        document_add(&notes, STYLE_WARN, "%s warning%s (see Ledger): %s",
                     format_exact(session->warning_count).text, text_plural(session->warning_count),
                     ARRAY_LAST(&session->warnings));
    return notes;
}

/* This and the next few return the rows that they need. */
static int draw_summary(const struct ui_state *ui, const struct frame_data *frame,
                        struct canvas canvas)
{
    const struct run *const run = frame->run;
    if (!run || frame_leading_job(frame))
        return status_draw_job(canvas, frame->job, frame->shows_outcome);
    if (!ui->player.live && !ui->activity.done && !run->ended && !run_is_timed(run))
        return status_draw_answer(canvas, STYLE_BADGE, "LOADING",
                                  "the verdict comes with the end of the run");
    if (player_is_trailing(&ui->player))
        return status_draw_answer(canvas, STYLE_BADGE_GOOD, verdict_kind_banner(VERDICT_RUNNING),
                                  "runs are brief, so the last whole one is shown");
    return status_draw_verdict(canvas, frame_verdict(frame), frame->shows_outcome);
}

static int draw_fullest(const struct snapshot *snapshot, struct canvas canvas)
{
    const struct pool_peak fullest = snapshot_fullest_pool(snapshot);
    if (fullest.percent <= 0)
        return 0;
    const struct mark peak = totals_pool(&snapshot->totals, fullest.pool)->best[METRIC_LEVEL];
    canvas_print(canvas, canvas_text(canvas, 0, 0, STYLE_DIM, "tightest: "), 0, STYLE_PLAIN,
                 "%s, which reached %s%s%s", pool_label(fullest.pool).text,
                 format_percent(fullest.percent).text, peak.value > 0 ? " in " : "",
                 peak.value > 0 ? run_site_label(snapshot->run, peak.site) : "");
    return 1;
}

static bool is_unreadable(const struct source *source)
{
    return source->info.problem && source->info.visibility == VISIBILITY_NONE;
}

static int draw_labelled(struct canvas canvas, const char *label, const char *text)
{
    canvas_take_left(&canvas, canvas_text(canvas, 0, 0, STYLE_DIM, label));
    return document_wrap(canvas, STYLE_PLAIN, text);
}

/* The first step keeps its rows; the suspect's own cause gets what is left. */
static int draw_job_advice(const struct job *job, struct canvas canvas)
{
    const char *const step = job->next.count > 0 ? job->next.items[0] : NULL;
    const int step_rows =
        step ? draw_labelled(canvas_part(canvas, 0, 0, canvas.width, 0), "next: ", step) : 0;
    const struct canvas above = canvas_part(canvas, 0, 0, canvas.width, canvas.height - step_rows);
    const int cause_rows =
        job->cause ? int_min(draw_labelled(above, "cause: ", job->cause), above.height) : 0;
    canvas_take_top(&canvas, cause_rows);
    return cause_rows + (step ? draw_labelled(canvas, "next: ", step) : 0);
}

/* The first step if something went wrong, else how much room is left. */
static int draw_advice(const struct frame_data *frame, struct canvas canvas)
{
    const struct verdict *const verdict = frame_verdict(frame);
    if (frame_leading_job(frame))
        return draw_job_advice(frame->job, canvas);
    if (verdict->next.count > 0 && verdict_kind_is_bad(verdict->kind))
        return draw_labelled(canvas, "next: ", verdict->next.items[0]);
    if (frame->headroom.known && frame->headroom.fullest.percent > 0)
        return document_wrap(canvas,
                             growth_found(&frame->headroom.growth) ? STYLE_WARN : STYLE_PLAIN,
                             frame->headroom.line);
    return draw_fullest(frame->shows_outcome ? &frame->latest : frame->levels, canvas);
}

void headline_draw_verdict(const struct ui_state *ui, const struct frame_data *frame,
                           struct canvas *canvas)
{
    if (!frame->run && !frame->job)
        return;
    struct canvas area =
        canvas_part(*canvas, 0, 0, canvas->width, int_clamp(canvas->height / 3, 1, MOST_ROWS));
    const int height = area.height;
    struct document notes = frame->run ? gather_notes(ui, frame) : (struct document){0};
    const int note_rows = int_min((int)notes.paragraphs.count, (height + 1) / 4);

    const int summary_rows = int_clamp(height / 2, 1, MOST_SUMMARY_ROWS);
    const struct canvas summary = canvas_part(area, 0, 0, area.width, summary_rows);
    canvas_take_top(&area, int_min(draw_summary(ui, frame, summary), summary.height));
    canvas_take_left(&area, 1);
    const struct canvas advice = canvas_part(area, 0, 0, area.width, area.height - note_rows);
    canvas_take_top(&area, int_min(draw_advice(frame, advice), advice.height));
    for (int i = 0; i < note_rows; i++)
        canvas_text(canvas_take_top(&area, 1), 0, 0, notes.paragraphs.items[i].style,
                    notes.paragraphs.items[i].text);
    document_free(&notes);
    canvas_take_top(canvas, height - area.height);
}

void headline_draw_wait(const struct ui_state *ui, const struct frame_data *frame,
                        struct canvas *canvas)
{
    const struct source *const source = frame->source;
    struct buffer text = {0};
    struct badge state = {ui->player.live ? "WAITING" : "LOADING", STYLE_BADGE};
    if (source && is_unreadable(source)) {
        state = (struct badge){status_refusal_word(source), STYLE_BADGE_WARN};
        buffer_add_text(&text, source->info.problem);
    } else if (ui->activity.failure) {
        state = (struct badge){"ERROR", STYLE_BADGE_BAD};
        buffer_add_text(&text, ui->activity.failure);
    } else if (source && source->gone) {
        state.text = "NO DATA";
        buffer_add_text(&text, "It ended before any run was seen.");
    } else if (source && ui->player.live) {
        buffer_add_text(&text, "Attached. Waiting for a run to begin.");
        if (source->info.problem)
            buffer_format(&text, " Note: %s", source->info.problem);
    } else if (ui->activity.done) {
        state.text = "NO DATA";
        buffer_add_text(&text, "There is no run in this input.");
    } else if (ui->activity.doing) {
        describe_activity(&text, &ui->activity);
    } else {
        buffer_add_text(&text, "Waiting for data.");
    }

    const char *const warning =
        ui->session->warnings.count > 0 ? ARRAY_LAST(&ui->session->warnings) : NULL;
    if (source && source->info.kind == SOURCE_PROCESS && canvas->height >= LEAST_ROWS_FOR_PANES) {
        canvas_take_top(canvas,
                        status_draw_answer(*canvas, state.style, state.text, buffer_text(&text)));
        if (warning)
            canvas_take_top(canvas,
                            document_wrap(canvas_inset(*canvas, 1, 0), STYLE_WARN, warning));
    } else {
        chrome_badge(canvas_take_top(canvas, canvas->height > 3), 0, state.style, state.text);
        if (warning && canvas->height > 8)
            document_wrap(canvas_inset(canvas_take_bottom(canvas, 3), 1, 0), STYLE_WARN, warning);
        chrome_placeholder(canvas_take_top(canvas, canvas->height), buffer_text(&text));
    }
    buffer_free(&text);
}
