#include "tui/headline.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/ledger.h"
#include "tui/state/runs.h"
#include "tui/view/status_style.h"
#include "tui/widget/chrome.h"
#include "tui/widget/document.h"

enum {
    RECENT_RUNS = 256, /* searched for alerts that fell between two frames */
    MOST_SUMMARY_ROWS = 3,
    MOST_ROWS = 9,
};

struct state_word {
    const char *text;
    enum style style;
};

static struct state_word state_of(const struct ui_state *ui, const struct frame_data *frame)
{
    const struct player *const player = &ui->player;
    if (player->state == PLAY_PAUSED)
        return (struct state_word){" PAUSED ", STYLE_BADGE};
    if (player_is_moving(player))
        return (struct state_word){"PLAYING", STYLE_KEY};
    if (frame->source->info.visibility == VISIBILITY_NONE && !frame->source->gone)
        return (struct state_word){"CUT OFF", STYLE_BAD};
    if (!frame->run->ended && ui->activity.done)
        return (struct state_word){"STOPPED", STYLE_STRONG};
    if (!frame->run->ended || player_is_trailing(player))
        return (struct state_word){player->live ? "LIVE" : "READING", STYLE_GOOD};
    if (player->live && frame->source->gone && frame->source->info.kind == SOURCE_PROCESS)
        return (struct state_word){status_absence_word(ui->session, frame->source), STYLE_STRONG};
    if (player->state == PLAY_FOLLOWING && !runs_beside(frame->run, 1))
        return (struct state_word){"IDLE", STYLE_GOOD};
    return (struct state_word){"ENDED", STYLE_STRONG};
}

static void describe_position(struct buffer *text, const struct ui_state *ui,
                              const struct frame_data *frame, int width)
{
    const struct snapshot *const now = &frame->now;
    const int speed = ui->player.speed;
    if (player_is_moving(&ui->player) || speed != 0)
        buffer_format(text, " %s%dx", speed < 0 ? "1/" : "", 1 << abs(speed));
    if (width < 40)
        return;

    if (run_lacks_stats(frame->run)) {
        if (!now->latest || ui->player.state == PLAY_PAUSED)
            buffer_format(text, "  %s", figure_known(now->time) ? status_time(now->time).text : "");
        else if (width >= 60)
            buffer_add_text(text, frame->run->visibility == VISIBILITY_STATS_OFF
                                      ? "  scope stats off"
                                      : "  from a log");
        return;
    }
    if (now->latest && ui->player.state != PLAY_PAUSED) {
        const struct ledger ledger = ledger_of(now, COLLECTOR_SCOPE_STATS);
        const int64_t lost = figure_sum(ledger.lost, ledger.dropped);
        buffer_format(text, "  %s record%s", format_exact(now->totals.records).text,
                      text_plural(now->totals.records));
        if (width >= 60 || lost > 0)
            buffer_format(text, ", %s lost",
                          format_exact(lost == 0 && (ledger.partial || !figure_known(ledger.lost))
                                           ? UNKNOWN
                                           : lost)
                              .text);
        return;
    }
    if (run_is_timed(frame->run) && width >= 70)
        buffer_format(text, "  %s", status_time(now->time).text);
    if (frame_record(frame) >= 0)
        buffer_format(text, "  #%s", format_exact(frame_record(frame)).text);
    else
        buffer_add_text(text, "  none");
    if (width >= 60)
        buffer_format(text, " of %s", format_exact(frame->run->records).text);
}

static void draw_position(const struct ui_state *ui, const struct frame_data *frame,
                          struct canvas *row)
{
    const struct state_word state = state_of(ui, frame);
    struct buffer text = {0};
    describe_position(&text, ui, frame, row->width);

    const int needed = canvas_measure(*row, state.text) + canvas_measure(*row, buffer_text(&text));
    const struct canvas area = canvas_take_right(row, needed + 1);
    canvas_text(area, canvas_text(area, 0, 0, state.style, state.text), 0, STYLE_PLAIN,
                buffer_text(&text));
    canvas_take_right(row, 2);
    buffer_free(&text);
}

void headline_draw_title(const struct ui_state *ui, const struct frame_data *frame,
                         struct canvas row)
{
    const bool roomy = row.width >= 70 || !frame->source;
    canvas_take_left(&row, 1);
    if (frame->source && frame->run)
        draw_position(ui, frame, &row);
    if (roomy)
        canvas_take_left(&row, canvas_text(row, 0, 0, STYLE_TITLE, "scopetop") + 2);
    if (!frame->source)
        return;

    char run[64] = "";
    if (frame->run && runs_beside(frame->run, 1) && !player_is_trailing(&ui->player))
        snprintf(run, sizeof run, "  run %lld/%lld", (long long)frame->run->number,
                 (long long)frame->source->runs_begun);
    else if (frame->run && (ui->player.live || frame->run->number > 1))
        snprintf(run, sizeof run, "  run %lld", (long long)frame->run->number);
    const int room = row.width - canvas_measure(row, run);
    const int width = int_min(canvas_measure(row, frame->source->label), room);
    canvas_align(canvas_take_left(&row, width), ALIGN_END, STYLE_PLAIN, frame->source->label);
    canvas_text(row, 0, 0, STYLE_PLAIN, run);
}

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
    if (frame->run->visibility == VISIBILITY_STORE_ONLY && !frame->now.ended)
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

