#include "model/summary/job_members.h"

#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "model/summary/run_summary.h"

/* What ties a member to others. */
struct ties {
    uint64_t host;
    uint64_t local;  /* equal for the members of a job on one host */
    uint64_t global; /* equal for what may be parts of one job on several hosts; 0 if nothing is */
    bool named;      /* `global` is a launcher's name for the job, and no guess */
};

struct group {
    struct ties ties;
    struct job_members job;
};

typedef ARRAY(struct group) group_list;

static uint64_t hash_without_digits(uint64_t hash, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!isdigit((unsigned char)text[i]))
            hash = hash_byte(hash, (uint8_t)text[i]);
    return hash;
}

/* Where `word` last stands with a number after it, as in "rank3" or "device-3"; or NULL. */
static const char *find_numbered(const char *path, const char *word)
{
    const char *found = NULL;
    for (const char *at = path; (at = strstr(at, word)); at++)
        if (isdigit((unsigned char)at[strlen(word) + strspn(at + strlen(word), "_-")]))
            found = at;
    return found;
}

/* Ranks' paths are alike up to "rankN"; or, with "nodeN/" before that, up to there across hosts. */
static struct ties ties_of_ranked_path(uint64_t host, const char *path, const char *rank)
{
    const uint64_t local = hash_bytes(host, path, (size_t)(rank - path));
    const char *const node = find_numbered(path, "node");
    if (!node || node > rank)
        return (struct ties){host, local, 0, false};
    return (struct ties){local, local, hash_bytes(host, path, (size_t)(node - path)), false};
}

/* Logs of one process each, such as host.PID.log or device-N/device-PID_TIME.log, differ in digits.
 */
static uint64_t hash_log_name(uint64_t hash, const char *path)
{
    const char *const device = strstr(path, "device-");
    const char *const varying = device ? device : basename(path);
    return hash_without_digits(hash_bytes(hash, path, (size_t)(varying - path)), varying,
                               strlen(varying));
}

static struct ties ties_of_log(uint64_t host, const char *path, bool has_one_process)
{
    const char *const rank = find_numbered(path, "rank");
    if (rank)
        return ties_of_ranked_path(host, path, rank);
    if (has_one_process)
        return (struct ties){host, hash_log_name(host, path), 0, false};
    const uint64_t file = hash_text(host, path); /* each file may be from another host */
    return (struct ties){file, file, hash_log_name(host, path), false};
}

static uint64_t host_of(const struct source *source)
{
    return hash_text(HASH_START, source->info.host ? source->info.host : "");
}

/* The command is compared without its digits, since it may hold the rank or the node's number. */
static struct ties ties_of_process(const struct source *source)
{
    const struct source_info *const info = &source->info;
    struct ties ties = {host_of(source),
                        .global = hash_without_digits(HASH_START, info->name, strlen(info->name))};
    if (info->job_id) {
        ties.global = hash_text(HASH_START, info->job_id);
        ties.local = hash_number(ties.host, ties.global);
        ties.named = true;
    } else if (!figure_known(info->launcher) && info->job_folder) {
        ties.local = hash_text(ties.host, info->job_folder);
    } else {
        ties.local = hash_number(ties.host, (uint64_t)figure_or(info->launcher, info->pid));
    }
    return ties;
}

static struct ties ties_of_logged_process(const struct session *session,
                                          const struct source *source)
{
    size_t in_its_log = 0;
    ARRAY_EACH (other, &session->sources) {
        if ((*other)->logged.log != source->logged.log ||
            (*other)->logged.parent != source->logged.parent)
            continue;
        if ((*other)->info.kind == SOURCE_PROCESS && !(*other)->only_logged &&
            figure_known((*other)->info.launcher))
            return ties_of_process(*other); /* it ended before it could be watched */
        in_its_log++;
    }
    const struct source *const log = session_find_source(session, source->logged.log);
    struct ties ties =
        ties_of_log(host_of(source), (log ? log : source)->info.name, in_its_log == 1);
    if (figure_known(source->logged.parent))
        ties.host = ties.local = hash_number(host_of(source), (uint64_t)source->logged.parent);
    return ties;
}

static bool same_known(int64_t a, int64_t b)
{
    return figure_known(a) && a == b;
}

static bool share_process(const struct job_member *a, const struct job_member *b)
{
    return same_known(a->source->info.pid, b->source->info.pid) && a->host == b->host;
}

/* Can't both be in one job? One of them is then from a restart, or the launcher's next job. */
static bool collide(const struct job_member *a, const struct job_member *b)
{
    if (share_process(a, b))
        return !figure_known(a->device) || !figure_known(b->device) || a->device == b->device;
    if (figure_known(a->rank) && figure_known(b->rank))
        return a->rank == b->rank;
    return same_known(a->device, b->device) && a->host == b->host;
}

/* Processes that one parent forks after all its earlier ones have ended are another job. */
static bool had_ended_before(const struct group *group, const struct source *source)
{
    if (source->info.kind != SOURCE_PROCESS || source->only_logged || group->ties.named ||
        figure_known(source->info.world_size) || source->runs.count == 0)
        return false;
    ARRAY_EACH (member, &group->job.members)
        if (!member->source->gone || !figure_known(member->source->last_seen) ||
            source->runs.items[0]->first_seen - member->source->last_seen < SECOND)
            return false;
    return group->job.members.count > 1;
}

