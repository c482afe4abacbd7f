#include "profile/track.h"

#include <math.h>

enum {
    CHECKPOINT_SPACING = 64
};

static void cover(struct coverage *coverage, const struct interval *interval)
{
    if (interval->end > coverage->reach) {
        coverage->total += interval->end - fmax(interval->start, coverage->reach);
        coverage->reach = interval->end;
    }
}

void track_index(struct track *track)
{
    track->whole = (struct coverage){.reach = -INFINITY};
    for (size_t i = 0; i < track->intervals.count; i++) {
        if (i % CHECKPOINT_SPACING == 0)
            ARRAY_PUSH(&track->checkpoints, track->whole);
        cover(&track->whole, &track->intervals.items[i]);
    }
}

void track_free(struct track *track)
{
    ARRAY_FREE(&track->intervals);
    ARRAY_FREE(&track->checkpoints);
}

size_t track_count_before(const struct track *track, double time)
{
    size_t low = 0;
    for (size_t high = track->intervals.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (track->intervals.items[middle].start < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct coverage coverage_of_first(const struct track *track, size_t count)
{
    if (count == track->intervals.count)
        return track->whole;
    struct coverage coverage = track->checkpoints.items[count / CHECKPOINT_SPACING];
    for (size_t i = count - count % CHECKPOINT_SPACING; i < count; i++)
        cover(&coverage, &track->intervals.items[i]);
    return coverage;
}

/* These intervals all start before `time`, so what they cover after it has no gaps. */
static double covered_until(const struct track *track, double time)
{
    const struct coverage before = coverage_of_first(track, track_count_before(track, time));
    return before.total - fmax(before.reach - time, 0);
}

double track_covered(const struct track *track, double from, double to)
{
    return fmax(covered_until(track, to) - covered_until(track, from), 0);
}

bool track_touches(const struct track *track, double from, double to)
{
    const size_t before = track_count_before(track, from);
    return (before < track->intervals.count && track->intervals.items[before].start < to) ||
           coverage_of_first(track, before).reach > from;
}

const struct interval *track_find(const struct track *track, double from, double to)
{
    if (!track_touches(track, from, to))
        return NULL;
    const struct interval *const intervals = track->intervals.items;
    size_t at = track_count_before(track, from);
    if (at < track->intervals.count && intervals[at].start < to)
        return &intervals[at];
    while (intervals[at - 1].end <= from)
        at--;
    return &intervals[at - 1];
}
