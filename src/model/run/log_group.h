/* The facts that one log gives about one run, kept apart from those of other ranks and runs. */
#pragma once

#include "base/array.h"
#include "model/event/log_entry.h"
#include "model/event/record.h"

struct run;
struct source;

struct log_group {
    ARRAY(struct log_entry) entries; /* their text is owned, and safe */
    uint64_t serial;                 /* within its log */
    int64_t time;                    /* when its latest fact was observed, or UNKNOWN */
    int64_t agreed[FIELD_COUNT]; /* speaker, epoch, ring, codes: what every fact must agree on */

    const struct source *log; /* that it was read from */
    struct run *run;          /* where it was placed, or NULL */
    size_t fits;              /* how many runs it fits equally well */
    bool contested;           /* a different failure fits its run as well */
    bool had_candidates;      /* the session has runs that it might have been about */
};

typedef ARRAY(struct log_group *) log_group_list;

/* Adds a fact to the log group that it continues, or to a new one. */
void log_groups_add_entry(log_group_list *log_groups, const struct log_entry *entry, int64_t time);
void log_group_free(struct log_group *group);

const struct log_entry *log_group_find(const struct log_group *group, enum log_kind kind);

/* The fact that says what went wrong, or NULL if there are only codes or warnings. */
const struct log_entry *log_group_cause(const struct log_group *group);
bool log_group_is_failure(const struct log_group *group);
bool log_group_is_harmless(const struct log_group *group); /* counts that match, and no more */

/* Could they be two parts of one story, such as the host's and the device's? */
bool log_groups_agree(const struct log_group *a, const struct log_group *b);
bool log_groups_have_same_cause(const struct log_group *a, const struct log_group *b);