/* Returns the rows that it took. */
static int draw_summary(const struct ui_state *ui, const struct frame_data *frame,
                        struct canvas canvas)
{
    const struct verdict *const verdict = frame_verdict(frame);
    if (!ui->player.live && !ui->activity.done && !frame->run->ended && !run_is_timed(frame->run)) {
        const int x = chrome_badge(canvas, 0, STYLE_BADGE, "LOADING");
        canvas_text(canvas, x + 1, 0, STYLE_PLAIN, "the verdict comes with the end of the run");
        return 1;
    }
    if (player_is_trailing(&ui->player)) {
        const int x =
            chrome_badge(canvas, 0, STYLE_BADGE_GOOD, verdict_kind_banner(VERDICT_RUNNING));
        canvas_text(canvas, x + 1, 0, STYLE_PLAIN, "runs are brief, so this is the last whole one");
        return 1;
    }
    return int_min(status_draw_verdict(canvas, verdict, frame->shows_outcome), canvas.height);
}

static int draw_fullest(const struct snapshot *snapshot, struct canvas canvas)
{
    const struct pool_peak fullest = snapshot_fullest_pool(snapshot);
    if (fullest.percent <= 0)
        return 0;
    const struct mark peak = totals_pool(&snapshot->totals, fullest.pool)->best[METRIC_LEVEL];
    canvas_print(canvas, canvas_text(canvas, 0, 0, STYLE_DIM, "fullest: "), 0, STYLE_PLAIN,
                 "%s, which reached %s%s%s", pool_label(fullest.pool).text,
                 format_percent(fullest.percent).text, peak.value > 0 ? " in " : "",
                 peak.value > 0 ? run_site_label(snapshot->run, peak.site) : "");
    return 1;
}

static bool has_problem(const struct source *source)
{
    return source->info.problem && source->info.visibility != VISIBILITY_STORE_ONLY;
}

/* The first step for a run that went wrong, else how much room is left. Returns its rows. */
static int draw_advice(const struct frame_data *frame, struct canvas canvas)
{
    const struct verdict *const verdict = frame_verdict(frame);
    if (verdict->next.count > 0 && verdict_kind_is_bad(verdict->kind)) {
        canvas_take_left(&canvas, canvas_text(canvas, 0, 0, STYLE_DIM, "next: "));
        return document_wrap(canvas, STYLE_PLAIN, verdict->next.items[0]);
    }
    if (frame->headroom.known && frame->headroom.fullest.percent > 0)
        return document_wrap(canvas,
                             growth_found(&frame->headroom.growth) ? STYLE_WARN : STYLE_PLAIN,
                             frame->headroom.line);
    return draw_fullest(frame_judged(frame), canvas);
}

void headline_draw_verdict(const struct ui_state *ui, const struct frame_data *frame,
                           struct canvas *canvas)
{
    if (!frame->run)
        return;
    struct canvas area =
        canvas_part(*canvas, 0, 0, canvas->width, int_clamp(canvas->height / 3, 1, MOST_ROWS));
    const int height = area.height;
    struct document notes = gather_notes(ui, frame);
    const int note_rows = int_min((int)notes.paragraphs.count, (height + 1) / 4);

    const int summary_rows = int_clamp(height / 2, 1, MOST_SUMMARY_ROWS);
    canvas_take_top(&area,
                    draw_summary(ui, frame, canvas_part(area, 0, 0, area.width, summary_rows)));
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
                        struct canvas canvas)
{
    const struct source *const source = frame->source;
    struct buffer text = {0};
    struct state_word state = {ui->player.live ? "WAITING" : "LOADING", STYLE_BADGE};
    if (source && has_problem(source)) {
        state = (struct state_word){status_refusal_word(source), STYLE_BADGE_WARN};
        buffer_add_text(&text, source->info.problem);
    } else if (ui->activity.failure) {
        state = (struct state_word){"ERROR", STYLE_BADGE_BAD};
        buffer_add_text(&text, ui->activity.failure);
    } else if (source && source->gone) {
        state.text = "NO DATA";
        buffer_add_text(&text, "It ended before any run was seen.");
    } else if (source && ui->player.live) {
        buffer_add_text(&text, "Attached. Waiting for a run to begin.");
    } else if (ui->activity.done) {
        state.text = "NO DATA";
        buffer_add_text(&text, "There is no run in this input.");
    } else if (ui->activity.doing) {
        describe_activity(&text, &ui->activity);
    } else {
        buffer_add_text(&text, "Waiting for data.");
    }

    chrome_badge(canvas_take_top(&canvas, canvas.height > 3), 0, state.style, state.text);
    if (ui->session->warnings.count > 0 && canvas.height > 8)
        document_wrap(canvas_inset(canvas_take_bottom(&canvas, 3), 1, 0), STYLE_WARN,
                      ARRAY_LAST(&ui->session->warnings));
    chrome_placeholder(canvas, buffer_text(&text));
    buffer_free(&text);
}
