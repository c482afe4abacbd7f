/* A process that maps the runtime: its libraries, its runners, or why it can't be read. */
#pragma once

#include "feed/live/brief_ranks.h"
#include "feed/live/job_logs.h"
#include "feed/live/live.h"
#include "feed/live/memory_log.h"
#include "feed/live/output_files.h"
#include "feed/live/prefixes.h"
#include "feed/live/reader.h"
#include "feed/live/run_count.h"
#include "runtime/process/launch.h"
#include "runtime/read/runtime.h"

/* What all the targets of a feed have in common. */
struct target_commons {
    struct live_options options;
    struct event_sender sender;
    struct library_cache libraries;
    struct prefixes prefixes;
    struct job_logs logs;
    struct brief_ranks brief_ranks; /* only for a job of ours */
    uint64_t host_identity;
    int64_t opened;
};

void target_commons_free(struct target_commons *commons);

struct target {
    struct target_commons *commons;
    struct process process;
    struct process_status status;
    int root;
    uint64_t identity;
    char *name;
    char *settings;
    struct launch launch;
    char *refusal;  /* why its memory can't be read, or NULL */
    bool is_denied; /* that is for lack of permission, so nothing else of it can be read either */
    bool gone;

    ARRAY(struct runtime *) runtimes;
    ARRAY(struct reader *) readers;
    struct output_files *files; /* NULL unless its runs can't be followed in memory */
    bool files_are_final;       /* they were looked for after the process had gone */
    struct run_count runs;
    struct run_clock_host clock_host;
    struct log_search log_search;
    struct memory_log memory_log;
    int64_t device_due; /* when to try again for a device library that could not be used */
};

/* Takes the process over. */
struct target *target_new(struct target_commons *commons, struct process process,
                          const struct process_status *status);
void target_free(struct target *target);

void target_take_mappings(struct target *target, const struct mappings *mappings);

/* Shows the process as a source that we have no permission to read. Only the first cause is kept.
 */
void target_refuse(struct target *target, const struct error *cause);

/* Both are true if there is more to do at once. */
bool target_search(struct target *target, int64_t deadline);
bool target_poll(struct target *target);

/* The process has gone, and all was sent. */
bool target_is_over(const struct target *target);
