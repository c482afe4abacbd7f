/*
 * A run as it stood at one moment, now or in the past. Every view and report reads one, and
 * seek.h takes one. It is some 30 KB, needs no freeing, and is good until the next event.
 */
#pragma once

#include "model/run/run.h"

struct snapshot {
    const struct run *run;
    struct run_totals totals;
    struct observation observed;
    int64_t time;      /* or UNKNOWN */
    int64_t still_for; /* since anything moved; UNKNOWN without times */
    bool latest;       /* nothing newer is known */
    bool ended;
    bool gaps_unplaced; /* records are missing, so any buffer's edge may be a gap */
    bool end_unsure;    /* records after the last one may be missing or out of sight */
};

/* One pool's figures. */
struct gauge {
    struct pool pool;
    int64_t capacity;
    int64_t usable;
    int64_t level;
    int64_t age; /* records since the level was sampled: 0 if it is current */
    bool direct; /* the level is a direct reading, not a record's */
    bool logged; /* the level is from a log: see verdict_gauge() */
    enum alert_level alert;
    struct mark best[METRIC_COUNT]; /* over records; best[METRIC_LEVEL] is the peak */
    int64_t peak;                   /* the same, or a higher direct reading */
    double percent;                 /* of the usable capacity, at most 100; negative if unknown */
    double peak_percent;
};

struct gauge snapshot_gauge(const struct snapshot *snapshot, struct pool pool);

/* The rings to show: those with a record, a capacity or a reading. */
int snapshot_ring_count(const struct snapshot *snapshot);

/* A gauge for each pool that has a level: by resource, then ring. Returns how many. */
size_t snapshot_gauges(const struct snapshot *snapshot, struct gauge gauges[POOL_LIMIT]);

/* Sorts by peak, the fullest first. */
void gauges_sort_by_peak(struct gauge *gauges, size_t count);

/* The site whose scopes take the largest share of one pool by themselves. */
struct dominant_site {
    struct pool pool;
    struct mark allocation; /* its largest scope_alloc */
    double percent;         /* negative without a capacity */
};

bool snapshot_dominant_site(const struct snapshot *snapshot, struct dominant_site *dominant);

/* Whether the direct reading shows this very moment. */
bool snapshot_has_reading(const struct snapshot *snapshot);

/* Steps through the run's log entries that had been read by then. Start `at` zeroed. */
struct log_cursor {
    size_t group;
    size_t entry;
};

const struct log_entry *snapshot_next_entry(const struct snapshot *snapshot, struct log_cursor *at);
