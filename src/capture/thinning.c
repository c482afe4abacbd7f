#include "capture/thinning.h"

#include <string.h>

#include "base/clock.h"

#define RESOLUTION (100 * MILLISECOND)

enum change {
    CHANGE_NONE,
    CHANGE_ORDINARY,
    CHANGE_NOTABLE
};

static enum change take_counters(struct thinning *thinning, const struct counters *now)
{
    const struct counters last = thinning->counters[now->collector];
    thinning->counters[now->collector] = *now;
    if (now->partial != last.partial || now->fatal != last.fatal ||
        now->blocking != last.blocking || (now->dropped > 0) != (last.dropped > 0))
        return CHANGE_NOTABLE;
    return counters_equal(now, &last) ? CHANGE_NONE : CHANGE_ORDINARY;
}

static bool raise_peaks(struct thinning *thinning, const struct reading *now)
{
    bool raised = false;
    for (int index = 0; index < pool_count(RUNTIME_RINGS); index++) {
        const int64_t level = reading_level(now, pool_at(index));
        raised |= level > thinning->peaks[index];
        thinning->peaks[index] = figure_max(thinning->peaks[index], level);
    }
    return raised;
}

static enum change take_reading(struct thinning *thinning, const struct reading *now)
{
    const struct reading last = thinning->reading;
    const bool records_came = thinning->records_came;
    thinning->reading = *now;
    thinning->records_came = false;
    if (raise_peaks(thinning, now) || now->code != last.code ||
        now->scheduler_code != last.scheduler_code || now->stall_class != last.stall_class ||
        now->stuck_task != last.stuck_task || now->orchestrated != last.orchestrated)
        return CHANGE_NOTABLE;
    const bool same = memcmp(now->rings, last.rings, sizeof now->rings) == 0 &&
                      now->tensormap == last.tensormap && now->completed == last.completed;
    return same && !records_came ? CHANGE_NONE : CHANGE_ORDINARY;
}

int thinning_series_of(const struct feed_event *event)
{
    return event->kind == EVENT_READING ? THINNING_READINGS : (int)event->counters->collector;
}

struct judgement thinning_judge(struct thinning *thinning, const struct feed_event *event)
{
    struct thinning_series *const series = &thinning->series[thinning_series_of(event)];
    const enum change change = event->kind == EVENT_READING
                                   ? take_reading(thinning, event->reading)
                                   : take_counters(thinning, event->counters);
    if (series->begun && change == CHANGE_NONE)
        return (struct judgement){.worth = WORTH_NOTHING};

    const int64_t now = figure_or(event->time, 0);
    const bool is_timed = series->begun && figure_known(event->time);
    const bool keep = !is_timed || change == CHANGE_NOTABLE || now - series->kept_at >= RESOLUTION;
    const struct judgement judgement = {
        .worth = keep ? WORTH_KEEPING : WORTH_MEANWHILE,
        .replaces_last = is_timed && now - series->last_at < RESOLUTION,
    };
    *series = (struct thinning_series){true, keep ? now : series->kept_at, now};
    return judgement;
}
