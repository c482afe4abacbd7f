/* One run of the runtime on one device: everything that was learnt about it. */
#pragma once

#include "base/buffer.h"
#include "model/event/event.h"
#include "model/run/history.h"
#include "model/run/owners.h"
#include "model/run/run_series.h"
#include "model/run/site_tree.h"
#include "model/run/task_history.h"
#include "model/run/timeline.h"
#include "model/run/verdict_kind.h"

struct source;
struct log_group;

/* One time that a pool's alert level went up. */
struct alert_raise {
    struct pool pool;
    enum alert_level level;
    struct mark mark;
};

/* Records that are missing before the one at `index`, in all. */
struct record_skip {
    int64_t index;
    int64_t total;
};

struct run {
    uint64_t key;
    const struct source *source;
    const struct settings *settings;

    uint64_t order; /* among all runs of the session */
    int64_t number; /* the runtime's, for a process; from 1, for a file */
    struct run_info info;
    int64_t first_seen;         /* times, UNKNOWN for input that has none */
    int64_t last_seen;          /* stops when the run ends */
    int64_t failed_at;          /* when a direct reading first showed an error code */
    enum visibility visibility; /* the source's, while the run lasted */
    bool ended;
    bool failed; /* its verdict was bad when it ended */
    struct run_end end;
    enum verdict_kind end_kind; /* these two are as of its end, to rank many runs quickly */
    double end_percent;

    struct capacities capacities;
    struct sites sites;
    bool has_unnamed_scopes; /* others than the root */
    int64_t records;
    int ring_count;            /* the highest ring with a record, plus one */
    struct run_totals *totals; /* while it goes on; read it through run_current_totals() */
    struct buffer
        packed_totals; /* once it has ended: a tenth the size, for sessions of many runs */
    struct observation observed; /* the latest */
    int64_t sent;                /* the `first` that the next batch should have */
    int64_t skipped;             /* records that the feed sent and that never got here */

    ARRAY(struct record_skip) gap_skips; /* those that known gaps of a capture explain */

    struct owners owners[RING_LIMIT];
    struct site_tree site_tree;
    struct site_tree folded_sites; /* of the records that history has folded, while it has others */
    struct timeline timeline;
    struct task_history tasks;
    struct kernel_names names;
    struct history *history;              /* NULL unless RETAIN_HISTORY */
    ARRAY(struct alert_raise) raises;     /* in order; thinned in the middle when they grow many */
    ARRAY(struct log_group *) log_groups; /* what logs say about it, earliest first */
    bool log_only;                        /* it is known from a log alone */

    struct timed_run timed; /* read it through run_timed() */
    uint64_t log;           /* the key of the log that has its timing lines, or 0 */
    int64_t logged_age;     /* how far into it that log went on with no end in it, or UNKNOWN */
    int64_t unwatched;      /* for how long, while it went on, nobody was looking */
    int64_t usual_pause;    /* its source's, when it began */
    struct run_status status;
    int64_t stage_since;
    int64_t stopped_at; /* when its process was last stopped, and went on; or UNKNOWN */
    int64_t resumed_at;
    int64_t stopped_for;   /* in all, but for a stop that still lasts */
    bool feed_times_it;    /* its feed sends EVENT_RUN_TIMED */
    bool awaits_log_group; /* its log said something of note just before it ended */
    bool was_kept;         /* when it ceased to be among the latest */
};

struct run *run_new(const struct source *source, const struct settings *settings,
                    const struct feed_event *began);
struct run *run_new_logged(const struct source *source, const struct settings *settings);

/* Adds the records [first, end) of its history to a tree that has those before them. */
void run_add_to_sites(const struct run *run, int64_t first, int64_t end, struct site_tree *tree);
void run_fold_history(struct run *run);
bool run_take(struct run *run, const struct feed_event *event, struct error *error);
void run_free(struct run *run);
size_t run_bytes(const struct run *run);

/* Its times. Never NULL, but any figure may be UNKNOWN. */
const struct timed_run *run_timed(const struct run *run);

/* The totals after its latest record. It may be unpacked into `room`, and lie there. */
const struct run_totals *run_current_totals(const struct run *run, struct run_totals *room);

/*
 * The model counts the records that it has, and the user sees the runtime's numbers. The two
 * differ after a known gap in a capture. UNKNOWN stays so.
 */
int64_t run_record_number(const struct run *run, int64_t index);
struct label run_record_label(const struct run *run, int64_t index); /* "19,999" */
int64_t run_record_index(const struct run *run, int64_t number); /* or of the next that is here */

/* Its last records fell into such a gap, so the scopes that seem open may have closed. */
bool run_ends_in_gap(const struct run *run);

const char *run_site(const struct run *run, uint16_t site);

/* The same, but "(unknown):0" reads "root", or "unnamed scope" if others have that site too. */
const char *run_site_label(const struct run *run, uint16_t site);

/* The same, where the depth is known, which tells the root from other scopes with no name. */
const char *run_scope_label(const struct run *run, uint16_t site, int depth);
