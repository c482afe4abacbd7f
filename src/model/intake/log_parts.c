#include "model/intake/log_parts.h"

#include "base/clock.h"
#include "base/hash.h"
#include "model/intake/log_match_score.h"

enum {
    RUNS_COMPARED = 2048, /* the latest: as many as one log can have */
    NEARBY_LINES = 200,
};

static const int64_t MINUTE = 60 * SECOND;

/* A failure has each of these once, so two groups that share one are of two failures. */
static unsigned parts_of(const struct log_group *group)
{
    const int64_t logger = group->agreed[FIELD_LOGGER];
    const bool parts[] = {logger == LOGGER_DEVICE,
                          logger == LOGGER_DRIVER,
                          logger == LOGGER_RUNTIME && log_group_has(group, LOG_WAIT_FAILED),
                          log_group_has(group, LOG_STATUS),
                          log_group_has(group, LOG_RUN_FAILED),
                          log_group_has(group, LOG_PROCESS_DIED),
                          logger != LOGGER_DRIVER && log_group_blames_orchestrator(group)};
    unsigned bits = 0;
    for (unsigned i = 0; i < COUNT_OF(parts); i++)
        bits |= (unsigned)parts[i] << i;
    return bits;
}

/* How far apart they began, or UNKNOWN. A device's clock may be in another time zone. */
static int64_t time_apart(const struct log_group *a, const struct log_group *b)
{
    int64_t apart = 0;
    if (!log_time_between(a->agreed[FIELD_LOGGED_AT], b->agreed[FIELD_LOGGED_AT], &apart))
        return UNKNOWN;
    apart = llabs(apart);
    const int64_t hour = 60 * MINUTE;
    const int64_t off_the_hour = llabs((apart + hour / 2) % hour - hour / 2);
    const bool may_be_zones = a->agreed[FIELD_LOGGER] != b->agreed[FIELD_LOGGER] &&
                              apart > hour / 2 && apart < 15 * hour && off_the_hour < 2 * MINUTE;
    return may_be_zones ? 2 * MINUTE + off_the_hour : apart;
}

/* With no common clock, the device goes first: the host hears of its errors later. */
static int usual_order(const struct log_group *group)
{
    const int64_t logger = group->agreed[FIELD_LOGGER];
    return logger == LOGGER_DEVICE ? 0 : logger == LOGGER_DRIVER ? 1 : 2;
}

static bool comes_before(const struct log_group *a, const struct log_group *b)
{
    int64_t later = 0;
    if (log_time_between(a->agreed[FIELD_LOGGED_AT], b->agreed[FIELD_LOGGED_AT], &later) &&
        llabs(later) < 30 * MINUTE)
        return later > 0;
    if (usual_order(a) != usual_order(b))
        return usual_order(a) < usual_order(b);
    return a->log == b->log ? a->serial < b->serial
                            : !log_group_has(a, LOG_RUN_FAILED) && log_group_has(b, LOG_RUN_FAILED);
}

void log_parts_attach(struct log_group *group, struct run *run)
{
    size_t at = run->log_groups.count;
    while (at > 0 && comes_before(group, run->log_groups.items[at - 1]))
        at--;
    ARRAY_INSERT(&run->log_groups, at, group);
    group->run = run;
}

bool log_parts_can_join(const struct log_group *group, const struct run *run)
{
    ARRAY_EACH (held, &run->log_groups) {
        if (!log_groups_agree(*held, group))
            return false;
        const bool same_logger = (*held)->log == group->log &&
                                 (*held)->agreed[FIELD_LOGGER] == group->agreed[FIELD_LOGGER];
        if (same_logger && ((log_group_cause(*held) && log_groups_have_same_cause(*held, group)) ||
                            (log_group_has(*held, LOG_STATUS) && log_group_has(group, LOG_STATUS))))
            return false;
    }
    return true;
}

static bool share(const struct log_group *a, const struct log_group *b, enum log_field field)
{
    const int64_t least = field == FIELD_CODE || field == FIELD_SCHEDULER_CODE ? 1 : 0;
    return a->agreed[field] >= least && a->agreed[field] == b->agreed[field];
}

static bool share_a_code(const struct log_group *a, const struct log_group *b)
{
    return share(a, b, FIELD_CODE) || share(a, b, FIELD_SCHEDULER_CODE);
}

