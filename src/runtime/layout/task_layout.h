/* Where one build of the simulator keeps its tasks, cores and kernels. names.c fills it in. */
#pragma once

#include "runtime/process/remote.h"

/* In the simulated device's library. */
struct task_layout {
    struct { /* arrays within the shared header, with an element for each ring */
        struct field head;
        struct field tail;
        struct field window;
        struct field slots;
        struct field descriptors;
    } rings;
    struct { /* within the executor; all but `count` are arrays, with an element for each core */
        struct field count;
        struct field queued_slot;
        struct field unit;
    } cores;
    struct { /* a task's place in its ring, which later tasks reuse */
        struct field whole;
        struct field state;
        struct field producers_done;
        struct field producers;
        struct field blocks_done;
        struct field blocks;
        struct field consumers; /* a list of links */
        struct field payload;
    } slot;
    struct field descriptor;
    struct field kernels; /* an array within that */
    struct {
        struct field consumer;
        struct field next;
    } link;
    struct { /* within a payload */
        struct field count;
        struct field edges; /* an array of producers' slots, with flags in the low bits */
    } inputs;
};

/* In the host's library. */
struct image_layout {
    struct map_field programs; /* this and the next are within the runner */
    struct map_field buffers;
    struct field buffer_key; /* within an element of `programs` */
    struct field program;    /* within an element of `buffers` */
    struct {                 /* within the program */
        struct field count;
        struct field ids;
        struct field offsets;
        struct field storage;
    } kernels;
    struct field kernel; /* the header before a kernel's image */
    struct field image_size;
};
