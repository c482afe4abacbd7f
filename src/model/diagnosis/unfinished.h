/* A run's cores and unfinished tasks, with names and scopes. The screen and reports format this. */
#pragma once

#include "model/diagnosis/known_tasks.h"

struct core_row {
    struct core core;
    struct kernel kernel;
    int64_t busy_for; /* at least this long, or UNKNOWN */
    bool is_stuck;    /* it has the task that the verdict blames */
};

struct task_row {
    struct task task; /* `producers` are those that it still waits for */
    int ring;
    int64_t number;       /* within its ring */
    struct kernel kernel; /* the one on its core, else its first */
    int64_t core;         /* the one that runs it, or that it is queued on; or UNKNOWN */
    int64_t running_for;  /* at least this long, or UNKNOWN */
    struct holder holder; /* the scope that submitted it; NO_HOLDER without scope stats */
    int depth;            /* it waits for the nearest row above that is one less deep */
    bool has_returned;    /* its core has finished, and the scheduler has not noticed */
    bool is_stuck;        /* the verdict blames it */
};

struct unfinished {
    enum task_origin origin;      /* with TASKS_UNKNOWN there are no rows, and `hints` says why */
    ARRAY(struct core_row) cores; /* by id */
    /* The tree of who waits for whom, depth first. The stuck task is first. */
    ARRAY(struct task_row) tasks;
    int64_t counts[TASK_STATUS_COUNT]; /* listed or not; each may be UNKNOWN */
    int64_t completed;                 /* of `total`; either may be UNKNOWN */
    int64_t total;
    string_list notes; /* what is cut, and why a file of names is not used */
    string_list hints; /* the settings or files that would tell what is unknown */
};

/* `stuck` is the id of the task that the verdict blames, or UNKNOWN. */
void unfinished_of(struct unfinished *unfinished, const struct snapshot *snapshot, int64_t stuck);
void unfinished_free(struct unfinished *unfinished);

/* "softmax", else "kernel 1", else "?". A long name is cut: the reports use `name` itself. */
struct label kernel_label(struct kernel kernel);

struct label task_label(int64_t id);                    /* "task 17 of ring 2" */
const char *task_origin_label(enum task_origin origin); /* "from the stall dump" */

/* "running on core 9 for 12 s", "waits for task 17". The caller frees it. */
char *task_row_describe(const struct task_row *row);

/* "23 of 27 tasks done; 1 running, 3 waiting", as far as that is known. The caller frees it. */
char *unfinished_describe_counts(const struct unfinished *unfinished);
