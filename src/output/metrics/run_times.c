#include "output/metrics/run_times.h"

#include <inttypes.h>
#include <string.h>

#include "model/diagnosis/pace.h"
#include "model/summary/timing.h"

static const int64_t BOUNDS_MS[DURATION_BOUNDS] = {
    1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10000, 30000, 60000, 300000};

void run_times_count(struct run_times *times, const struct timed_run *run)
{
    const int64_t duration = run->timing.duration;
    if (!figure_known(duration))
        return;
    for (size_t i = 0; i < DURATION_BOUNDS; i++)
        times->up_to[i] += duration <= BOUNDS_MS[i] * MILLISECOND;
    times->count++;
    times->sum = figure_sum(times->sum, duration);
    times->slow += timed_run_is_slow(run);
}

void run_times_reset_gauges(struct run_times *times)
{
    times->age = times->usual = times->overdue = times->slowdown = UNKNOWN;
}

void run_times_add_running(struct run_times *times, const struct snapshot *snapshot)
{
    const struct pace pace = pace_of(snapshot);
    const bool overdue = pace.standstill == STANDSTILL_OVERDUE ||
                         pace.standstill == STANDSTILL_PAST_AVERAGE ||
                         (pace.overdue && pace.standstill != STANDSTILL_NONE);
    times->overdue = figure_max(times->overdue, overdue);
    if (pace.age > times->age) {
        times->age = pace.age;
        times->usual = pace.usual;
    }
}

void run_times_add_source(struct run_times *times, const struct source *source)
{
    const struct program_times *const slowed = timing_slowed_program(source);
    const bool lasts = slowed && !figure_known(slowed->slowdown.last_run);
    const double ratio =
        lasts ? (double)slowed->slowdown.during / (double)figure_max(slowed->slowdown.before, 1)
              : 1;
    if (source->series.programs.count > 0)
        times->slowdown =
            figure_max(times->slowdown, ratio < 1e15 ? (int64_t)(ratio * 1000) : INT64_MAX);
    if (!figure_known(times->age)) {
        const struct timed_run *const latest = run_series_latest(&source->series);
        times->usual = latest ? run_series_usual(&source->series, &latest->timing) : UNKNOWN;
        times->age = times->overdue = 0;
    }
}

/* From whole numbers, so that no locale gets a say. */
static struct label seconds_of(int64_t nanoseconds)
{
    return label_of("%" PRId64 ".%06" PRId64, nanoseconds / SECOND,
                    nanoseconds % SECOND / MICROSECOND);
}

static void write_histogram(struct buffer *out, const char *start, const struct run_times *times)
{
    const char *const labels = strchr(start, '{');
    const int name = (int)(labels - start);
    for (size_t i = 0; i < DURATION_BOUNDS; i++) {
        struct label bound = seconds_of(BOUNDS_MS[i] * MILLISECOND);
        for (char *end = strchr(bound.text, '\0') - 1; *end == '0' && end[-1] != '.'; end--)
            *end = '\0';
        buffer_format(out, "%.*s_bucket%s,le=\"%s\"} %" PRId64 "\n", name, start, labels,
                      bound.text, times->up_to[i]);
    }
    buffer_format(out, "%.*s_bucket%s,le=\"+Inf\"} %" PRId64 "\n", name, start, labels,
                  times->count);
    buffer_format(out, "%.*s_sum%s} %s\n", name, start, labels, seconds_of(times->sum).text);
    buffer_format(out, "%.*s_count%s} %" PRId64 "\n", name, start, labels, times->count);
}

void run_times_write(struct buffer *out, const char *start, const struct run_times *times,
                     enum run_times_metric metric)
{
    const int64_t figures[] = {[TIMES_SLOW] = times->slow,
                               [TIMES_AGE] = times->age,
                               [TIMES_USUAL] = times->usual,
                               [TIMES_OVERDUE] = times->overdue,
                               [TIMES_SLOWDOWN] = times->slowdown};
    const int64_t figure = figures[metric];
    if (metric == TIMES_DURATION)
        write_histogram(out, start, times);
    else if (!figure_known(figure))
        return;
    else if (metric == TIMES_AGE || metric == TIMES_USUAL)
        buffer_format(out, "%s} %s\n", start, seconds_of(figure).text);
    else if (metric == TIMES_SLOWDOWN)
        buffer_format(out, "%s} %" PRId64 ".%03" PRId64 "\n", start, figure / 1000, figure % 1000);
    else
        buffer_format(out, "%s} %" PRId64 "\n", start, figure);
}
