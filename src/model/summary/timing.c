#include "model/summary/timing.h"

#include "base/text.h"
#include "model/diagnosis/slow_text.h"

enum {
    SLOW_RUNS_NAMED = 5
};

struct program_summary program_summary_of(const struct program_times *times)
{
    return (struct program_summary){.times = times,
                                    .name = times->has_program ? program_label(times->program)
                                                               : label_of("?"),
                                    .count = times->all.count,
                                    .median = durations_quantile(&times->all, 50),
                                    .p99 = durations_quantile(&times->all, 99),
                                    .max = times->all.max};
}

const struct program_times *timing_main_program(const struct source *source)
{
    const struct program_times *most = NULL;
    ARRAY_EACH (times, &source->series.programs)
        if (!most || (*times)->all.count > most->all.count)
            most = *times;
    return most;
}

static int64_t recency(const struct slowdown *slowdown)
{
    return figure_known(slowdown->first_run) ? figure_or(slowdown->last_run, INT64_MAX) : UNKNOWN;
}

const struct program_times *timing_slowed_program(const struct source *source)
{
    const struct program_times *latest = NULL;
    ARRAY_EACH (times, &source->series.programs)
        if (recency(&(*times)->slowdown) > (latest ? recency(&latest->slowdown) : UNKNOWN))
            latest = *times;
    return latest;
}

int64_t timing_count_slow(const struct source *source)
{
    int64_t count = 0;
    ARRAY_EACH (stretch, &source->series.stretches)
        count += stretch->slow;
    return count;
}

static double slow_ratio(const struct run *run)
{
    const struct timed_run *const timed = run_timed(run);
    return timed_run_is_slow(timed) && !run->failed
               ? (double)timed->timing.duration / (double)figure_max(timed->slow.usual, 1)
               : 0;
}

/* The next after `after`, in order of ratio and then of number. */
static const struct run *next_slowest(const struct source *source, const struct run *after)
{
    const double limit = after ? slow_ratio(after) : 0;
    const struct run *slowest = NULL;
    double highest = 0;
    ARRAY_EACH (run, &source->runs) {
        const double ratio = slow_ratio(*run);
        const bool is_after =
            !after || ratio < limit || (ratio == limit && (*run)->number > after->number);
        if (is_after && ratio > highest) {
            slowest = *run;
            highest = ratio;
        }
    }
    return slowest;
}

const struct run *timing_slowest_run(const struct source *source)
{
    return next_slowest(source, NULL);
}

static struct label when(int64_t time)
{
    return time_is_unix(time) ? label_of(" (%s)", format_time(time).text) : label_of("%s", "");
}

char *slowdown_describe(const struct slowdown *slowdown)
{
    const struct label ratio = format_ratio(slowdown->during, slowdown->before);
    const struct label first = format_exact(slowdown->first_run);
    const struct label during = format_duration(slowdown->during);
    const struct label before = format_duration(slowdown->before);
    if (figure_known(slowdown->last_run))
        return memory_format("runs %s%s to %s took %s times as long: %s, not %s", first.text,
                             when(slowdown->began).text, format_exact(slowdown->last_run).text,
                             ratio.text, during.text, before.text);
    return memory_format("%s times as long since run %s%s: %s, not %s", ratio.text, first.text,
                         when(slowdown->began).text, during.text, before.text);
}

static void list_slowdowns(string_list *findings, const struct source *source)
{
    ARRAY_EACH (times, &source->series.programs) {
        if (!figure_known((*times)->slowdown.first_run))
            continue;
        char *const text = slowdown_describe(&(*times)->slowdown);
        if (source->series.programs.count > 1)
            string_list_add(findings, "slowdown of program %s: %s",
                            program_summary_of(*times).name.text, text);
        else
            string_list_add(findings, "slowdown: %s", text);
        free(text);
    }
}

static void list_slow_runs(string_list *findings, const struct source *source)
{
    int64_t named = 0;
    for (const struct run *run = NULL; named < SLOW_RUNS_NAMED && (run = next_slowest(source, run));
         named++) {
        char *const text = timed_run_describe_slow(run_timed(run));
        string_list_add(findings, "run %s%s was slow: %s", format_exact(run->number).text,
                        when(run_timed(run)->timing.started).text, text);
        free(text);
    }
    const int64_t more = timing_count_slow(source) - named;
    if (more > 0 && named == SLOW_RUNS_NAMED)
        string_list_add(findings, "and %s more slow run%s", format_exact(more).text,
                        text_plural(more));
}

void timing_list_findings(string_list *findings, const struct source *source)
{
    list_slowdowns(findings, source);
    list_slow_runs(findings, source);
    if (source->unwatched > 0)
        string_list_add(findings, "scopetop was not looking for %s, and may have missed runs",
                        format_duration(source->unwatched).text);
    if (source->series.programs_dropped > 0)
        string_list_add(findings, "only the %d programs that ran last have figures", PROGRAM_LIMIT);
}
