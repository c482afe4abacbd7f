/* The threads of a Chrome trace while it is being read, and how they become lanes. */
#pragma once

#include "base/string_list.h"
#include "profile/lanes.h"
#include "profile/read/sorter.h"
#include "profile/read/trace_event.h"

/* A B or an E event. Events come in any order, so these are paired only at the end. */
struct trace_mark {
    double time;
    uint32_t pair;  /* a hash of its id */
    uint32_t order; /* twice its position in the file, and one more for an E */
    uint32_t label;
    uint32_t detail;
};

/* Events with one pid, tid and pipe hint (see pipe_names.h). */
struct trace_thread {
    size_t process; /* in the list of processes */
    char *id;
    const char *hint;
    size_t unhinted; /* the thread with the same pid and tid, and no hint: it has the title */
    char *title;     /* from metadata, or NULL */
    struct track work;
    struct track waits;
    ARRAY(struct trace_mark) marks;
};

struct trace_process {
    char *id;
    string_list titles; /* from metadata: several, if pipes share the pid */
};

struct trace_threads {
    ARRAY(struct trace_process) processes;
    ARRAY(struct trace_thread) threads;
    struct catalog process_keys; /* entry i is process i */
    struct catalog thread_keys;
    struct buffer key;
    size_t unpaired_count; /* marks */
};

/* The event's thread, which is added if it is new. Fails past the limit on lanes. */
struct trace_thread *trace_threads_find(struct trace_threads *threads,
                                        const struct trace_event *event, struct error *error);

/* Takes the name of a thread or of its process from a metadata event. */
void trace_threads_add_title(struct trace_threads *threads, struct trace_thread *thread,
                             const struct trace_event *event);

/* Adds the interval to the thread's work or to its waits, by its name. */
void trace_thread_add(struct trace_thread *thread, const struct lanes *lanes,
                      struct interval interval);

void trace_threads_sort_marks(struct trace_threads *threads, struct sorter *sorter);

/* Once the marks are sorted: moves every interval to a lane. `core` may be NULL. */
void trace_threads_make_lanes(struct trace_threads *threads, struct lanes *lanes, const char *core);
void trace_threads_free(struct trace_threads *threads);
