/*
 * What feeds tell the model. Live, replayed and remote data are all these events.
 *
 * A source is announced before its runs, and a run before anything about it. Telling something
 * again does no harm, so a capture can repeat its context and a dropped link can start over.
 * What an event points to is valid only during the call.
 */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "model/event/gap.h"
#include "model/event/kernel_names.h"
#include "model/event/log_entry.h"
#include "model/event/record.h"
#include "model/event/sites.h"
#include "model/event/timing.h"

enum source_kind {
    SOURCE_PROCESS, /* a runner in a process */
    SOURCE_FILE,    /* a file, or one rank's folder */
    SOURCE_LOG,     /* gives log entries and no runs */
    SOURCE_HOST,    /* the link to another host; gives no runs */
};

/* How much of a live source can be read. */
enum visibility {
    VISIBILITY_FULL,
    VISIBILITY_STORE_ONLY, /* up to BUFFER_RECORDS recent records are out of sight */
    VISIBILITY_STATS_OFF,  /* the job writes no records; there may be direct readings */
    VISIBILITY_NONE,       /* refused, or the link is down: `problem` says why */
    VISIBILITY_FILES_ONLY, /* its records can't be read in memory; each run's file gives them */
};

struct source_info {
    enum source_kind kind;
    enum visibility visibility;
    const char *name;       /* the command or the path */
    const char *host;       /* this and the other texts may be NULL */
    const char *platform;   /* "a2a3sim" */
    const char *problem;    /* what limits the view, and how to fix it */
    const char *build;      /* its runtime's build id, and the capabilities that it lacks */
    const char *settings;   /* the process's PTO2_RING_* variables: "NAME=VALUE NAME=VALUE" */
    const char *job_id;     /* a launcher's name for the job, the same on all its hosts; or NULL */
    const char *job_folder; /* its output prefix, up to the "rankN" in that; or NULL */
    int64_t world_size;     /* how many ranks the launcher says that the job has */
    int64_t pid;
    int64_t device;
    int64_t rank;
    int64_t launcher;  /* the pid that started the ranks */
    int64_t inner_pid; /* in its own pid namespace, as its logs have it; UNKNOWN if the same */
    int64_t first_run; /* the number from which the feed accounts for every run */
    bool stopped;      /* by a signal or a debugger */
};

struct run_info {
    const char *path; /* the file it is read from, or NULL */
    int64_t epoch;    /* the runtime's own number for it */
    int64_t started;
    int64_t number; /* if the runs before it were left out; else 0 */
    bool spans_gap; /* what it lacks fell into a known gap, and is not lost */
};

struct batch {
    int64_t first; /* how many of the run's records the feed sent before these */
    const struct record *records;
    size_t count;
    const struct sites *sites; /* names the records' sites; it may differ from batch to batch */
};

enum collector {
    COLLECTOR_SCOPE_STATS,
    COLLECTOR_DEP_GEN,
    COLLECTOR_PMU,
    COLLECTOR_SWIMLANE,
    COLLECTOR_DUMP,
    COLLECTOR_COUNT
};

/* A collector's own counts. Each event replaces the last; any figure may be UNKNOWN. */
struct counters {
    enum collector collector;
    int64_t total;     /* made on the device, dropped and overflow records included */
    int64_t collected; /* in the host's store */
    int64_t dropped;
    int64_t buffered; /* in the producer's current buffer */
    int64_t queued;   /* handed over, in the ready queue */
    int64_t damaged;  /* lines of the file that could not be read */
    bool partial;     /* the runtime says that records are missing, maybe not how many */
    bool fatal;       /* the runtime's `fatal` flag */
    bool blocking;    /* the collector is holding the device back */
};

/* The runtime's true state between boundaries, which only simulators show. */
struct reading {
    struct {
        struct span tasks;
        int64_t heap; /* levels */
        int64_t deps;
    } rings[RUNTIME_RINGS];
    int64_t tensormap;
    int64_t completed;      /* tasks, over all rings */
    int64_t code;           /* the orchestrator's error code; 0 is none */
    int64_t scheduler_code; /* likewise */
    int64_t stall_class;    /* n in "Sn", once the scheduler has timed out */
    int64_t
        stuck_task; /* ring << 32 | task: named at a timeout, or on a core while none completes */
    bool orchestrated; /* orchestration has finished */
};

