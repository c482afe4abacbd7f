/* The text report: with several runs, a line for each source, then each distinct story once. */
#include <string.h>

#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "model/summary/lineup.h"
#include "model/summary/pass_fail.h"
#include "output/report/report.h"
#include "output/report/run_text.h"
#include "output/report/text_wrap.h"

enum {
    ALL_TOLD_UP_TO = 2,
    LISTED_LIMIT = 40,
    NAME_WIDTH_LIMIT = 40
};

/* The folders that all sources share, which only make the lines long. */
static size_t shared_prefix(const struct lineup *lineup)
{
    const char *const first = lineup->standings.items[0].source->label;
    size_t length = strlen(first);
    ARRAY_EACH (standing, &lineup->standings)
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, standing->source->label, length) != 0))
            length--;
    return length;
}

static void write_standing(FILE *out, const struct standing *standing, size_t skipped, int width)
{
    const struct source *const source = standing->source;
    fprintf(out, "%c %-*s %5zu %4zu  %-21s", standing->differs ? '*' : ' ', width,
            source->label + skipped, source->runs.count, standing->bad_runs,
            standing->worst ? verdict_kind_key(standing->kind) : "no run seen");
    if (standing->fullest_percent >= 0)
        fprintf(out, " %4s %s", format_percent(standing->fullest_percent).text,
                pool_label(standing->fullest).text);
    fputs("\n", out);
    if (source->runs_missed > 0)
        fprintf(out, "    %s run%s came and went unseen\n", format_exact(source->runs_missed).text,
                text_plural(source->runs_missed));
    if (standing->runs_evicted > 0)
        fprintf(out,
                "    %s older run%s left out to stay within --history; the fullest reached %s\n",
                format_exact(standing->runs_evicted).text, text_plural(standing->runs_evicted),
                format_percent(source->fullest_evicted).text);
    if (source->info.problem && !standing->worst)
        text_wrap(out, "    ", source->info.problem);
}

static void write_overview(FILE *out, const struct lineup *lineup)
{
    const size_t skipped = shared_prefix(lineup);
    int64_t width = (int64_t)strlen("source");
    bool any_differs = false;
    ARRAY_EACH (standing, &lineup->standings) {
        width = figure_max(width, figure_min((int64_t)strlen(standing->source->label + skipped),
                                             NAME_WIDTH_LIMIT));
        any_differs |= standing->differs;
    }
    fprintf(out, "  %-*s %5s %4s  %-21s %s\n", (int)width, "source", "runs", "bad", "worst verdict",
            "its peak");
    ARRAY_EACH (standing, &lineup->standings)
        write_standing(out, standing, skipped, (int)width);
    if (any_differs)
        fputs("\n* differs from the rest in verdict, capacities or peak\n", out);
    if (lineup->first_error) {
        fputs("\nThe earliest error is in ", out);
        run_text_write_name(out, lineup->first_error);
        fputs("\n", out);
    }
}

struct run_writer {
    FILE *out;
    double fail_over;
    ARRAY(uint64_t) told; /* verdict signatures */
    ARRAY(const struct run *) repeats;
};

static void tell_if_notable(struct run_writer *writer, const struct run *run)
{
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_latest(&snapshot, run);
    verdict_of(&verdict, &snapshot);
    const bool notable =
        verdict_kind_is_bad(verdict.kind) || pass_fail_is_over(&snapshot, writer->fail_over);
    const uint64_t signature = lineup_verdict_signature(run, &verdict);
    verdict_free(&verdict);
    if (!notable)
        return;
    ARRAY_EACH (told, &writer->told) {
        if (*told == signature) {
            ARRAY_PUSH(&writer->repeats, run);
            return;
        }
    }
    ARRAY_PUSH(&writer->told, signature);
    text_write_rule(writer->out);
    run_text_write(writer->out, run, writer->fail_over);
}

static void list_repeats(const struct run_writer *writer)
{
    if (writer->repeats.count == 0)
        return;
    text_write_rule(writer->out);
    fputs("With the same verdict as one above\n", writer->out);
    for (size_t i = 0; i < writer->repeats.count && i < LISTED_LIMIT; i++) {
        fprintf(writer->out, "  %-21s ",
                verdict_kind_key(verdict_kind_of(writer->repeats.items[i])));
        run_text_write_name(writer->out, writer->repeats.items[i]);
        fputs("\n", writer->out);
    }
    if (writer->repeats.count > LISTED_LIMIT)
        fprintf(writer->out, "  and %zu more; --json has them all\n",
                writer->repeats.count - LISTED_LIMIT);
}

static const struct run *fullest_run(const struct lineup *lineup)
{
    const struct standing *fullest = NULL;
    ARRAY_EACH (standing, &lineup->standings)
        if (standing->worst && (!fullest || standing->fullest_percent > fullest->fullest_percent))
            fullest = standing;
    return fullest ? fullest->worst : NULL;
}

static void write_many(FILE *out, const struct lineup *lineup, double fail_over)
{
    struct run_writer writer = {.out = out, .fail_over = fail_over};
    if (lineup->first_error)
        tell_if_notable(&writer, lineup->first_error);
    ARRAY_EACH (run, &lineup->runs)
        if (*run != lineup->first_error)
            tell_if_notable(&writer, *run);
    list_repeats(&writer);

    const struct run *const fullest = writer.told.count == 0 ? fullest_run(lineup) : NULL;
    if (fullest) {
        text_write_rule(out);
        fputs("No run failed. The fullest is\n", out);
        run_text_write(out, fullest, fail_over);
    }
    ARRAY_FREE(&writer.told);
    ARRAY_FREE(&writer.repeats);
}

void report_text_write(FILE *out, const struct session *session, double fail_over)
{
    struct lineup lineup;
    lineup_of(&lineup, session);
    const bool just_one = lineup.runs.count == 1 && lineup.standings.count == 1 &&
                          lineup.standings.items[0].source->runs_missed == 0;
    if (lineup.standings.count == 0)
        fputs("No run was seen.\n", out);
    else if (!just_one)
        write_overview(out, &lineup);

    if (lineup.runs.count > ALL_TOLD_UP_TO) {
        write_many(out, &lineup, fail_over);
    } else {
        ARRAY_EACH (run, &lineup.runs) {
            if (!just_one)
                text_write_rule(out);
            run_text_write(out, *run, fail_over);
        }
    }
    lineup_free(&lineup);
}
