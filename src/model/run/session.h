/*
 * Everything that is being watched or replayed: sources, their runs, and warnings.
 *
 * A source lives as long as the session unless it is gone and SOURCE_LIMIT is reached, and an
 * ended run may be evicted to save memory. So across events, hold keys and numbers, not pointers.
 */
#pragma once

#include "model/run/run.h"
#include "model/run/source.h"

enum {
    GAPS_KEPT = 4096,
    SOURCE_LIMIT = 1024,
    LOG_LIMIT = 16384
};

struct session {
    struct settings settings;
    ARRAY(struct source *) sources; /* in order of first appearance */
    void *sources_by_key; /* the same, as a tsearch(3) tree: a folder may bring thousands of logs */
    size_t log_count;     /* of those */
    ARRAY(char *) warnings; /* the latest few */
    int64_t warning_count;
    ARRAY(struct gap) gaps; /* in captures; the latest GAPS_KEPT */
    uint64_t
        revision; /* goes up with every event: while it is unchanged there is nothing to redraw */
    size_t bytes; /* that runs take */
    bool lost_input;
    bool has_logs;
    bool logs_unmatched;
    uint64_t runs_begun;
    struct evicted_runs evicted; /* of all sources, the dropped ones too */
    struct command_end command;  /* how the wrapped command ended; both UNKNOWN if none has */
    uint64_t latest_file;        /* the key of the file source that last had a run, or 0 */
    int64_t sources_dropped;     /* exited processes that made room at SOURCE_LIMIT */
    int64_t failures_dropped;    /* in logs: repeats, past the limit on what one log keeps */
};

struct session *session_new(struct settings settings);
void session_free(struct session *session);

struct run *session_add_run(struct session *session, struct source *source,
                            const struct feed_event *began);

/* A run that only timing lines show. `is_current`: its log is being written, so it has a place in
 * time. */
struct run *session_add_logged_run(struct session *session, struct source *source,
                                   const struct timed_run *timed, bool is_current);
void session_remove_run(struct session *session, struct source *source, size_t index);

/* Only these three change a session's sources. Removing one frees it. */
void session_insert_source(struct session *session, struct source *source);
void session_remove_source(struct session *session, size_t index);
void session_rekey_source(struct session *session, struct source *source, uint64_t key);

struct source *session_find_source(const struct session *session, uint64_t key);
struct run *source_find_run(const struct source *source, uint64_t key);
size_t source_index_of(const struct run *run); /* in its source's `runs` */

/* The last run that had begun by then, else the first. NULL if there are none. */
const struct run *source_run_at(const struct source *source, int64_t time);

/* The link to the source's host has dropped, so nothing is known of it now. */
bool source_is_cut_off(const struct session *session, const struct source *source);
