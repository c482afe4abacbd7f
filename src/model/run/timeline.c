#include "model/run/timeline.h"

#include <string.h>

#include "base/clock.h"

enum {
    ARRIVAL_LIMIT = 1 << 16,
    OBSERVATION_LIMIT = 1 << 11,
    STALL_LIMIT = 1 << 10
};

static const int64_t OBSERVATION_SPACING = 50 * MILLISECOND;

/* Arrivals and observations both start with their time, and arrivals also rise in records. */
static int64_t key_at(const void *items, size_t index, size_t item_size, size_t offset)
{
    int64_t key = 0;
    memcpy(&key, (const char *)items + index * item_size + offset, sizeof key);
    return key;
}

static size_t count_up_to(const void *items, size_t count, size_t item_size, size_t offset,
                          int64_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (key_at(items, middle, item_size, offset) <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define COUNT_UP_TO(array, type, member, key)                                                      \
    count_up_to((array)->items, (array)->count, sizeof(type), offsetof(type, member), key)

/*
 * Of each pair in the older half, keeps the one that lasted longer, so that the state during a
 * stall is kept.
 */
static void thin(void *items, size_t *count, size_t item_size)
{
    const size_t pairs = *count / 4;
    for (size_t i = 0; i < pairs; i++) {
        const int64_t first = key_at(items, 2 * i, item_size, 0);
        const int64_t second = key_at(items, 2 * i + 1, item_size, 0);
        const int64_t third = key_at(items, 2 * i + 2, item_size, 0);
        const size_t kept = second - first > third - second ? 2 * i : 2 * i + 1;
        memmove((char *)items + i * item_size, (char *)items + kept * item_size, item_size);
    }
    array_remove(items, count, pairs, pairs, item_size);
}

void timeline_add_arrival(struct timeline *timeline, struct arrival arrival)
{
    if (timeline->arrivals.count > 0 && ARRAY_LAST(&timeline->arrivals).time == arrival.time)
        timeline->arrivals.count--;
    if (timeline->arrivals.count == ARRIVAL_LIMIT)
        thin(timeline->arrivals.items, &timeline->arrivals.count, sizeof arrival);
    ARRAY_PUSH(&timeline->arrivals, arrival);
}

void timeline_add_observation(struct timeline *timeline, const struct observation *observation)
{
    size_t *const count = &timeline->observations.count;
    if (*count > 0 && ARRAY_LAST(&timeline->observations).time / OBSERVATION_SPACING ==
                          observation->time / OBSERVATION_SPACING)
        (*count)--;
    if (*count == OBSERVATION_LIMIT)
        thin(timeline->observations.items, count, sizeof *observation);
    ARRAY_PUSH(&timeline->observations, *observation);
}

void timeline_add_progress(struct timeline *timeline, struct arrival now, int64_t stall_after)
{
    if (figure_known(timeline->progressed) && now.time - timeline->progressed >= stall_after) {
        if (timeline->stalls.count == STALL_LIMIT)
            ARRAY_REMOVE(&timeline->stalls, 0, STALL_LIMIT / 4);
        ARRAY_PUSH(&timeline->stalls, (struct stall){timeline->progressed, now.time, now.records});
    }
    timeline->progressed = now.time;
}

int64_t timeline_records_at(const struct timeline *timeline, int64_t time)
{
    const size_t count = COUNT_UP_TO(&timeline->arrivals, struct arrival, time, time);
    return count ? timeline->arrivals.items[count - 1].records : 0;
}

int64_t timeline_time_of(const struct timeline *timeline, int64_t record)
{
    const size_t before = COUNT_UP_TO(&timeline->arrivals, struct arrival, records, record);
    return before < timeline->arrivals.count ? timeline->arrivals.items[before].time : UNKNOWN;
}

const struct observation *timeline_observation_at(const struct timeline *timeline, int64_t time)
{
    const size_t count = COUNT_UP_TO(&timeline->observations, struct observation, time, time);
    return count ? &timeline->observations.items[count - 1] : NULL;
}

int64_t timeline_still_for(const struct timeline *timeline, int64_t time)
{
    if (!figure_known(time) || !figure_known(timeline->progressed))
        return UNKNOWN;
    if (time >= timeline->progressed)
        return time - timeline->progressed;
    ARRAY_EACH (stall, &timeline->stalls)
        if (time >= stall->began && time < stall->ended)
            return time - stall->began;
    return 0;
}

size_t timeline_bytes(const struct timeline *timeline)
{
    return ARRAY_BYTES(&timeline->arrivals) + ARRAY_BYTES(&timeline->observations) +
           ARRAY_BYTES(&timeline->stalls);
}

void timeline_free(struct timeline *timeline)
{
    ARRAY_FREE(&timeline->arrivals);
    ARRAY_FREE(&timeline->observations);
    ARRAY_FREE(&timeline->stalls);
}

struct observation observation_new(void)
{
    struct observation observation = {.time = UNKNOWN,
                                      .scope_stats = counters_new(COLLECTOR_SCOPE_STATS),
                                      .dep_gen = counters_new(COLLECTOR_DEP_GEN),
                                      .reading = reading_new(),
                                      .reading_records = UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(observation.reading_peaks); i++)
        observation.reading_peaks[i] = UNKNOWN;
    return observation;
}
