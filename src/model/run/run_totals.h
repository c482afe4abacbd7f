/*
 * What a run's records add up to at one point: open scopes, levels, peaks and alert states.
 * It is plain data of a fixed size, so history can keep checkpoints of it.
 */
#pragma once

#include "model/event/record.h"
#include "model/event/settings.h"

/* Only the level is known at every record; the rest are known where a scope closes. */
enum metric {
    METRIC_LEVEL,
    METRIC_HIGH_WATER,   /* end.head - begin.tail: an upper bound, which may pass the capacity */
    METRIC_LIVE_AT_EXIT, /* end.head - end.tail */
    METRIC_SCOPE_ALLOC,  /* end.head - begin.head */
    METRIC_COUNT
};

const char *metric_key(enum metric metric);

/* One instance of a scope. */
struct scope {
    int64_t record; /* its begin record */
    struct span spans[RING_RESOURCES];
    uint16_t site;
    uint8_t depth;
    uint8_t ring;
};

/* A value, and the record in which it was first seen. */
struct mark {
    int64_t value;
    int64_t record;
    uint16_t site;
};

enum alert_level {
    ALERT_NONE,
    ALERT_WARNING,
    ALERT_CRITICAL
};

/* The times that a pool rose to one alert level, folded together. */
struct raises {
    int64_t count;
    int64_t first_record;
    struct mark latest;
};

struct pool_totals {
    int64_t level;
    int64_t sampled; /* the last record that gave a level, or UNKNOWN */
    struct span span;
    int64_t tail_moved;  /* the last record that showed reclaiming, or UNKNOWN */
    int64_t still_grown; /* of a task window: records since then in which it rose */
    int64_t pinned;      /* the most that open scopes held at once: the true need */
    int64_t peak_own;    /* at the peak: what the scope itself had allocated */
    struct span peak_span;
    struct mark best[METRIC_COUNT];
    struct mark best_within_buffer[METRIC_COUNT]; /* the same, should records prove missing */

    enum alert_level alert;       /* now */
    enum alert_level alert_worst; /* since `alert` last left ALERT_NONE */
    struct mark alert_raised;
    struct raises past_alerts[ALERT_CRITICAL + 1];
};

struct run_totals {
    int64_t records;
    int64_t scopes;   /* closed */
    int64_t gaps;     /* places where a feed or the nesting showed that records are missing */
    int64_t last_gap; /* the record after the latest of them, or UNKNOWN */
    int ring_count;   /* the highest ring seen, plus one */
    int open_count;
    int max_depth;
    bool root_closed;
    struct record last;
    struct scope open[DEPTH_LIMIT + 1]; /* outermost first */
    struct pool_totals pools[POOL_LIMIT];
};

/* What one record showed. The tensormap's values belong to the same ring and scope. */
struct sample {
    int64_t values[RESOURCE_COUNT][METRIC_COUNT];
    bool closed;     /* it closed the scope that now lies at open[open_count] */
    unsigned raised; /* a bit for each resource whose alert level went up */
};

void run_totals_init(struct run_totals *totals);
void run_totals_add(struct run_totals *totals, const struct record *record,
                    const struct capacities *capacities, const struct settings *settings,
                    struct sample *sample);

static inline const struct pool_totals *totals_pool(const struct run_totals *totals,
                                                    struct pool pool)
{
    return &totals->pools[pool_index(pool)];
}

/* The innermost open scope on a ring, or on any with NO_RING. NULL if there is none. */
const struct scope *totals_innermost(const struct run_totals *totals, int ring);
bool totals_is_open(const struct run_totals *totals, int64_t begin_record);

/*
 * The alert level that a pool this full would rise to. A dep pool raises none, as it fills by
 * design.
 */
enum alert_level alert_level_for(struct pool pool, double percent, const struct settings *settings);

void raises_add(struct raises *raises, struct mark mark);
