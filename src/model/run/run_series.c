#include "model/run/run_series.h"

enum {
    /* Until a program has this many runs, each new one changes the view of the earlier ones. */
    HINDSIGHT_RUNS = 8,
    UNSETTLED_LIMIT = 256
};

void run_series_free(struct run_series *series)
{
    ARRAY_EACH (times, &series->programs)
        program_times_free(*times);
    ARRAY_FREE(&series->programs);
    ARRAY_FREE(&series->stretches);
    ARRAY_FREE(&series->runs);
    ARRAY_FREE(&series->earlier);
}

static size_t count_before(const struct run_series *series, int64_t number)
{
    size_t low = 0;
    for (size_t high = series->runs.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (series->runs.items[middle].timing.number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct timed_run *run_series_find(const struct run_series *series, int64_t number)
{
    const size_t at = count_before(series, number);
    return at < series->runs.count && series->runs.items[at].timing.number == number
               ? &series->runs.items[at]
               : NULL;
}

const struct timed_run *run_series_latest(const struct run_series *series)
{
    return series->runs.count > 0 ? &ARRAY_LAST(&series->runs) : NULL;
}

struct program_times *run_series_program(const struct run_series *series,
                                         const struct run_timing *timing)
{
    ARRAY_EACH (times, &series->programs)
        if ((*times)->has_program == timing->has_program && (*times)->program == timing->program)
            return *times;
    return NULL;
}

int64_t run_series_usual(const struct run_series *series, const struct run_timing *timing)
{
    const struct program_times *const times = timing ? run_series_program(series, timing) : NULL;
    return times ? program_times_usual(times) : UNKNOWN;
}

static struct program_times *add_program(struct run_series *series, const struct run_timing *timing)
{
    if (series->programs.count == PROGRAM_LIMIT) {
        size_t unused = 0;
        for (size_t i = 1; i < PROGRAM_LIMIT; i++)
            if (series->programs.items[i]->latest_run < series->programs.items[unused]->latest_run)
                unused = i;
        program_times_free(series->programs.items[unused]);
        ARRAY_REMOVE(&series->programs, unused, 1);
        series->programs_dropped++;
    }
    ARRAY_PUSH(&series->programs, program_times_new(timing));
    return ARRAY_LAST(&series->programs);
}

static struct run_stretch joined(struct run_stretch a, struct run_stretch b)
{
    return (struct run_stretch){.first = figure_min(a.first, b.first),
                                .last = figure_max(a.last, b.last),
                                .started = a.first <= b.first ? a.started : b.started,
                                .count = a.count + b.count,
                                .failed = a.failed + b.failed,
                                .slow = a.slow + b.slow,
                                .shortest = figure_min(a.shortest, b.shortest),
                                .longest = figure_max(a.longest, b.longest),
                                .longest_run =
                                    a.longest >= b.longest ? a.longest_run : b.longest_run,
                                .sum = a.sum + b.sum};
}

struct run_stretch run_series_column(const struct run_series *series, size_t column, size_t columns)
{
    const size_t first = column * series->stretches.count / columns;
    struct run_stretch part = series->stretches.items[first];
    for (size_t i = first + 1; i < (column + 1) * series->stretches.count / columns; i++)
        part = joined(part, series->stretches.items[i]);
    return part;
}

static void add_to_stretches(struct run_series *series, const struct run_timing *timing)
{
    const struct run_stretch one = {.first = timing->number,
                                    .last = timing->number,
                                    .started = timing->started,
                                    .count = 1,
                                    .failed = timing->outcome == OUTCOME_FAILED,
                                    .shortest = timing->duration,
                                    .longest = timing->duration,
                                    .longest_run = timing->number,
                                    .sum = (double)timing->duration};
    struct run_stretch *const items = series->stretches.items;
    size_t at = series->stretches.count;
    while (at > 0 && items[at - 1].first > one.first)
        at--;
    if (at > 0 && (items[at - 1].count < series->stretch_runs || items[at - 1].last > one.first)) {
        items[at - 1] = joined(items[at - 1], one);
        return;
    }
    ARRAY_INSERT(&series->stretches, at, one);
    if (series->stretches.count < STRETCH_LIMIT)
        return;
    series->stretches.count /= 2;
    series->stretch_runs = 2 * figure_max(series->stretch_runs, 1);
    for (size_t i = 0; i < series->stretches.count; i++)
        series->stretches.items[i] =
            joined(series->stretches.items[2 * i], series->stretches.items[2 * i + 1]);
}

static void judge(struct run_series *series, struct program_times *times, struct timed_run *run,
                  struct slowness slowness)
{
    const int change = figure_known(slowness.usual) - timed_run_is_slow(run);
    run->slow = slowness;
    times->slow_runs += change;
    for (size_t at = series->stretches.count; change != 0 && at-- > 0;) {
        if (series->stretches.items[at].first <= run->timing.number) {
            series->stretches.items[at].slow += change;
            return;
        }
    }
}

static void count_run(struct run_series *series, struct timed_run *run)
{
    struct program_times *times = run_series_program(series, &run->timing);
    if (!times)
        times = add_program(series, &run->timing);
    add_to_stretches(series, &run->timing);
    judge(series, times, run, program_times_judge(times, &run->timing));
    run->counted = true;
    run->is_guide = program_times_add(times, &run->timing);

    for (int64_t i = 0; times->recent_count <= HINDSIGHT_RUNS && i < times->recent_count; i++) {
        struct timed_run *const early = run_series_find(series, times->recent[i].number);
        if (early)
            judge(series, times, early, program_times_judge(times, &early->timing));
    }
}

static bool is_unsettled(const struct timed_run *run)
{
    return !run->counted && figure_known(run->timing.duration);
}

struct timed_run *run_series_add(struct run_series *series, const struct run_timing *timing)
{
    const size_t at = count_before(series, timing->number);
    if (at == series->runs.count || series->runs.items[at].timing.number != timing->number) {
        if (at == 0 && series->count > (int64_t)series->runs.count)
            return NULL;
        ARRAY_INSERT(
            &series->runs, at,
            (struct timed_run){.timing = run_timing_new(timing->number), .slow = NOT_SLOW});
        if (series->count++ == 0 || timing->number < series->first_number)
            series->first_number = timing->number;
    }
    struct timed_run *const run = &series->runs.items[at];
    run_timing_merge(&run->timing, timing);
    series->has_exact |= timing->exact;
    if (is_unsettled(run) && (run->timing.exact || !series->has_exact))
        count_run(series, run);
    return run;
}

void run_series_settle(struct run_series *series, int64_t time)
{
    const size_t count = series->runs.count;
    for (size_t i = count > UNSETTLED_LIMIT ? count - UNSETTLED_LIMIT : 0; i < count; i++) {
        struct timed_run *const run = &series->runs.items[i];
        if (is_unsettled(run) && figure_sum(run->timing.started, run->timing.duration) <= time)
            count_run(series, run);
    }
}

struct earlier_run earlier_run_of(const struct run_timing *timing)
{
    const int32_t program = (int32_t)((timing->program ^ timing->program >> 32) & INT32_MAX);
    return (struct earlier_run){timing->number, timing->started, timing->duration,
                                timing->has_program ? program : (int32_t)UNKNOWN, timing->outcome};
}

void run_series_trim(struct run_series *series, size_t keep, size_t keep_earlier)
{
    /* In bulk, so that a run is moved only a few times in its life. */
    if (series->runs.count < 2 * keep)
        return;
    const size_t old = series->runs.count - keep;
    for (size_t i = 0; i < old && keep_earlier > 0; i++)
        ARRAY_PUSH(&series->earlier, earlier_run_of(&series->runs.items[i].timing));
    ARRAY_REMOVE(&series->runs, 0, old);
    if (series->earlier.count > keep_earlier + keep_earlier / 2)
        ARRAY_REMOVE(&series->earlier, 0, series->earlier.count - keep_earlier);
}
