/* The ranks' runs on one clock, so that the rank that came late, or never, can be seen. */
#include <math.h>

#include "model/summary/job_rows.h"
#include "tui/pane/pane.h"
#include "tui/view/status_style.h"
#include "tui/widget/axis.h"

enum {
    AXIS_ROWS = 2,
    MOST_LANES = 16,
    NAME_WIDTH = 12,
    LEAST_WIDTH = 40,
    TICK_SPACING = 14,
    SLOW_RUNS_SHOWN = 5,
};

struct rank_timeline {
    const struct job *job;
    job_row_list lanes;
    int64_t origin; /* when the first rank began the run that the verdict is about */
    int64_t start;
    int64_t end;
};

/* False unless the ranks share a clock, and one of them has a time for that run. */
static bool find_span(struct rank_timeline *timeline)
{
    const struct job *const job = timeline->job;
    int64_t earliest = INT64_MAX;
    timeline->origin = INT64_MAX;
    timeline->end = UNKNOWN;
    ARRAY_EACH (rank, &job->ranks) {
        const struct rank_run *const run =
            rank->timeline_count > 0 ? &rank->timeline[rank->timeline_count - 1] : NULL;
        if (rank->clock != job->ranks.items[0].clock)
            return false;
        if (!run || !figure_known(rank_run_end(run)))
            continue;
        earliest = figure_min(earliest, figure_or(rank->timeline[0].started, run->started));
        if (job->kind == JOB_RANK_ABSENT && rank->role == ROLE_SUSPECT)
            continue;
        timeline->origin = figure_min(timeline->origin, run->started);
        timeline->end = figure_max(timeline->end, rank_run_end(run));
    }
    if (timeline->end <= timeline->origin)
        return false;

    /* A slow rank shows in a series of runs. Of any other, a little of what came before will do. */
    const int64_t span = timeline->end - timeline->origin;
    const int64_t room = timeline->origin - earliest;
    const int64_t before = job->kind != JOB_RANK_SLOW            ? span / 4
                           : span < room / (SLOW_RUNS_SHOWN - 1) ? span * (SLOW_RUNS_SHOWN - 1)
                                                                 : room;
    timeline->start = timeline->origin - figure_min(before, room);
    return true;
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    (void)ui;
    struct rank_timeline timeline = {.job = frame_leading_job(frame)};
    if (!timeline.job || canvas.width < LEAST_WIDTH || !find_span(&timeline))
        return NULL;
    timeline.lanes = job_rows_of(timeline.job, MOST_LANES);
    const int lanes = int_min((int)timeline.lanes.count, MOST_LANES);
    *rows = (struct pane_rows){
        .least = lanes + AXIS_ROWS, .most = 2 * lanes + AXIS_ROWS, .priority = PRIORITY_CONTEXT};
    return memory_copy(&timeline, sizeof timeline);
}

static int column_of(const struct rank_timeline *timeline, double time, int width)
{
    const double share =
        (time - (double)timeline->start) / (double)(timeline->end - timeline->start);
    return (int)floor(fmin(fmax(share, -1), 1) * (width - 1));
}

static enum style style_of(const struct job *job, const struct job_rank *rank, bool is_last)
{
    if (rank->role != ROLE_SUSPECT)
        return is_last && rank->role == ROLE_VICTIM ? STYLE_BLUE : STYLE_CALM;
    return job->kind == JOB_RANK_SLOW || (is_last && job->kind != JOB_RANK_ABSENT)
               ? status_suspect_style(job)
               : STYLE_CALM;
}

static void draw_caption(const struct rank_run *run, int x, struct canvas row)
{
    char *const text =
        memory_format("run %lld: %s%s", (long long)run->number, format_duration(run->duration).text,
                      rank_run_is_open(run) ? " so far" : "");
    canvas_text(row, int_max(int_min(x, row.width - canvas_measure(row, text)), 0), 0, STYLE_DIM,
                text);
    free(text);
}

/* A run stops one cell short of its end, so that runs with no pause between them stay apart. */
static void draw_lane(const struct rank_timeline *timeline, const struct job_rank *rank,
                      struct canvas canvas)
{
    const struct job *const job = timeline->job;
    const struct canvas lane = canvas_take_bottom(&canvas, 1);
    canvas_fill(lane, rank->role == ROLE_SUSPECT ? status_suspect_style(job) : STYLE_DIM, U'·');
    for (size_t i = 0; i < rank->timeline_count; i++) {
        const struct rank_run *const run = &rank->timeline[i];
        const bool is_last = i + 1 == rank->timeline_count;
        if (!figure_known(rank_run_end(run)))
            continue;
        const int first = column_of(timeline, (double)run->started, lane.width);
        const int last = column_of(timeline, (double)rank_run_end(run), lane.width);
        for (int x = int_max(first, 0); x <= int_max(first, last - !is_last); x++)
            canvas_put(lane, x, 0, style_of(job, rank, is_last), U'▇');
        if (is_last)
            draw_caption(run, first, canvas);
    }
}

static void draw_axis(const struct rank_timeline *timeline, struct canvas canvas)
{
    const double origin = (double)timeline->origin;
    const double step =
        fmax(axis_step((double)(timeline->end - timeline->start), canvas.width / TICK_SPACING), 1);
    axis_draw_bottom(canvas);
    const int first = (int)ceil(((double)timeline->start - origin) / step);
    for (int tick = first; origin + tick * step <= (double)timeline->end; tick++) {
        const struct label time = format_duration((int64_t)fabs(tick * step));
        axis_tick_bottom(canvas, column_of(timeline, origin + tick * step, canvas.width),
                         tick == 0 ? "0" : label_of("%s%s", tick < 0 ? "-" : "", time.text).text);
    }
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    const struct rank_timeline *const timeline = data;
    const int lanes = int_min((int)timeline->lanes.count, MOST_LANES);
    const int lane_rows = body.height >= 2 * lanes + AXIS_ROWS ? 2 : 1;
    pane_draw_title(title, "timeline", "when each rank was in a run", "");
    canvas_take_right(&body, 1);
    for (int i = 0; i < lanes; i++) {
        const struct job_row *const row = &timeline->lanes.items[i];
        struct canvas lane = canvas_take_top(&body, lane_rows);
        canvas_print(canvas_take_left(&lane, NAME_WIDTH), 1, lane_rows - 1, STYLE_PLAIN, "%s%s",
                     row->count == 1 ? "rank " : "", row->ranks.text);
        draw_lane(timeline, row->first, lane);
    }
    canvas_take_left(&body, NAME_WIDTH);
    draw_axis(timeline, canvas_take_top(&body, AXIS_ROWS));
}

static void close_pane(void *data)
{
    ARRAY_FREE(&((struct rank_timeline *)data)->lanes);
    free(data);
}

const struct pane TIMELINE_PANE = {open_pane, draw, close_pane};
