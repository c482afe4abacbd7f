/* Follows one runner from run to run, as one source. It knows nothing of processes. */
#pragma once

#include <limits.h>

#include "base/clock.h"
#include "feed/live/run_clock.h"

/* What a reader asks of whoever owns it. */
struct reader_host {
    /* The simulated device that was loaded from this file ("" if unknown). It may have no layout.
     */
    struct device (*find_device)(void *context, const char *path);
    /* Makes an output prefix absolute, in place. */
    void (*resolve)(void *context, char path[PATH_MAX]);
    /* Has another source had this prefix since then (base/clock.h)? */
    bool (*is_shared)(void *context, uint64_t source, const char *prefix, int64_t since);
    /* Tells a runner that was closed from one that died with its process. */
    bool (*is_alive)(void *context);
    void *context;
    int root; /* the process's root directory, or -1 to read no files */
};

/* What comparing a run's records with its own file has shown of this runner. */
enum memory_check {
    MEMORY_UNCHECKED,
    MEMORY_AGREES,
    MEMORY_DIFFERS,
};

struct reader {
    struct runner runner;
    struct reader_host host;
    const struct run_clock_host *clock_host; /* the owner sets it */
    struct event_sender *sender;
    uint64_t source;
    struct source_info info;
    int64_t launcher_rank; /* from the process's environment, or UNKNOWN */
    bool announced;
    bool stopped;              /* the owner sets these two: the process is stopped; */
    const char *build_problem; /* what its build of the runtime lacks, or NULL */

    /* For a copy inherited through fork, the time of the fork: it shows once it runs after that. */
    int64_t inherited_at;

    bool
        is_forked; /* so it may have its output prefix in common with processes that we don't see */
    enum memory_check memory_check;

    struct run_mark latest; /* of the last run that was begun */
    struct live_run *run;   /* NULL between runs */
    int64_t first_seen;     /* of `run`: these two are on the axis of clock_now() */
    int64_t last_seen;
    int64_t wall_offset; /* how far the wall clock was from that axis before the run */
    struct run_clock clock;
    int64_t number;    /* of `latest` */
    int64_t looked_at; /* or UNKNOWN */
    bool was_away;     /* for long, before the latest look */
    struct device device;
    uint64_t device_path; /* a hash of the file that `device` was found in */
    char prefix[PATH_MAX];

    struct file_backfill *backfill; /* while the run is being completed from its file */
    int64_t last_length;            /* how long the run before was in sight, or UNKNOWN */
    bool gone;
    bool died; /* it went with its process */
    int64_t tick_due;
};

enum reader_state {
    READER_WAITING,
    READER_BUSY, /* poll it again at once */
    READER_DONE, /* the runner has gone, and all was sent */
};

/* The strings in `info` must outlive it. `identity` is a hash that tells the process apart. */
struct reader *reader_new(struct runner runner, struct reader_host host,
                          struct event_sender *sender, uint64_t identity,
                          const struct source_info *info);
void reader_free(struct reader *reader);

enum reader_state reader_poll(struct reader *reader);

/* How long the next poll can wait. */
int64_t reader_interval(const struct reader *reader);

#define READER_LONGEST_INTERVAL (40 * MILLISECOND)
