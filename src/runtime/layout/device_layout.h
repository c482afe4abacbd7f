/* Where one build of the simulated device keeps what we read. names.c fills it in. */
#pragma once

#include "model/event/record.h"
#include "runtime/layout/task_layout.h"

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
    struct task_layout tasks;
};
