/*
 * Which counters and readings a capture keeps. A live feed may send hundreds a second; a replay
 * needs ten, and besides those every peak, every loss or error, and both edges of every pause.
 */
#pragma once

#include "model/event/event.h"

enum worth {
    WORTH_NOTHING,   /* it says what the last one said */
    WORTH_MEANWHILE, /* keep it unless the next one replaces it */
    WORTH_KEEPING,
};

struct judgement {
    enum worth worth;
    bool replaces_last; /* the last one, which was WORTH_MEANWHILE, is no longer needed */
};

struct thinning_series {
    bool begun;
    int64_t kept_at;
    int64_t last_at;
};

enum {
    THINNING_READINGS = COLLECTOR_COUNT, /* the series after each collector's counters */
    THINNING_SERIES
};

/* One run's. A zeroed one is ready. */
struct thinning {
    struct thinning_series series[THINNING_SERIES];
    struct counters counters[COLLECTOR_COUNT];
    struct reading reading;
    int64_t peaks[1 + RUNTIME_RINGS * RING_RESOURCES];
    bool records_came; /* since the last reading, which therefore is no longer the fresher */
};

/* Both take an EVENT_COUNTERS or an EVENT_READING. */
int thinning_series_of(const struct feed_event *event);
struct judgement thinning_judge(struct thinning *thinning, const struct feed_event *event);
