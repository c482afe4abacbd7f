/* Where every record of each collector is, and what else was lost or skipped on the way here. */
#include "model/run/ledger.h"

#include "base/text.h"
#include "model/summary/source_ranking.h"
#include "tui/view/view.h"
#include "tui/widget/chrome.h"

enum {
    NAME_MARGIN = 22
};

static void add_figure(struct document *text, const char *name, int64_t figure, bool bad,
                       const char *meaning)
{
    char *const label = memory_format("%-9s %11s", name, format_exact(figure).text);
    document_item(text, bad && figure > 0 ? STYLE_BAD : STYLE_PLAIN, label, NAME_MARGIN + 2, "%s%s",
                  bad && figure > 0 ? "! " : "", meaning);
    ARRAY_LAST(&text->paragraphs).style = STYLE_DIM;
    free(label);
}

static void add_place(struct document *text, const char *name, int64_t figure, const char *meaning)
{
    if (figure_known(figure))
        add_figure(text, name, figure, false, meaning);
}

static void add_balance(struct document *text, const struct ledger *ledger)
{
    if (ledger_has_loss(ledger)) {
        char *const loss = ledger_describe_loss(ledger);
        document_add(text, STYLE_BAD, "%s", loss);
        free(loss);
    } else if (!figure_known(ledger->total)) {
        document_add(text, STYLE_WARN, "The total is unknown, so a loss would not show.");
    } else if (ledger->pending > 0) {
        document_add(text, STYLE_PLAIN, "Nothing is known to be lost so far.");
    } else {
        document_add(text, STYLE_GOOD, "Every record is accounted for.");
    }
    if (ledger->blocking)
        document_add(text, STYLE_BAD, "The collector is holding the device back.");
}

static void add_collector(struct document *text, const struct ledger *ledger, bool wide)
{
    const size_t first = text->paragraphs.count;
    document_heading(text, collector_name(ledger->collector));
    add_balance(text, ledger);
    add_figure(text, "total", ledger->total, false, "made on the device");
    add_figure(text, "collected", ledger->collected, false,
               ledger->collector == COLLECTOR_SCOPE_STATS ? "read by scopetop" : "by the host");
    add_figure(text, "dropped", ledger->dropped, true, "by the device, for want of a buffer");
    add_figure(text, "pending", ledger->pending, false, "still on their way");
    add_figure(text, "lost", ledger->lost, true, "never arrived, and not counted as dropped");
    if (ledger->damaged > 0)
        add_figure(text, "damaged", ledger->damaged, true, "in lines or frames that can't be read");
    add_place(text, "stored", ledger->stored, "in the host's record store");
    add_place(text, "queued", ledger->queued, "handed over, in the ready queue");
    add_place(text, "buffered", ledger->buffered, "in the producer's current buffer");

    /* With no room for meanings, the figures stand alone. */
    for (size_t i = first; !wide && i < text->paragraphs.count; i++) {
        struct paragraph *const line = &text->paragraphs.items[i];
        if (line->label) {
            free(line->text);
            *line = (struct paragraph){.text = line->label, .style = line->label_style};
        }
    }
}

static void add_runs(struct document *text, const struct source *source)
{
    const int64_t evicted = source->evicted.count;
    document_heading(text, "Runs of this source");
    document_add(text, STYLE_PLAIN, "%s seen, %s missed, %s evicted to stay within --history",
                 format_exact(source_run_count(source) + source->evicted.count).text,
                 format_exact(source->runs_missed).text, format_exact(evicted).text);
}

static void add_warnings(struct document *text, const struct session *session)
{
    char *const dropped = session_describe_dropped(session);
    if (dropped)
        document_add(text, STYLE_WARN, "%s", dropped);
    free(dropped);
    if (session->warnings.count == 0)
        return;
    const int64_t earlier = session->warning_count - (int64_t)session->warnings.count;
    document_heading(text, "Warnings");
    if (earlier > 0)
        document_add(text, STYLE_DIM, "after %s earlier one%s:", format_exact(earlier).text,
                     text_plural(earlier));
    ARRAY_EACH (warning, &session->warnings)
        document_item(text, STYLE_WARN, "•", 2, "%s", *warning);
}

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct document text = {0};
    view_draw_heading(&canvas, ui_view_state(ui), "Where the records are", "↑↓:scroll");
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger ledger = ledger_of(frame_judged(frame), collector);
        if (ledger.present)
            add_collector(&text, &ledger, canvas.width >= 60);
    }
    if (frame->source->info.problem) {
        document_heading(&text, "What can't be seen");
        document_add(&text, STYLE_WARN, "%s", frame->source->info.problem);
    }
    add_runs(&text, frame->source);
    add_warnings(&text, ui->session);
    canvas_take_left(&canvas, canvas.width >= 30);
    document_draw(&text, canvas, &ui_view_state(ui)->list);
    document_free(&text);
}

const struct view LEDGER_VIEW = {.name = "Ledger", .hints = "", .draw = draw, .act = view_scroll};
