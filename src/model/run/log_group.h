/* The entries that one log gives about one run, kept apart from those of other ranks and runs. */
#pragma once

#include "base/array.h"
#include "model/event/log_entry.h"
#include "model/event/record.h"

struct run;
struct source;

/* The part that a kind of entry plays in a failure, roughly in the order in which they come. */
enum log_role {
    ROLE_WARNING, /* comes before a failure, or instead of one */
    ROLE_CAUSE,   /* the runtime says what stopped the run */
    ROLE_DETAIL,  /* figures that follow a cause */
    ROLE_ERROR,   /* something failed. The first is the cause, unless the runtime names one */
    ROLE_NOTE,    /* says more about the entry before it */
    ROLE_RESULT,  /* how the run ended */
    ROLE_CONSEQUENCE,
    ROLE_OUTCOME, /* how the job went on */
    ROLE_COUNTS,
    ROLE_SETTING,
};

enum log_role log_role_of(enum log_kind kind);

struct log_group {
    ARRAY(struct log_entry) entries; /* their text is owned, and safe */
    uint64_t kinds;                  /* of those entries, a bit each */
    uint64_t serial;                 /* within its log */
    int64_t time;                    /* when its latest entry was observed, or UNKNOWN */
    int64_t agreed[FIELD_COUNT]; /* sender, epoch, ring, codes: what every entry must agree on */
    bool ended;                  /* its run is over, so a further error is another run's */
    bool recovered;              /* the job went on, with no sign that the run had failed */
    bool refusing;               /* a later run is being refused because of this failure */

    const struct source *log; /* that it was read from */
    struct run *run;          /* the run that it was matched to, or NULL */
    size_t fits;              /* how many runs it fits equally well */
    bool contested;           /* a different failure fits its run as well */
    bool is_copy;             /* another log has the same lines */
    bool had_candidates;      /* the session has runs that it might have been about */
};

typedef ARRAY(struct log_group *) log_group_list;

void log_group_free(struct log_group *group);

static inline bool log_group_has(const struct log_group *group, enum log_kind kind)
{
    _Static_assert(LOG_KIND_COUNT <= 64, "each kind has a bit");
    return group->kinds >> kind & 1;
}

bool log_group_has_role(const struct log_group *group, enum log_role role);
const struct log_entry *log_group_find(const struct log_group *group, enum log_kind kind);

/* The entry in which the runtime says what went wrong, or NULL. */
const struct log_entry *log_group_cause(const struct log_group *group);
bool log_group_blames_orchestrator(const struct log_group *group);

/* It shows that a run failed. */
bool log_group_is_failure(const struct log_group *group);

/* It has an error of the runtime, and does not show whether the run then failed. */
bool log_group_is_suspect(const struct log_group *group);

/* Counts that match, or a wait or an error that the job got over. */
bool log_group_is_harmless(const struct log_group *group);

/* The failure came before anything was launched, so its run has no records. */
bool log_group_is_before_launch(const struct log_group *group);

/* Could they be two parts of one failure, such as the host's and the device's? */
bool log_groups_agree(const struct log_group *a, const struct log_group *b);
bool log_groups_have_same_cause(const struct log_group *a, const struct log_group *b);

/* For grouping. `claims` are the fields that an entry commits its group to. */
void log_entry_claims(const struct log_entry *entry, int64_t claims[FIELD_COUNT]);
bool log_claims_agree(const int64_t *a, const int64_t *b);
void log_group_add_claims(struct log_group *group, const struct log_entry *entry);

/* Has it an entry of this kind with the same figures, wherever and whenever that was logged? */
bool log_group_holds(const struct log_group *group, const struct log_entry *entry);

/* A hash of its words, with no regard to the numbers among them. */
uint64_t log_entry_wording(const struct log_entry *entry);
