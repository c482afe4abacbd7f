#include "tui/state/runs.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/summary/timing.h"

static size_t count_before(const struct source *source, int64_t number)
{
    size_t low = 0;
    for (size_t high = source->runs.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (source->runs.items[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct run *runs_find(const struct source *source, int64_t number)
{
    const size_t index = count_before(source, number);
    return index < source->runs.count ? source->runs.items[index] : source_latest_run(source);
}

size_t runs_index(const struct run *run)
{
    return count_before(run->source, run->number);
}

const struct run *runs_beside(const struct run *run, int direction)
{
    const size_t index = runs_index(run) + (size_t)direction;
    return index < run->source->runs.count ? run->source->runs.items[index] : NULL;
}

const struct run *runs_previous_bad(const struct run *run)
{
    const size_t count = run->source->runs.count;
    const size_t index = runs_index(run);
    for (size_t back = 1; back <= count; back++) {
        const struct run *const other = run->source->runs.items[(index + count - back) % count];
        if (other->failed)
            return other;
    }
    return NULL;
}

int64_t run_time_of(const struct run *run, int64_t record)
{
    return record < 0 ? run->first_seen
                      : figure_or(timeline_time_of(&run->timeline, record), run->last_seen);
}

bool run_has_failed(const struct run *run)
{
    return run->failed && verdict_kind_severity(verdict_kind_of(run)) >= SEVERITY_STALL;
}

bool runs_are_brief(const struct source *source)
{
    const struct program_times *const program = timing_main_program(source);
    const int64_t usual = program ? program_times_usual(program) : UNKNOWN;
    return figure_known(usual) && usual < RUN_WITH_SHAPE;
}
