/* One figure of one pool over a run's records, and its lowest and highest value in a range. */
#pragma once

#include "model/run/run_totals.h"

struct series {
    struct pool pool;
    enum metric metric;
};

/* Both UNKNOWN if the range has no value. A ring keeps its level until it is sampled again. */
struct extent {
    int64_t min;
    int64_t max;
};
