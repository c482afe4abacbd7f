/* scopetop diff: reads each side into a session of its own, and compares them source by source. */
#include "app/app.h"
#include "cli/commands.h"
#include "model/summary/pass_fail.h"
#include "model/summary/source_ranking.h"
#include "output/output_file.h"
#include "output/report/diff.h"

struct side {
    struct options options;
    struct app app;
    ARRAY(const struct run *) runs; /* the worst of each source */
};

typedef ARRAY(struct comparison *) comparisons;

static bool is_recorded(const struct source *source)
{
    return source->info.kind != SOURCE_LOG && !source->only_logged;
}

static int compare_devices(const void *left, const void *right)
{
    const struct source_summary *const a = left;
    const struct source_summary *const b = right;
    const int64_t first = a->source->info.device;
    const int64_t second = b->source->info.device;
    return first != second ? (first > second) - (first < second)
                           : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

/* A failed run may write no file, so a failure in a log outranks the file, which may be older. */
static void choose_runs(struct side *side)
{
    struct source_ranking ranking = source_ranking_of(side->app.session, UNKNOWN);
    size_t recorded = 0;
    size_t logged = 0;
    ARRAY_EACH (summary, &ranking.sources) {
        recorded += summary->worst.run && is_recorded(summary->source);
        logged += summary->worst.run && summary->source->only_logged;
    }
    if (recorded == 0 && logged > 1) /* ranks start in any order */
        qsort(ranking.sources.items, ranking.sources.count, sizeof *ranking.sources.items,
              compare_devices);
    const struct run_summary *const gravest = source_ranking_worst(&ranking);
    ARRAY_EACH (summary, &ranking.sources) {
        const struct run *const run = summary->worst.run;
        const bool is_wanted = recorded > 1                  ? is_recorded(summary->source)
                               : recorded == 0 && logged > 1 ? summary->source->only_logged
                                                             : &summary->worst == gravest;
        if (run && is_wanted)
            ARRAY_PUSH(&side->runs, run);
    }
    source_ranking_free(&ranking);
}

static bool read_side(struct side *side, struct error *error)
{
    if (!app_add_feeds(&side->app, APP_AS_IT_STANDS, error) || !app_read_all(&side->app, error))
        return false;
    choose_runs(side);
    return side->runs.count > 0 ||
           error_set(error, "%s: it holds no run", side->options.paths.items[0]);
}

static bool write_diff(const struct side sides[SIDES], bool json, struct error *error)
{
    const size_t before = sides[BEFORE].runs.count;
    const size_t after = sides[AFTER].runs.count;
    if (before != after)
        return error_set(
            error, "BEFORE has %zu sources and AFTER has %zu: name one rank or run on each side",
            before, after);
    struct output_file output;
    if (!output_file_open(&output, NULL, error))
        return false;

    comparisons all = {0};
    for (size_t i = 0; i < before; i++)
        ARRAY_PUSH(&all, comparison_new(sides[BEFORE].runs.items[i], sides[AFTER].runs.items[i]));
    (json ? diff_json_write : diff_text_write)(output.stream, all.items, all.count);
    ARRAY_EACH (comparison, &all)
        comparison_free(*comparison);
    ARRAY_FREE(&all);
    return output_file_commit(&output, error);
}

int cmd_diff(const struct options *options, struct error *error)
{
    struct side sides[SIDES] = {0};
    for (int i = 0; i < SIDES; i++) {
        sides[i].options = *options;
        sides[i].options.paths = (words){.items = options->paths.items + i, .count = 1};
        app_open(&sides[i].app, &sides[i].options, RETAIN_SUMMARIES);
    }

    int status = STATUS_ERROR;
    if (read_side(&sides[BEFORE], error) && read_side(&sides[AFTER], error) &&
        write_diff(sides, options->json, error))
        status = pass_fail_passes(sides[AFTER].app.session, options->fail_over)
                     ? STATUS_FINE
                     : STATUS_FOUND_PROBLEM;
    for (int i = 0; i < SIDES; i++) {
        ARRAY_FREE(&sides[i].runs);
        app_close(&sides[i].app);
    }
    return status;
}