enum ending {
    ENDING_SEEN,     /* the run is over and we have all that it left */
    ENDING_DIED,     /* its process went away during the run */
    ENDING_NOT_SEEN, /* its end fell between two looks, or after the recording stopped */
};

struct run_end {
    enum ending ending;
    int64_t code; /* the magnitude of the runtime's result: 0 is success */
};

enum feed_event_kind {
    EVENT_SOURCE_SEEN,  /* also when its info changes, or it comes back */
    EVENT_SOURCE_GONE,  /* any run that is still open ends as ENDING_NOT_SEEN */
    EVENT_TICK,         /* the source was looked at: time passes only through events */
    EVENT_RUNS_MISSED,  /* runs came and went unseen */
    EVENT_UNWATCHED,    /* nobody looked at the source from `unwatched_since` until now */
    EVENT_SOURCE_NAMES, /* kernel names for all its runs, or all that a log is about */
    EVENT_RUN_BEGAN,
    EVENT_CAPACITIES,
    EVENT_RECORDS,
    EVENT_COUNTERS,
    EVENT_READING,
    EVENT_TASKS, /* sent while the run stands still; an empty state when it moves again */
    EVENT_RUN_NAMES,
    EVENT_RUN_TIMED,
    EVENT_RUN_STATUS,
    EVENT_RUN_ENDED,
    EVENT_LOG_ENTRY,  /* from a SOURCE_LOG; the model works out which run it is about */
    EVENT_LOGGED_RUN, /* these three too; the model finds the process by its pid */
    EVENT_LOGGED_PROCESS,
    EVENT_DISPATCH,
    EVENT_COMMAND_ENDED, /* the wrapped command; belongs to no source */
    EVENT_WARNING,       /* for the user; belongs to no source */
};

struct feed_event {
    enum feed_event_kind kind;
    uint64_t source; /* a hash of the source's identity, the same whenever it is met again */
    uint64_t run;    /* tells the source's runs apart; for a process, it is the run's number */
    int64_t time;    /* when it was observed (base/clock.h), or UNKNOWN */
    union {
        const struct source_info *source_info;
        int64_t runs_missed; /* so far, in all */
        const struct run_info *run_info;
        const struct capacities *capacities;
        const struct batch *batch;
        const struct counters *counters;
        const struct reading *reading;
        const struct task_state *tasks;
        const struct kernel_names *names;
        const struct run_end *run_end;
        const struct log_entry *entry;
        int64_t unwatched_since;
        const struct run_timing *timing;
        const struct run_status *status;
        const struct logged_run *logged_run;
        const struct logged_process *logged_process;
        const struct dispatch *dispatch;
        const struct command_end *command_end;
        const char *warning;
    };
    const struct gap *gap; /* of a warning that marks one; else NULL */
    bool is_loss;          /* a warning that input was lost, which may have held whole runs */
    bool starts_over;      /* with EVENT_RUN_BEGAN: all that was sent of this run was wrong */
    bool is_replayed;      /* it comes from a capture or another host, so its paths are not ours */
    const char *prefix; /* a live run's output prefix, as we can open it; or NULL. Never captured */
};

/* Where events go: a session, a capture writer, an export. A failure stops the feed. */
struct sink {
    bool (*take)(void *context, const struct feed_event *event, struct error *error);
    void *context;
};

static inline bool sink_send(struct sink sink, const struct feed_event *event, struct error *error)
{
    return sink.take(sink.context, event, error);
}

bool sink_warn(struct sink sink, struct error *error, const char *format, ...) PRINTF_LIKE(3);

/* Each starts with every figure UNKNOWN. */
struct source_info source_info_new(enum source_kind kind, const char *name);
struct counters counters_new(enum collector collector);
struct reading reading_new(void);

bool counters_equal(const struct counters *a, const struct counters *b);
int64_t reading_level(const struct reading *reading, struct pool pool);
const char *collector_name(enum collector collector); /* as the runtime spells it */
