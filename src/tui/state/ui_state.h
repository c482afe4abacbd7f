/* Where the user is and what they chose: the state that the views share. */
#pragma once

#include "model/summary/job.h"
#include "tui/state/chart_columns.h"
#include "tui/state/clock_columns.h"
#include "tui/state/job_cache.h"
#include "tui/state/player.h"
#include "tui/state/sites_so_far.h"
#include "tui/state/source_tree.h"
#include "tui/widget/list.h"
#include "tui/widget/prompt.h"

enum view_id {
    VIEW_MAIN,
    VIEW_PEAKS,
    VIEW_SCOPES,
    VIEW_CHART,
    VIEW_DIAGNOSIS,
    VIEW_LEDGER,
    VIEW_DEVICES,
    VIEW_TASKS,
    VIEW_JOB,
    VIEW_RUNS,
    VIEW_HELP, /* this and the next have no tab */
    VIEW_CODE,
    VIEW_COUNT
};

enum scale {
    SCALE_UNCHOSEN,
    SCALE_CAPACITY,
    SCALE_DATA,
};

/* What each view remembers while another is shown. A zeroed one has the defaults. */
struct view_state {
    struct list list;
    struct list second_list;
    int sort; /* how many steps from the view's usual order */
    int mode;
    enum scale scale;
    struct chart_columns chart;
    struct clock_columns clock;
    char filter[64];
};

/* What the selection stands for. Drawing a view fills it in, for the keys that act on it. */
struct pick {
    struct pool pool; /* or NO_POOL */
    int64_t peak;     /* a record, or UNKNOWN */
    int site;         /* or NO_SITE */
};

enum {
    NO_SITE = -1
};

/* How much each pool has deserved to be shown, over the runs that went by; see view/pools.h. */
struct pool_interest {
    uint64_t source;
    int64_t run;
    double of[POOL_LIMIT];      /* by pool_index() */
    bool has_shape[POOL_LIMIT]; /* its graph is more than one level */
};

/* The run whose shape stands beside the rolling sparklines; see pane/sparkline_axes.h. */
struct recent_shape {
    uint64_t source;
    int64_t run;
    int64_t chosen_at;
};

/* What the feeds are doing. */
struct activity {
    const char *doing;   /* or NULL */
    double percent;      /* negative if unknown */
    const char *failure; /* or NULL */
    bool done;           /* nothing more will come */
};

struct ui_state {
    const struct session *session;
    struct activity activity;
    struct player player;
    struct job_cache jobs;
    bool source_chosen; /* by the user; until then the worst is shown */
    struct pool pool;   /* the user's choice in Main and Chart, or NO_POOL */
    struct pool_interest pool_interest;
    struct recent_shape recent_shape;
    struct chart_columns outline; /* a whole run in a few columns, to tell which pools have shape */

    enum view_id view;
    ARRAY(enum view_id) trail; /* what Esc goes back through */
    struct view_state views[VIEW_COUNT];
    struct pick pick;
    struct pick sought; /* the site and ring that Scopes is to select, while `is_seeking` */
    bool is_seeking;
    struct sites_so_far sites; /* for Scopes, while the playhead is not at the end */

    struct source_tree *source_tree; /* NULL without --source-dir */
    char *code_site;                 /* what VIEW_CODE shows */
    bool unfinished;                 /* a view has more work to do in the next frame */

    struct prompt prompt;
    char message[sizeof(struct error)]; /* on the last row, until the next key */
};

/* Shows a view so that Esc comes back here. */
void ui_open(struct ui_state *ui, enum view_id view);
void ui_say(struct ui_state *ui, const char *format, ...) PRINTF_LIKE(2);

/* Shows that rank, as the user's choice. */
void ui_show_rank(struct ui_state *ui, const struct job_rank *rank);

/* Moves the playhead there, and says so if the record has been folded away. */
void ui_seek(struct ui_state *ui, int64_t record);

static inline struct view_state *ui_view_state(struct ui_state *ui)
{
    return &ui->views[ui->view];
}

void ui_free(struct ui_state *ui);