static struct group *latest_group(const group_list *groups, struct ties ties)
{
    for (size_t i = groups->count; i-- > 0;)
        if (groups->items[i].ties.local == ties.local)
            return &groups->items[i];
    return NULL;
}

/* A rank's files and its log may be two sources. The log has every run; the files add failures. */
static bool join_files_and_log(struct job_member *member, struct job_member other)
{
    const bool files_first = member->source->info.kind == SOURCE_FILE && other.source->only_logged;
    if (!files_first && !(other.source->info.kind == SOURCE_FILE && member->source->only_logged))
        return false;
    const struct source *const files = files_first ? member->source : other.source;
    if (files_first) {
        member->source = other.source;
        member->device = figure_or(other.device, member->device);
    }
    ARRAY_EACH (run, &files->runs)
        if ((*run)->failed)
            ARRAY_PUSH(&member->logged, *run);
    return true;
}

static void add_member(group_list *groups, struct ties ties, struct job_member member)
{
    struct group *group = latest_group(groups, ties);
    bool fits = group && !had_ended_before(group, member.source);
    for (size_t i = 0; fits && i < group->job.members.count; i++) {
        fits = !collide(&group->job.members.items[i], &member);
        if (!fits && join_files_and_log(&group->job.members.items[i], member))
            return;
    }
    if (!fits) {
        ARRAY_PUSH(groups, (struct group){.ties = ties});
        group = &ARRAY_LAST(groups);
    }
    ARRAY_PUSH(&group->job.members, member);
}

/* Logs don't name their host, and a launcher joins the output of all its hosts. */
static uint64_t clock_of(const struct source *source, struct ties ties)
{
    const struct source_info *const info = &source->info;
    if ((info->kind == SOURCE_PROCESS && !source->only_logged) || figure_known(info->launcher))
        return ties.host;
    if (figure_known(info->rank) || info->kind == SOURCE_FILE)
        return source->key;
    return text_starts_with(basename(info->name), "host.") ? ties.local : source->logged.log;
}

static void add_source(group_list *groups, const struct session *session,
                       const struct source *source)
{
    const struct source_info *const info = &source->info;
    const char *const rank = find_numbered(info->name, "rank");
    struct ties ties;
    if (source->only_logged || (info->kind == SOURCE_FILE && source->logged.log != 0 &&
                                (!rank || figure_known(info->launcher))))
        ties = ties_of_logged_process(session, source);
    else if (info->kind == SOURCE_FILE && figure_known(info->rank) && rank)
        ties = ties_of_ranked_path(host_of(source), info->name, rank);
    else if (info->kind == SOURCE_PROCESS)
        ties = ties_of_process(source);
    else
        return;
    /* A launcher or a data loader may hold the runtime too, and drives no device. */
    const bool is_idle = source->runs.count == 0 && source->series.count == 0;
    if (is_idle && !figure_known(info->device) && !figure_known(info->rank) &&
        info->visibility != VISIBILITY_NONE)
        return;
    add_member(groups, ties,
               (struct job_member){
                   source, info->rank, info->device, ties.host, clock_of(source, ties), {0}});
}

/* A failure that only a log shows. It belongs to a member if the log says whose it is. */
static void add_logged_run(group_list *groups, const struct run *run, bool is_only_sender)
{
    const struct source *const log = run->source;
    const struct ties ties = ties_of_log(host_of(log), log->info.name, is_only_sender);
    struct job_member sender = {log,       run_rank(run), run_logged_field(run, FIELD_DEVICE),
                                ties.host, log->key,      {0}};
    if (!figure_known(sender.rank) && !figure_known(sender.device))
        return;
    const struct group *const group = latest_group(groups, ties);
    for (size_t i = 0; group && i < group->job.members.count; i++) {
        struct job_member *const member = &group->job.members.items[i];
        if (collide(member, &sender)) {
            ARRAY_PUSH(&member->logged, run);
            return;
        }
    }
    ARRAY_PUSH(&sender.logged, run);
    add_member(groups, ties, sender);
}

static void add_log(group_list *groups, const struct source *log)
{
    bool one_sender = true;
    ARRAY_EACH (run, &log->runs)
        for (enum log_field field = FIELD_RANK; field <= FIELD_PID; field++)
            one_sender &=
                run_logged_field(*run, field) == run_logged_field(log->runs.items[0], field);
    ARRAY_EACH (run, &log->runs)
        if ((*run)->log_groups.count > 0)
            add_logged_run(groups, *run, one_sender);
}

/* Two parts on different hosts, whose ranks are known to differ. */
static bool can_merge(const struct group *a, const struct group *b)
{
    if (a->ties.host == b->ties.host)
        return false;
    ARRAY_EACH (first, &a->job.members) {
        ARRAY_EACH (second, &b->job.members) {
            /* Forked workers count from 0 on each host. */
            const bool numbered_by_host =
                a->ties.named && !figure_known(first->source->info.world_size);
            const bool known = figure_known(first->rank) && figure_known(second->rank);
            if (known ? first->rank == second->rank && !numbered_by_host : !a->ties.named)
                return false;
        }
    }
    return true;
}

