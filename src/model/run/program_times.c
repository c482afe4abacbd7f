#include "model/run/program_times.h"

#include <string.h>

/*
 * A slow run takes SLOW_RATIO times the usual, or LONG_RATIO times if that is LONG_EXCESS more.
 * The least excess keeps out the host's own hiccups, and the error of a polled duration.
 */
enum {
    SLOW_RATIO = 5,
    LONG_RATIO = 3,
    WARM_UP_RATIO = 10,
};
#define LONG_EXCESS SECOND
#define LEAST_EXCESS (20 * MILLISECOND)
#define LEAST_POLLED_EXCESS (100 * MILLISECOND)

/*
 * A run that is half as long again as the median so far raises the suspicion of a slowdown by one,
 * and any other run lowers it. So scattered slow runs prove nothing, and nor does one quick run.
 */
enum {
    BASELINE_RUNS = 8,
    SUSPICION_PROOF = 16,
    SUSPICION_LIMIT = 32,
};
#define LEAST_SLOWDOWN (2 * MILLISECOND)
#define LEAST_POLLED_SLOWDOWN (20 * MILLISECOND)

static const struct slowdown NO_SLOWDOWN = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};

struct program_times *program_times_new(const struct run_timing *timing)
{
    struct program_times *const times = memory_new(1, sizeof *times);
    times->program = timing->program;
    times->has_program = timing->has_program;
    times->warm_up = UNKNOWN;
    times->slowdown = times->suspected = NO_SLOWDOWN;
    return times;
}

void program_times_free(struct program_times *times)
{
    durations_free(&times->all);
    free(times);
}

static size_t recent_held(const struct program_times *times)
{
    return (size_t)figure_min(times->recent_count, USUAL_RUNS);
}

static void insert_in_order(int64_t *sorted, size_t count, int64_t value)
{
    for (; count > 0 && sorted[count - 1] > value; count--)
        sorted[count] = sorted[count - 1];
    sorted[count] = value;
}

static void add_recent(struct program_times *times, const struct run_timing *timing)
{
    struct recent_run *const slot = &times->recent[times->recent_count % USUAL_RUNS];
    size_t count = recent_held(times);
    if (count == USUAL_RUNS) {
        size_t at = 0;
        while (times->sorted[at] != slot->duration)
            at++;
        array_remove(times->sorted, &count, at, 1, sizeof *times->sorted);
    }
    insert_in_order(times->sorted, count, timing->duration);
    *slot = (struct recent_run){.number = timing->number, .duration = timing->duration};
    memcpy(slot->phases, timing->phases, sizeof slot->phases);
    times->recent_count++;
}

int64_t program_times_usual(const struct program_times *times)
{
    return times->recent_count > 0 ? times->sorted[(recent_held(times) - 1) / 2] : UNKNOWN;
}

static void watch_for_slowdown(struct program_times *times, const struct run_timing *timing)
{
    struct slowdown *const suspected = &times->suspected;
    struct slowdown *const proven = &times->slowdown;
    if (times->suspicion == 0)
        *suspected = (struct slowdown){timing->number, timing->started, UNKNOWN,
                                       durations_quantile(&times->all, 50), UNKNOWN};
    const int64_t least = timing->exact ? LEAST_SLOWDOWN : LEAST_POLLED_SLOWDOWN;
    const bool longer =
        timing->duration - suspected->before >= figure_max(suspected->before / 2, least);
    const bool lasts = figure_known(proven->first_run) && !figure_known(proven->last_run);

    if (longer)
        suspected->last_run = timing->number;
    times->suspicion += longer ? times->suspicion < SUSPICION_LIMIT : -(times->suspicion > 0);
    if (!lasts && times->suspicion == SUSPICION_PROOF) {
        *proven = *suspected;
        proven->last_run = UNKNOWN;
    }
    if (longer && times->suspicion >= SUSPICION_PROOF)
        proven->during = program_times_usual(times);
    if (lasts && times->suspicion == 0)
        proven->last_run = suspected->last_run;
}

bool program_times_add(struct program_times *times, const struct run_timing *timing)
{
    const bool is_first = times->all.count == 0;
    const bool is_guide = !is_first && timing->outcome != OUTCOME_FAILED;
    if (is_first && timing->outcome != OUTCOME_FAILED)
        times->warm_up = timing->duration;
    if (is_guide)
        add_recent(times, timing);
    if (is_guide && times->recent_count > BASELINE_RUNS)
        watch_for_slowdown(times, timing);
    durations_add(&times->all, timing->duration);
    times->latest_run = timing->number;
    return is_guide;
}

static int64_t times_over(int64_t duration, int64_t factor)
{
    return duration > INT64_MAX / factor ? INT64_MAX : duration * factor;
}

static int64_t slow_from(const struct program_times *times, int64_t least_excess)
{
    const int64_t usual = program_times_usual(times);
    const int64_t by_ratio =
        figure_min(times_over(usual, SLOW_RATIO),
                   figure_max(times_over(usual, LONG_RATIO), figure_sum(usual, LONG_EXCESS)));
    /* Where a fifth of the runs are long, as with inputs of several sizes, that is usual too. */
    const size_t held = recent_held(times);
    const int64_t upper = held < BASELINE_RUNS ? usual : times->sorted[held * 4 / 5];
    return figure_max(figure_max(by_ratio, times_over(upper, 2)), figure_sum(usual, least_excess));
}

int64_t program_times_usual_phase(const struct program_times *times, enum timed_phase phase)
{
    int64_t sorted[USUAL_RUNS];
    size_t count = 0;
    for (size_t i = 0; i < recent_held(times); i++)
        if (figure_known(times->recent[i].phases[phase]))
            insert_in_order(sorted, count++, times->recent[i].phases[phase]);
    return count > 0 ? sorted[(count - 1) / 2] : UNKNOWN;
}

struct slowness program_times_judge(const struct program_times *times,
                                    const struct run_timing *timing)
{
    struct slowness slowness = NOT_SLOW;
    if (times->recent_count < USUAL_RUNS_LEAST ||
        timing->duration < slow_from(times, timing->exact ? LEAST_EXCESS : LEAST_POLLED_EXCESS))
        return slowness;
    slowness.usual = program_times_usual(times);
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++) {
        const int64_t usual = program_times_usual_phase(times, phase);
        if (figure_known(usual) && figure_known(timing->phases[phase]) &&
            timing->phases[phase] - usual > (timing->duration - slowness.usual) / 2) {
            slowness.phase = phase;
            slowness.usual_phase = usual;
        }
    }
    return slowness;
}

int64_t program_times_overdue_at(const struct program_times *times)
{
    if (times->recent_count >= USUAL_RUNS_LEAST)
        return slow_from(times, LEAST_POLLED_EXCESS);
    /* One or two runs say little about the spread, so allow more. */
    const int64_t guide = figure_or(program_times_usual(times), times->warm_up);
    return figure_known(guide) ? times_over(guide, WARM_UP_RATIO) : UNKNOWN;
}
