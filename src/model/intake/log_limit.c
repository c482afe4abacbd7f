#include "model/intake/log_limit.h"

#include "base/hash.h"

enum {
    GROUP_LIMIT = 2048,
    GROUPS_LEFT = 1536, /* many go at once, so that a group costs the same however many come */
    LATEST_KEPT = 64,   /* they may still grow */
};

struct candidate {
    size_t index;
    uint64_t signature;
    size_t repeats; /* how many before it have the same signature */
};

/* What tells one kind of failure from another: its sender, codes, ring and first words. */
static uint64_t signature_of(const struct log_group *group)
{
    static const enum log_field FIELDS[] = {FIELD_RANK, FIELD_DEVICE,         FIELD_RING,
                                            FIELD_CODE, FIELD_SCHEDULER_CODE, FIELD_DRIVER_CODE};
    const struct log_entry *const cause = log_group_cause(group);
    uint64_t hash = log_entry_wording(cause ? cause : &group->entries.items[0]);
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        hash = hash_number(hash, (uint64_t)group->agreed[FIELDS[i]]);
    return hash_number(hash, group->kinds);
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int by_signature(const void *left, const void *right)
{
    const struct candidate *const a = left;
    const struct candidate *const b = right;
    if (a->signature != b->signature)
        return a->signature < b->signature ? -1 : 1;
    return compare_sizes(a->index, b->index);
}

/* The most repeated first; of those, the latest, since the first errors explain the rest. */
static int by_least_missed(const void *left, const void *right)
{
    const struct candidate *const a = left;
    const struct candidate *const b = right;
    return a->repeats != b->repeats ? compare_sizes(b->repeats, a->repeats)
                                    : compare_sizes(b->index, a->index);
}

void log_limit_free_group(struct session *session, struct log_group *group)
{
    struct run *const run = group->run;
    for (size_t i = 0; run && i < run->log_groups.count; i++)
        if (run->log_groups.items[i] == group)
            ARRAY_REMOVE(&run->log_groups, i, 1);
    log_group_free(group);
    session->logs_unmatched = true;
}

void log_limit_enforce(struct session *session, struct source *log)
{
    log_group_list *const groups = &log->log_groups;
    if (groups->count <= GROUP_LIMIT)
        return;
    struct candidate *const candidates = memory_new(groups->count, sizeof *candidates);
    size_t count = 0;
    for (size_t i = 0; i + LATEST_KEPT < groups->count; i++)
        if (!log_group_has(groups->items[i], LOG_IGNORED_SETTING)) /* many runs point to one */
            candidates[count++] = (struct candidate){i, signature_of(groups->items[i]), 0};
    qsort(candidates, count, sizeof *candidates, by_signature);
    for (size_t i = 1; i < count; i++)
        if (candidates[i].signature == candidates[i - 1].signature)
            candidates[i].repeats = candidates[i - 1].repeats + 1;
    for (size_t i = 0; i < count; i++)
        if (log_group_is_harmless(groups->items[candidates[i].index]))
            candidates[i].repeats = SIZE_MAX - candidates[i].index;
    qsort(candidates, count, sizeof *candidates, by_least_missed);

    for (size_t i = 0; i < count && i < groups->count - GROUPS_LEFT; i++) {
        struct log_group **const group = &groups->items[candidates[i].index];
        session->failures_dropped +=
            log_group_is_failure(*group) ||
            (log_group_has(*group, LOG_RECONCILE) && !log_group_is_harmless(*group));
        log_limit_free_group(session, *group);
        *group = NULL;
    }
    size_t kept = 0;
    ARRAY_EACH (group, groups)
        if (*group)
            groups->items[kept++] = *group;
    groups->count = kept;
    free(candidates);
}
