#include "model/summary/timing_change.h"

#include "base/buffer.h"
#include "model/diagnosis/slow_text.h"

static const double NOTABLE_RATIO = 1.1;

static struct program_summary summary_or_none(const struct program_times *times)
{
    return times ? program_summary_of(times)
                 : (struct program_summary){.median = UNKNOWN, .p99 = UNKNOWN, .max = UNKNOWN};
}

static const struct program_times *twin_in(const struct source *source,
                                           const struct program_times *times)
{
    return run_series_program(
        &source->series,
        &(struct run_timing){.program = times->program, .has_program = times->has_program});
}

timing_changes timing_changes_of(const struct source *before, const struct source *after)
{
    timing_changes changes = {0};
    /* On hardware a program's id changes whenever it is rebuilt, which is often what is compared.
     */
    const bool one_each = before->series.programs.count == 1 && after->series.programs.count == 1;
    ARRAY_EACH (times, &before->series.programs)
        ARRAY_PUSH(&changes,
                   (struct timing_change){program_summary_of(*times),
                                          summary_or_none(one_each ? after->series.programs.items[0]
                                                                   : twin_in(after, *times))});
    ARRAY_EACH (times, &after->series.programs)
        if (!one_each && !twin_in(before, *times))
            ARRAY_PUSH(&changes,
                       (struct timing_change){summary_or_none(NULL), program_summary_of(*times)});
    return changes;
}

static double size_of(const struct timing_change *change)
{
    if (change->before.count == 0 || change->after.count == 0)
        return 0;
    const double ratio =
        (double)figure_max(change->after.median, 1) / (double)figure_max(change->before.median, 1);
    return ratio > 1 ? ratio : 1 / ratio;
}

static void add_phase(struct buffer *text, const struct timing_change *change)
{
    const int64_t whole = change->after.median - change->before.median;
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++) {
        const int64_t before = program_times_usual_phase(change->before.times, phase);
        const int64_t after = program_times_usual_phase(change->after.times, phase);
        if (figure_known(before) && figure_known(after) &&
            (double)(after - before) / (double)whole > 0.5)
            buffer_format(text, ", mostly in the %s phase", timed_phase_name(phase));
    }
}

char *timing_changes_describe(const timing_changes *changes)
{
    const struct timing_change *most = NULL;
    ARRAY_EACH (change, changes)
        if (size_of(change) > (most ? size_of(most) : 0))
            most = change;
    if (!most)
        return NULL;
    const int64_t before = most->before.median;
    const int64_t after = most->after.median;
    struct buffer text = {0};
    buffer_add_text(&text, "Runs");
    if (changes->count > 1 && size_of(most) >= NOTABLE_RATIO)
        buffer_format(&text, " of program %s", most->after.name.text);
    if (size_of(most) < NOTABLE_RATIO) {
        buffer_add_text(&text, " take about as long as before");
    } else {
        buffer_format(&text, " are %s times %s: a median of %s, from %s",
                      format_ratio(figure_max(before, after), figure_min(before, after)).text,
                      after > before ? "slower" : "faster", format_duration(after).text,
                      format_duration(before).text);
        add_phase(&text, most);
    }
    buffer_add_text(&text, most->before.count == 1 || most->after.count == 1
                               ? ". One side has a single run, which includes its warm-up."
                               : ".");
    return buffer_release(&text);
}