/* All the groups with one global tie become one, or, if any two of them conflict, none do. */
static void merge_across_hosts(group_list *groups, struct group *first)
{
    const uint64_t global = first->ties.global;
    const struct group *const end = groups->items + groups->count;
    bool unambiguous = true;
    for (const struct group *a = first; a < end && unambiguous; a++)
        for (const struct group *b = a + 1; a->ties.global == global && b < end && unambiguous; b++)
            unambiguous = b->ties.global != global || can_merge(a, b);
    for (struct group *other = first + 1; other < end; other++) {
        if (other->ties.global != global)
            continue;
        other->ties.global = 0;
        if (!unambiguous)
            continue;
        ARRAY_EACH (member, &other->job.members)
            ARRAY_PUSH(&first->job.members, *member);
        other->job.members.count = 0;
    }
}

static int compare_members(const void *left, const void *right)
{
    const struct job_member *const a = left;
    const struct job_member *const b = right;
    if (a->rank != b->rank)
        return (uint64_t)a->rank < (uint64_t)b->rank ? -1 : 1; /* an unknown one goes last */
    const int hosts = a->source->info.host && b->source->info.host
                          ? strverscmp(a->source->info.host, b->source->info.host)
                          : 0;
    if (hosts != 0)
        return hosts;
    if (a->device != b->device)
        return (uint64_t)a->device < (uint64_t)b->device ? -1 : 1;
    return strverscmp(a->source->label, b->source->label);
}

static bool is_only_files(const struct group *group)
{
    ARRAY_EACH (member, &group->job.members)
        if (member->source->info.kind != SOURCE_FILE || member->source->logged.log != 0)
            return false;
    return group->job.members.count > 0;
}

static struct job_member *find_logged_rank(const struct group *group, int64_t rank)
{
    ARRAY_EACH (member, &group->job.members)
        if (member->source->only_logged && same_known(member->rank, rank))
            return member;
    return NULL;
}

/* A folder that is given with a joined log is the same job, if just one job has all its ranks. */
static void join_folder_to_log(const group_list *groups, struct group *folder)
{
    const struct group *logged = NULL;
    ARRAY_EACH (group, groups) {
        bool has_all = true;
        for (size_t i = 0; has_all && i < folder->job.members.count; i++)
            has_all = find_logged_rank(group, folder->job.members.items[i].rank);
        if (has_all && logged)
            return;
        logged = has_all ? group : logged;
    }
    if (!logged)
        return;
    ARRAY_EACH (files, &folder->job.members) {
        struct job_member *const member = find_logged_rank(logged, files->rank);
        join_files_and_log(member, *files);
        ARRAY_EACH (run, &files->logged)
            ARRAY_PUSH(&member->logged, *run);
        ARRAY_FREE(&files->logged);
    }
    folder->job.members.count = 0;
}

/* The runtime forks its children in the order of their ranks, so their pids rise with them. */
static void rank_by_pid(struct job_members *job)
{
    const struct job_member *const first = job->members.items;
    ARRAY_EACH (member, &job->members)
        if (figure_known(member->rank) || !figure_known(member->device) ||
            member->host != first->host ||
            !same_known(member->source->info.launcher, first->source->info.launcher) ||
            (member > first && share_process(member, member - 1)))
            return;
    ARRAY_EACH (member, &job->members) {
        member->rank = 0;
        ARRAY_EACH (other, &job->members)
            member->rank += other->source->info.pid < member->source->info.pid;
    }
}

static void free_members(struct job_members *job)
{
    ARRAY_EACH (member, &job->members)
        ARRAY_FREE(&member->logged);
    ARRAY_FREE(&job->members);
}

job_members_list job_members_of(const struct session *session)
{
    group_list groups = {0};
    ARRAY_EACH (source, &session->sources)
        add_source(&groups, session, *source);
    ARRAY_EACH (source, &session->sources)
        if ((*source)->info.kind == SOURCE_LOG)
            add_log(&groups, *source);

    size_t folders = 0;
    ARRAY_EACH (group, &groups)
        folders += is_only_files(group);
    ARRAY_EACH (group, &groups)
        if (folders == 1 && is_only_files(group))
            join_folder_to_log(&groups, group);

    job_members_list jobs = {0};
    ARRAY_EACH (group, &groups) {
        struct job_members *const job = &group->job;
        if (group->ties.global != 0)
            merge_across_hosts(&groups, group);
        if (job->members.count < 2) {
            free_members(job);
            continue;
        }
        rank_by_pid(job);
        qsort(job->members.items, job->members.count, sizeof(struct job_member), compare_members);
        ARRAY_PUSH(&jobs, *job);
    }
    ARRAY_FREE(&groups);
    return jobs;
}

void job_members_list_free(job_members_list *jobs)
{
    ARRAY_EACH (job, jobs)
        free_members(job);
    ARRAY_FREE(jobs);
}
