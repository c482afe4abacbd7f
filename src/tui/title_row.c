#include "tui/title_row.h"

#include "base/text.h"
#include "model/run/ledger.h"
#include "tui/state/runs.h"
#include "tui/view/status_style.h"

enum {
    LEAST_WIDTH_FOR_JOB = 30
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
        buffer_format(text, "  #%s", run_record_label(frame->run, frame_record(frame)).text);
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

static struct label describe_run(const struct ui_state *ui, const struct frame_data *frame)
{
    const struct run *const run = frame->run;
    if (run && runs_beside(run, 1) && !player_is_trailing(&ui->player))
        return label_of("  run %lld/%lld", (long long)run->number,
                        (long long)frame->source->runs_begun);
    if (run && (ui->player.live || run->number > 1))
        return label_of("  run %lld", (long long)run->number);
    return label_of("%s", "");
}

void title_row_draw(const struct ui_state *ui, const struct frame_data *frame, struct canvas row)
{
    const bool roomy = row.width >= 70 || !frame->source;
    canvas_take_left(&row, 1);
    if (frame->source && frame->run)
        draw_position(ui, frame, &row);
    if (roomy)
        canvas_take_left(&row, canvas_text(row, 0, 0, STYLE_TITLE, "scopetop") + 2);
    if (!frame->source)
        return;

    if (frame->job && row.width >= LEAST_WIDTH_FOR_JOB)
        canvas_take_left(&row, canvas_print(row, 0, 0, STYLE_PLAIN, "%s  ", frame->job->name));
    const struct label run = describe_run(ui, frame);
    const char *const source = frame->source->label;
    const struct job_rank *const rank = frame_rank(frame);
    const int room = row.width - canvas_measure(row, run.text);
    if (rank && figure_known(rank->rank) && canvas_measure(row, source) > room)
        canvas_take_left(&row,
                         canvas_print(row, 0, 0, STYLE_PLAIN, "rank %lld", (long long)rank->rank));
    else
        canvas_align(canvas_take_left(&row, int_min(canvas_measure(row, source), room)), ALIGN_END,
                     STYLE_PLAIN, source);
    canvas_text(row, 0, 0, STYLE_PLAIN, run.text);
}
