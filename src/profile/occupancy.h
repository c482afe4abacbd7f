/* How evenly the work was spread over the cores. */
#pragma once

#include <stdint.h>

#include "profile/sheet.h"

enum occupancy_metric {
    OCCUPANCY_CYCLES,
    OCCUPANCY_BYTES,
    OCCUPANCY_HIT_RATE,
    OCCUPANCY_SIMT_INSTRUCTIONS,
    OCCUPANCY_SIMT_RATE,
    OCCUPANCY_METRIC_COUNT
};

struct occupancy_metric_names {
    const char *key; /* in JSON */
    const char *title;
    enum measure measure;
};

extern const struct occupancy_metric_names OCCUPANCY_METRICS[OCCUPANCY_METRIC_COUNT];

struct subcore {
    int64_t core_id; /* these two as the file has them */
    int64_t subcore_id;
    int64_t core; /* these two after unpacking; the same, unless the file is packed */
    int64_t lane;
    size_t engine;   /* in the list of engines */
    size_t position; /* in the file */
    double values[OCCUPANCY_METRIC_COUNT];
};

/* Cube cores and vector cores do different work, so each is compared with its own kind. */
struct engine {
    char *name;
    struct spread spreads[OCCUPANCY_METRIC_COUNT];
};

struct occupancy {
    ARRAY(struct subcore) subcores; /* by engine, core and lane */
    ARRAY(struct engine) engines;
    struct spread spreads[OCCUPANCY_METRIC_COUNT]; /* over all engines */
    bool unpacked;
};

/* Unpacks the cores of an Ascend 950, sorts, and works out the spreads. `soc` may be NULL. */
void occupancy_summarise(struct occupancy *occupancy, const char *soc);
void occupancy_free(struct occupancy *occupancy);

/* The first metric that is not all zero or missing, if there is one. */
enum occupancy_metric occupancy_default_metric(const struct occupancy *occupancy);
