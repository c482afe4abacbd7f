/*
 * Everything that is being watched or replayed: sources, their runs, and warnings.
 *
 * A source lives as long as the session unless it is gone and SOURCE_LIMIT is reached, and an
 * ended run may be let go for memory. So across events, hold keys and numbers, not pointers.
 */
#pragma once

#include "model/run/log_group.h"
#include "model/run/run.h"
#include "model/run/verdict_kind.h"

enum {
    SOURCE_LIMIT = 1024,
    LOG_LIMIT = 16384
};

struct source {
    uint64_t key;
    struct source_info info; /* safe text */
    char *label;             /* "host pid 15290 dev 0 a2a3", or the path */
    bool gone;
    int64_t last_seen;
    ARRAY(struct run *) runs; /* oldest first */
    void *runs_by_key;        /* the same, as a tsearch(3) tree */
    int64_t runs_begun;
    int64_t runs_missed;
    int64_t runs_evicted[VERDICT_KIND_COUNT]; /* by their verdict */
    double fullest_evicted;                   /* their highest pass_fail_percent(), or negative */
    log_group_list log_groups;                /* of a SOURCE_LOG */
};

struct session {
    struct settings settings;
    ARRAY(struct source *) sources; /* in order of first appearance */
    ARRAY(char *) warnings;         /* the latest few */
    int64_t warning_count;
    uint64_t revision; /* goes up with every event: nothing to redraw while it stands */
    size_t bytes;      /* that runs take */
    bool lost_input;
    bool has_logs;
    bool logs_unmatched;
    uint64_t runs_begun;
};

struct session *session_new(struct settings settings);
void session_free(struct session *session);

bool session_take(struct session *session, const struct feed_event *event, struct error *error);
struct sink session_sink(struct session *session);

/*
 * Gives each failure in the logs to the run that it is about. One that fits no run, or several,
 * becomes a run of the log's own source. Call it before reading; it is free when nothing changed.
 */
void session_match_logs(struct session *session);

struct run *session_add_run(struct session *session, struct source *source,
                            const struct feed_event *began);
void session_remove_run(struct session *session, struct source *source, size_t index);
struct source *session_find_source(const struct session *session, uint64_t key);
struct run *source_find_run(const struct source *source, uint64_t key);
struct run *source_latest_run(const struct source *source); /* or NULL */

/* False for a log that has no runs of its own and a host whose link is up: nothing to show. */
bool source_is_shown(const struct source *source);