/* Grouping has parted these two of one logger in one log, so it takes a reason to join them. */
static bool belong_together(const struct log_group *group, const struct log_group *held)
{
    const int64_t lines_after =
        group->entries.items[0].fields[FIELD_LINE] - ARRAY_LAST(&held->entries).fields[FIELD_LINE];
    const bool follows = lines_after >= 0 && lines_after <= NEARBY_LINES;
    if (!log_group_is_failure(group)) /* errors in shutting down, unless they ended another run */
        return follows && !log_group_has(group, LOG_RUN_OVER);
    return share_a_code(group, held) ||
           (follows && group->entries.items[0].kind == LOG_RUN_FAILED) ||
           (held->agreed[FIELD_CODE] > 0 && group->agreed[FIELD_SCHEDULER_CODE] > 0);
}

/* What failed before the launch was not stopped by anything on the device. */
static bool stages_clash(const struct log_group *host, const struct log_group *device)
{
    return log_group_is_before_launch(host) && !log_group_is_before_launch(device) &&
           log_group_cause(device) && !share_a_code(host, device);
}

static bool may_be_one_failure(const struct log_group *group, const struct log_group *held)
{
    if (log_group_is_failure(group) && log_group_is_failure(held) &&
        (parts_of(group) & parts_of(held)))
        return false;
    const bool were_parted = group->log == held->log && usual_order(group) == usual_order(held);
    return time_apart(group, held) <= 10 * MINUTE &&
           (!were_parted || belong_together(group, held)) && !stages_clash(group, held) &&
           !stages_clash(held, group);
}

struct likeness {
    int shared;     /* how much is known to be the same; negative if they can't be one failure */
    uint64_t apart; /* in time; the highest there is, if unknown */
};

static struct likeness likeness_to(const struct log_group *group, const struct run *run)
{
    struct likeness likeness = {0, UINT64_MAX};
    ARRAY_EACH (held, &run->log_groups) {
        if (!log_claims_agree(group->agreed, (*held)->agreed) ||
            (log_group_is_failure(*held) && !may_be_one_failure(group, *held)))
            return (struct likeness){-1, 0};
        likeness.shared |= 4 * share(group, *held, FIELD_PID) |
                           2 * share(group, *held, FIELD_DEVICE) | share_a_code(group, *held);
        if ((uint64_t)time_apart(group, *held) < likeness.apart)
            likeness.apart = (uint64_t)time_apart(group, *held);
    }
    const bool fits = run->log_only ? log_sender_matches(group, run)
                                    : log_match_score(group, group->log, run) > 0;
    return fits && log_parts_can_join(group, run) ? likeness : (struct likeness){-1, 0};
}

/* With nothing to choose by, the first goes to the first: each log has its failures in order. */
struct run *log_parts_find_run(const struct log_group *group, const run_list *failed)
{
    struct run *best = NULL;
    struct likeness most = {-1, 0};
    for (size_t i = failed->count > RUNS_COMPARED ? failed->count - RUNS_COMPARED : 0;
         i < failed->count; i++) {
        const struct likeness likeness = likeness_to(group, failed->items[i]);
        if (likeness.shared > most.shared ||
            (likeness.shared == most.shared && likeness.apart < most.apart)) {
            best = failed->items[i];
            most = likeness;
        }
    }
    return best;
}

struct print {
    uint64_t hash;
    size_t index;
};

static uint64_t hash_of(const struct log_group *group)
{
    uint64_t hash = HASH_START;
    ARRAY_EACH (entry, &group->entries)
        hash = hash_number(hash_text(hash, entry->text), (uint64_t)entry->fields[FIELD_LOGGED_AT]);
    return hash;
}

static int compare_prints(const void *left, const void *right)
{
    const struct print *const a = left;
    const struct print *const b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void log_parts_mark_copies(const log_group_list *groups)
{
    struct print *const prints = memory_new(groups->count + 1, sizeof *prints);
    for (size_t i = 0; i < groups->count; i++) /* those that have a run are the originals */
        prints[i] = (struct print){hash_of(groups->items[i]),
                                   groups->items[i]->run ? i : groups->count + i};
    qsort(prints, groups->count, sizeof *prints, compare_prints);
    const struct log_group *original = NULL;
    for (size_t i = 0; i < groups->count; i++) {
        struct log_group *const group = groups->items[prints[i].index % groups->count];
        if (i == 0 || prints[i].hash != prints[i - 1].hash)
            original = group;
        group->is_copy =
            !group->run && group->log != original->log &&
            log_claims_agree(group->agreed, original->agreed) &&
            !(log_is_of_one_dispatch(group->log) && log_is_of_one_dispatch(original->log));
    }
    free(prints);
}
