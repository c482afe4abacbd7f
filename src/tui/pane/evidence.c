/* Alerts, and as much of the diagnosis as fits. The headline has the cause and the first step. */
#include <string.h>

#include "model/diagnosis/pace.h"
#include "model/diagnosis/ring_variables.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "tui/pane/pane.h"
#include "tui/state/runs.h"
#include "tui/view/diagnosis_text.h"
#include "tui/view/status_style.h"

enum {
    MOST_ALERTS = 4,
    USEFUL_ROWS = 4,
    TALL_SCREEN = 28,
};

struct evidence {
    bool is_diagnosis;   /* something went wrong; else these are notes on a healthy job */
    const char *summary; /* or NULL */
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

static void add_steps(struct document *text, const struct verdict *verdict, size_t first,
                      size_t end)
{
    for (size_t i = first; i < end && i < verdict->next.count; i++)
        document_item(text, STYLE_KEY, i == 0 ? "next" : "then", 5, "%s", verdict->next.items[i]);
}

/* That scope stats are off is said on the frame's last row. */
static void add_warnings(struct document *text, const struct run_report *report)
{
    const struct source_info *const source = &report->run->source->info;
    ARRAY_EACH (warning, &report->advice.warnings) {
        if (source->visibility != VISIBILITY_STATS_OFF || !source->problem ||
            strcmp(*warning, source->problem) != 0)
            document_item(text, STYLE_WARN, "!", 2, "%s", *warning);
    }
}

/* The headline has the job's summary, its cause and its first step. */
static void add_job(struct document *text, const struct job *job)
{
    for (size_t i = 1; i < job->next.count; i++)
        document_item(text, STYLE_KEY, "then", 5, "%s", job->next.items[i]);
    diagnosis_add_list(text, NULL, &job->evidence);
}

/* With no records, no readings and no usual time, a long run looks the same as a hung one. */
static bool may_be_stuck(const struct frame_data *frame)
{
    const struct run *const run = frame->run;
    return frame_verdict(frame)->kind == VERDICT_RUNNING && run_lacks_stats(run) &&
           !figure_known(run->observed.reading_records) &&
           !figure_known(run_series_usual(&run->source->series, &run_timed(run)->timing)) &&
           run_age_at(run, frame->now.time) >= run->settings->stall_after;
}

/* How to see more of the run's tasks. Some verdicts have that among their steps already. */
static void add_hints(struct document *text, const struct run_report *report)
{
    ARRAY_EACH (hint, &report->unfinished.hints) {
        if (!string_list_has(&report->verdict.next, *hint))
            document_item(text, STYLE_DIM, "•", 2, "%s", *hint);
    }
}

/* What the ranks that waited say of themselves, since the suspect's own run may look fine. */
static void add_victim(struct document *text, const struct frame_data *frame)
{
    const struct job *const job = frame->job;
    const size_t first = job_first_with_role(job, ROLE_VICTIM);
    const struct run *const run = first < job->ranks.count ? job->ranks.items[first].run : NULL;
    if (!job->is_bad || !run || run == frame->run)
        return;
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_at_time(&snapshot, run,
                     frame->run && !frame_judged(frame)->latest ? frame->now.time : INT64_MAX);
    verdict_of(&verdict, &snapshot);
    if (verdict_kind_is_bad(verdict.kind)) {
        document_item(text, STYLE_DIM, "•", 2, "On %s, which waited: %s", run->source->label,
                      verdict.summary);
    }
    verdict_free(&verdict);
}

/* Returns how many paragraphs matter most; the rest only explain them. */
static size_t add_run(struct evidence *evidence, const struct frame_data *frame)
{
    struct document *const text = &evidence->text;
    const struct headroom *const headroom = &frame->headroom;
    struct run_report *const report = run_report_at(frame_judged(frame), -1);
    const bool in_doubt =
        verdict_kind_severity(report->verdict.kind) > SEVERITY_FINE || may_be_stuck(frame);
    const bool only_waited = frame_leading_job(frame) && frame_rank(frame)->role == ROLE_VICTIM;
    evidence->is_diagnosis |= in_doubt;
    add_alerts(text, frame);
    const bool advises = verdict_kind_is_bad(report->verdict.kind) && !only_waited;
    if (advises) {
        add_changed_sizes(text, &report->advice.sizing, report->run);
        add_steps(text, &report->verdict, 1, 2);
    }
    if (may_be_stuck(frame))
        add_steps(text, &report->verdict, 0, SIZE_MAX);
    if (in_doubt)
        diagnosis_add_list(text, NULL, &report->verdict.evidence);
    if (advises)
        add_steps(text, &report->verdict, 2, SIZE_MAX);
    ARRAY_EACH (candidate, &report->verdict.candidates)
        document_item(text, STYLE_KEY, "or", 5, "%s", *candidate);
    add_warnings(text, report);
    if (headroom->known && growth_found(&headroom->growth))
        diagnosis_add_list(text, NULL, &headroom->details);
    if (headroom->smaller.resize && !evidence->is_diagnosis) {
        evidence->summary = "smaller sizes hold only for the inputs seen";
        add_changed_sizes(text, &headroom->smaller, frame->run);
    }
    const size_t essential = text->paragraphs.count;
    if (!evidence->is_diagnosis)
        diagnosis_add_list(text, NULL, &headroom->smaller.reasons);
    if (in_doubt && frame->run->records == 0 && report->verdict.kind != VERDICT_RECORDS_LOST &&
        report->verdict.kind != VERDICT_KILLED)
        add_hints(text, report);
    run_report_free(report);
    return essential;
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    (void)ui;
    const struct canvas page = canvas_inset(canvas, 1, 0);
    struct evidence evidence = {.is_diagnosis = frame_leading_job(frame)};
    struct document *const text = &evidence.text;
    if (frame_leading_job(frame)) {
        add_job(text, frame->job);
        add_victim(text, frame);
    }
    const size_t essential_count = frame->run ? add_run(&evidence, frame) : text->paragraphs.count;
    struct document start = *text;
    start.paragraphs.count = essential_count;
    const int essential = document_height(&start, page);
    if (text->paragraphs.count == 0)
        return NULL;

    /* On a small screen, the graphs of a healthy job come before the reasons for its sizes. */
    const int height = evidence.is_diagnosis || canvas.height >= TALL_SCREEN
                           ? document_height(text, page)
                           : essential;
    *rows = (struct pane_rows){.least = 1,
                               .useful = int_min(essential, USEFUL_ROWS),
                               .all = int_min(height, int_max(canvas.height * 2 / 5, USEFUL_ROWS)),
                               .most = document_height(text, page),
                               .priority = PRIORITY_EVIDENCE};

    return memory_copy(&evidence, sizeof evidence);
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    const struct evidence *const evidence = data;
    pane_draw_title(title, evidence->is_diagnosis ? "evidence" : "notes", evidence->summary,
                    "d:full diagnosis");
    document_draw_start(&evidence->text, canvas_inset(body, 1, 0));
}

static void close_pane(void *data)
{
    document_free(&((struct evidence *)data)->text);
    free(data);
}

const struct pane EVIDENCE_PANE = {open_pane, draw, close_pane};
