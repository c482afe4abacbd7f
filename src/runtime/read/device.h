/* A simulator's device, which lives in the same process: its true levels and error codes. */
#pragma once

#include "model/event/event.h"
#include "runtime/layout/device_layout.h"

/* One loaded copy of the device's library. */
struct device {
    const struct device_layout *layout; /* NULL if there is none to read */
    uint64_t bias;
};

/* What was learnt of the device during one run. */
struct device_state {
    uint64_t runtime; /* both stay good after `rt` is cleared, until the next run */
    uint64_t header;
    struct reading reading;
    struct capacities capacities;
};

/* Each leaves `state` as it was if the device has not started, or was caught between two steps. */
void device_read_levels(const struct remote *remote, struct device device,
                        struct device_state *state);
void device_read_status(const struct remote *remote, struct device device,
                        struct device_state *state);
