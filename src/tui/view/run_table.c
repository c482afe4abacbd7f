#include "tui/view/run_table.h"

#include <string.h>

#include "model/diagnosis/pace.h"
#include "model/diagnosis/slow_text.h"
#include "model/summary/run_summary.h"
#include "model/summary/source_ranking.h"
#include "tui/view/status_style.h"
#include "tui/widget/table.h"

enum {
    NUMBER,
    STARTED,
    TOOK,
    RATIO,
    STATE,
    BIND,
    DEVICE,
    VALIDATE,
    PROGRAM,
    NOTE,
    COLUMN_COUNT
};

static const struct column COLUMNS[COLUMN_COUNT] = {
    [NUMBER] = {"run", 7, ALIGN_RIGHT, 0, 0},      [STARTED] = {"started", 9, ALIGN_RIGHT, 2, 0},
    [TOOK] = {"took", 10, ALIGN_RIGHT, 0, 0},      [RATIO] = {"/usual", 7, ALIGN_RIGHT, 1, 0},
    [STATE] = {"state", 8, ALIGN_LEFT, 0, 0},      [BIND] = {"bind", 7, ALIGN_RIGHT, 4, 0},
    [DEVICE] = {"device", 7, ALIGN_RIGHT, 3, 0},   [VALIDATE] = {"validate", 8, ALIGN_RIGHT, 5, 0},
    [PROGRAM] = {"program", 8, ALIGN_LEFT, 6, 16}, [NOTE] = {"verdict", 20, ALIGN_LEFT, 7, 200},
};

static int compare_longest(const void *left, const void *right)
{
    const struct run *const a = *(const struct run *const *)left;
    const struct run *const b = *(const struct run *const *)right;
    const int64_t a_age = run_age_at(a, a->last_seen);
    const int64_t b_age = run_age_at(b, b->last_seen);
    return a_age != b_age ? (a_age < b_age) - (a_age > b_age)
                          : (a->number < b->number) - (a->number > b->number);
}

run_list run_table_list(const struct source *source, bool only_notable, bool longest_first)
{
    run_list runs = {0};
    ARRAY_RESERVE(&runs, source->runs.count + 1);
    for (size_t i = source->runs.count; i-- > 0;) {
        const struct run *const run = source->runs.items[i];
        if (!only_notable || run->failed || !run->ended || timed_run_is_slow(run_timed(run)))
            ARRAY_PUSH(&runs, run);
    }
    if (longest_first)
        qsort(runs.items, runs.count, ARRAY_ITEM_SIZE(&runs), compare_longest);
    return runs;
}

int run_table_row_of(const run_list *runs, const struct run *run)
{
    for (size_t i = 0; i < runs->count; i++)
        if (runs->items[i] == run)
            return (int)i;
    return -1;
}

/* For a run that finished or is running, the verdict would only repeat the state column. */
static bool has_note(enum verdict_kind kind)
{
    return kind != VERDICT_FINISHED && kind != VERDICT_RUNNING;
}

static void draw_row(const void *context, int index, struct table_row row)
{
    const struct run *const run = ((const run_list *)context)->items[index];
    const struct timed_run *const timed = run_timed(run);
    const struct run_timing *const timing = &timed->timing;
    const enum verdict_kind kind = run_summary_of(run, UNKNOWN).kind;
    const bool slow = timed_run_is_slow(timed);
    const int64_t age = run_age_at(run, run->last_seen);
    const char *const mark = !figure_known(timing->duration) ? ">" : timing->exact ? "" : "~";

    table_text(row, NUMBER, STYLE_PLAIN, label_of("%lld", (long long)run->number).text);
    if (time_is_unix(timing->started))
        table_text(row, STARTED, STYLE_DIM, format_time(timing->started).text);
    table_text(row, TOOK, slow ? STYLE_WARN : STYLE_PLAIN,
               label_of("%s%s", figure_known(age) ? mark : "", format_duration(age).text).text);
    if (slow)
        table_text(row, RATIO, STYLE_WARN,
                   label_of("%sx", format_ratio(age, timed->slow.usual).text).text);
    if (slow && kind == VERDICT_FINISHED)
        table_text(row, STATE, STYLE_WARN, "SLOW");
    else
        table_text(row, STATE, status_severity_style(verdict_kind_severity(kind)),
                   verdict_kind_banner(kind));
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++) {
        const bool grew = figure_known(timed->slow.usual_phase) && timed->slow.phase == phase;
        if (figure_known(timing->phases[phase]))
            table_text(row, BIND + (int)phase, grew ? STYLE_WARN : STYLE_DIM,
                       format_duration(timing->phases[phase]).text);
    }
    if (timing->has_program)
        table_text(row, PROGRAM, STYLE_DIM, program_label(timing->program).text);
    if (has_note(kind))
        table_text(row, NOTE, verdict_kind_is_bad(kind) ? STYLE_PLAIN : STYLE_DIM,
                   verdict_kind_key(kind));
}

void run_table_draw(const run_list *runs, bool longest_first, struct canvas canvas,
                    struct list *list)
{
    struct column columns[COLUMN_COUNT];
    memcpy(columns, COLUMNS, sizeof columns);
    if (runs->count > 0 && runs->items[0]->source->series.programs.count < 2)
        columns[PROGRAM] = (struct column){.title = ""};
    if (runs->count > 0 && source_count_bad_runs(runs->items[0]->source) == 0)
        columns[NOTE].title = "";
    const struct table table = {
        columns,  COLUMN_COUNT, (int)runs->count,  longest_first ? TOOK : NUMBER,
        draw_row, runs,         list->selected < 0};
    table_draw(&table, canvas, list);
}
