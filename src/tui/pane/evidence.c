/* Alerts, and as much of the diagnosis as fits. The headline has the cause and the first step. */
#include <string.h>

#include "model/diagnosis/ring_variables.h"
#include "tui/pane/pane.h"
#include "tui/view/diagnosis_text.h"
#include "tui/view/status_style.h"
#include "tui/widget/chrome.h"

enum {
    MOST_ALERTS = 4,
    USEFUL_ROWS = 4,
};

struct evidence {
    const char *title;
    struct document text;
};

static void add_alerts(struct document *text, const struct frame_data *frame)
{
    struct alert alerts[ALERT_LIMIT];
    const size_t count = alerts_of(&frame->now, &frame->verdict, alerts);
    for (size_t i = 0; i < count && i < MOST_ALERTS; i++) {
        char *const description = alert_describe(&alerts[i]);
        const bool more = i == MOST_ALERTS - 1 && count > MOST_ALERTS;
        document_item(text, status_alert_style(alerts[i].level, STYLE_PLAIN),
                      status_alert_word(alerts[i].level), 5, "%s%s", description,
                      more ? label_of("; and %zu more", count - MOST_ALERTS).text : "");
        ARRAY_LAST(&text->paragraphs).style = alerts[i].active ? STYLE_PLAIN : STYLE_DIM;
        free(description);
    }
}

static bool changes_a_size(const struct sizing *sizing, const struct run *run, const char *setting)
{
    for (int index = pool_count(0); index < POOL_LIMIT; index++) {
        if (sizing->sizes[index] != run->capacities.of[index] &&
            strstr(setting, ring_knob_name(pool_at(index).resource)))
            return true;
    }
    return false;
}

static void add_changed_sizes(struct document *text, const struct sizing *sizing,
                              const struct run *run)
{
    ARRAY_EACH (setting, &sizing->settings) {
        if (changes_a_size(sizing, run, *setting)) {
            document_item(text, STYLE_KEY, "try", 5, "%s", *setting);
            ARRAY_LAST(&text->paragraphs).style = STYLE_STRONG;
        }
    }
}

static void add_diagnosis(struct document *text, const struct run_report *report)
{
    add_changed_sizes(text, &report->advice.sizing, report->run);
    diagnosis_add_list(text, NULL, &report->verdict.evidence);
    if (report->verdict.next.count > 1)
        document_heading(text, "Further steps");
    diagnosis_add_steps(text, &report->verdict.next, 1);
    diagnosis_add_list(text, "What else would fit", &report->verdict.candidates);
}

static void add_headroom(struct document *text, const struct headroom *headroom,
                         const struct run *run)
{
    if (growth_found(&headroom->growth))
        diagnosis_add_list(text, NULL, &headroom->details);
    if (headroom->smaller.resize) {
        add_changed_sizes(text, &headroom->smaller, run);
        diagnosis_add_list(text, NULL, &headroom->smaller.reasons);
    }
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    (void)ui;
    struct evidence evidence = {.title = "evidence"};
    struct run_report *const report = run_report_at(frame_judged(frame), -1);
    const bool in_doubt = verdict_kind_severity(report->verdict.kind) > SEVERITY_FINE;
    add_alerts(&evidence.text, frame);
    if (in_doubt)
        add_diagnosis(&evidence.text, report);
    else
        evidence.title = "notes";
    diagnosis_add_list(&evidence.text, in_doubt ? "Warnings" : NULL, &report->advice.warnings);
    if (frame->headroom.known && frame->headroom.fullest.percent > 0)
        add_headroom(&evidence.text, &frame->headroom, frame->run);
    if (in_doubt && frame->run->records == 0)
        diagnosis_add_log(&evidence.text, &report->snapshot);
    run_report_free(report);

    const int height = document_height(&evidence.text, canvas_inset(canvas, 1, 0));
    if (height == 0)
        return NULL;
    *rows = (struct pane_rows){.least = 1,
                               .useful = int_min(height, USEFUL_ROWS),
                               .all = int_min(height, int_max(canvas.height / 2, USEFUL_ROWS)),
                               .priority = PRIORITY_BACKGROUND};
    return memory_copy(&evidence, sizeof evidence);
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    const struct evidence *const evidence = data;
    canvas_take_left(&title, chrome_rule(title, evidence->title));
    chrome_hints(canvas_inset(title, 1, 0), "d:full diagnosis");
    document_draw_start(&evidence->text, canvas_inset(body, 1, 0));
}

static void close_pane(void *data)
{
    document_free(&((struct evidence *)data)->text);
    free(data);
}

const struct pane EVIDENCE_PANE = {open_pane, draw, close_pane};
