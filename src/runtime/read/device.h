/* A simulator's device, which lives in the same process: its true levels and error codes. */
#pragma once

#include "model/event/event.h"
#include "runtime/process/remote.h"

struct debug_info;

struct device_layout {
    uint64_t runtime;  /* the variable `rt`, as linked; it is null between runs */
    uint64_t executor; /* the variable that holds the scheduler's state, or 0 */
    struct field completed;
    struct field core_slot; /* an array, with an element for each core; null while it is idle */
    struct field slot_task;
    struct field task_id;
    struct field header;
    struct { /* arrays, with an element for each ring */
        struct field task_head;
        struct field task_tail_pointer;
        struct field heap_head;
        struct field heap_tail;
        struct field deps_head;
        struct field deps_tail;
        struct field capacities[RING_RESOURCES];
    } rings;
    struct field task_tail;
    struct field entries_made;
    struct field entries_free;
    struct field entries_capacity;
    struct { /* within the header */
        struct field code;
        struct field scheduler_code;
        struct field orchestrated;
        struct field stall_class;
        struct field stuck_task;
    } status;
};

bool device_layout_read(struct device_layout *layout, struct debug_info *info, struct error *error);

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
