#include "feed/live/discovery.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "runtime/process/permission.h"

/* A job can deadlock in its first half second, so one that is starting is watched closely. */
#define STARTING_INTERVAL (30 * MILLISECOND)
#define STARTING_TIME (2 * SECOND) /* after a new process was met */
#define USUAL_INTERVAL (400 * MILLISECOND)
#define LONGEST_INTERVAL (2 * SECOND)
#define SETTLED_INTERVAL SECOND /* for the mappings of a process that is being read */

enum {
    STARTING_REST = 100, /* pauses, as multiples of the work before them */
    USUAL_REST = 400,
    MAPPINGS_REST = 20,
};

static bool is_refusal(int cause)
{
    return cause == EACCES || cause == EPERM;
}

static void explain_refusal(const struct process *process, struct error *error)
{
    const struct permission_facts permissions = permission_gather(process);
    permission_explain(&permissions, error);
}

/* Also turns a thread's id, as top -H shows it, into its process's. */
static bool check_root(struct discovery *discovery, struct error *error)
{
    const int asked = (int)discovery->root;
    struct process process;
    struct process_status status;
    if (!process_open(&process, asked))
        return error_set(error, "no such process: %d%s", asked,
                         getpgid(asked) >= 0
                             ? " is hidden from this user in /proc; run scopetop as its owner"
                             : "; run scopetop without -p to find the runtime's processes");
    struct buffer text = {0};
    if (process_read_file(&process, "status", &text))
        discovery->root = (pid_t)strtol(process_status_value(buffer_text(&text), "Tgid"), NULL, 10);
    buffer_free(&text);
    process_close(&process);
    if (!process_status_of(discovery->root, &status))
        return error_set(error, "no such process: %d has just ended", asked);
    discovery->root_started = status.started;
    return true;
}

bool discovery_open(struct discovery *discovery, struct target_commons *commons,
                    struct error *error)
{
    *discovery = (struct discovery){.commons = commons, .root = commons->options.pid};
    if (discovery->root != 0 && !check_root(discovery, error) && !commons->options.own_job)
        return false;
    discovery->proc = opendir("/proc");
    return discovery->proc || error_set(error, "cannot list /proc: %s", strerror(errno));
}

void discovery_close(struct discovery *discovery)
{
    ARRAY_EACH (target, &discovery->targets)
        target_free(*target);
    ARRAY_FREE(&discovery->targets);
    ARRAY_FREE(&discovery->candidates);
    if (discovery->proc)
        closedir(discovery->proc);
}

static int by_pid(const void *a, const void *b)
{
    const pid_t first = ((const struct candidate *)a)->pid;
    const pid_t second = ((const struct candidate *)b)->pid;
    return (first > second) - (first < second);
}

static struct candidate *find(const struct discovery *discovery, size_t count, pid_t pid)
{
    const struct candidate key = {.pid = pid};
    return count ? bsearch(&key, discovery->candidates.items, count, sizeof key, by_pid) : NULL;
}

static void forget(struct candidate *candidate)
{
    if (candidate->target)
        candidate->target->gone = true;
    *candidate = (struct candidate){.pid = candidate->pid,
                                    .entry = candidate->entry,
                                    .started = candidate->started,
                                    .listed = candidate->listed};
}

/* For a process that is new, or may be. */
static void identify(struct discovery *discovery, struct candidate *candidate)
{
    struct process_status status;
    if (!process_status_of(candidate->pid, &status) ||
        (candidate->started == status.started && candidate->wanted))
        return;
    forget(candidate);
    candidate->started = status.started;
    candidate->parent = status.parent;
    candidate->wanted = candidate->pid != getpid() &&
                        (discovery->root == 0 || (candidate->pid == discovery->root &&
                                                  status.started == discovery->root_started));
}

/* A descendant stays one when its parent dies, so this is decided once. */
static void adopt_descendants(struct discovery *discovery)
{
    for (bool grew = true; grew;) {
        grew = false;
        ARRAY_EACH (candidate, &discovery->candidates) {
            if (candidate->wanted || candidate->parent == 0 || candidate->pid == getpid())
                continue;
            const struct candidate *parent =
                find(discovery, discovery->candidates.count, candidate->parent);
            const bool is_our_job = candidate->parent == getpid() && discovery->root == getpid();
            candidate->wanted = is_our_job || (parent && parent->wanted);
            grew |= candidate->wanted;
        }
        if (grew)
            discovery->grew_at = clock_now();
    }
    ARRAY_EACH (candidate, &discovery->candidates)
        candidate->parent = 0;
}

static void list_processes(struct discovery *discovery)
{
    const size_t known = discovery->candidates.count;
    rewinddir(discovery->proc);
    for (const struct dirent *entry; (entry = readdir(discovery->proc));) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid <= 0)
            continue;
        struct candidate *candidate = find(discovery, known, pid);
        if (!candidate) {
            ARRAY_PUSH(&discovery->candidates, (struct candidate){.pid = pid});
            candidate = &ARRAY_LAST(&discovery->candidates);
        }
        candidate->listed = true;
        if (candidate->entry != entry->d_ino)
            identify(discovery, candidate);
        candidate->entry = entry->d_ino;
    }
    if (discovery->candidates.count > known)
        qsort(discovery->candidates.items, discovery->candidates.count, sizeof(struct candidate),
              by_pid);
    adopt_descendants(discovery);

    size_t kept = 0;
    ARRAY_EACH (candidate, &discovery->candidates) {
        if (!candidate->listed) {
            forget(candidate);
            continue;
        }
        candidate->listed = false;
        discovery->candidates.items[kept++] = *candidate;
    }
    discovery->candidates.count = kept;
}

static bool maps_runtime(const struct mappings *mappings)
{
    ARRAY_EACH (mapping, &mappings->list)
        if (mapping_starts_library(mapping, RUNTIME_LIBRARY))
            return true;
    return false;
}

static void make_target(struct discovery *discovery, struct candidate *candidate,
                        struct process process, const struct process_status *status)
{
    candidate->target = target_new(discovery->commons, process, status);
    ARRAY_PUSH(&discovery->targets, candidate->target);
}

/* Of a process whose mappings are closed to us, nobody can say that it has the runtime. */
static void take_refusal(struct discovery *discovery, struct candidate *candidate,
                         struct process *process, const struct process_status *status)
{
    discovery->unreadable += candidate->size_seen == 0;
    if (discovery->root == 0) {
        process_close(process);
        return;
    }
    struct error cause;
    explain_refusal(process, &cause);
    make_target(discovery, candidate, *process, status);
    target_refuse(candidate->target, &cause);
}

static void read_mappings(struct discovery *discovery, struct candidate *candidate,
                          const struct process_status *status)
{
    struct mappings mappings = {0};
    struct process process;
    if (candidate->target) {
        process_read_mappings(&candidate->target->process, &mappings);
    } else if (process_open(&process, candidate->pid)) {
        if (!process_read_mappings(&process, &mappings) && is_refusal(errno))
            take_refusal(discovery, candidate, &process, status);
        else if (maps_runtime(&mappings))
            make_target(discovery, candidate, process, status);
        else
            process_close(&process);
    }
    candidate->size_seen = status->size;
    if (candidate->target) {
        target_take_mappings(candidate->target, &mappings);
        /* Caught in the middle of loading: its size won't change when the loader is done. */
        if (candidate->target->runtimes.count == 0 && maps_runtime(&mappings))
            candidate->size_seen++;
    }
    mappings_free(&mappings);
}

static void look_at(struct discovery *discovery, struct candidate *candidate)
{
    struct process_status status;
    if (!process_status_of(candidate->pid, &status) || status.started != candidate->started ||
        status.size == 0) {
        forget(candidate);
        return;
    }
    if (candidate->target)
        candidate->target->status = status;
    const bool settled = candidate->target && candidate->target->readers.count > 0;
    const int64_t now = clock_now();
    if (status.size == candidate->size_seen ||
        now < candidate->mappings_due + (settled ? SETTLED_INTERVAL : 0))
        return;
    const int64_t before = clock_read(CLOCK_THREAD_CPUTIME_ID);
    read_mappings(discovery, candidate, &status);
    const int64_t cost = clock_read(CLOCK_THREAD_CPUTIME_ID) - before;
    candidate->mappings_due = now + figure_min(MAPPINGS_REST * cost, SECOND);
    /* A family's mappings have their own budget: a starting job must not slow the rounds. */
    if (discovery->root != 0)
        discovery->round_cost -= cost;
}

static void drop_finished_targets(struct discovery *discovery)
{
    for (size_t i = discovery->targets.count; i-- > 0;) {
        struct target *target = discovery->targets.items[i];
        if (!target_is_over(target))
            continue;
        ARRAY_EACH (candidate, &discovery->candidates)
            if (candidate->target == target)
                forget(candidate);
        target_free(target);
        ARRAY_REMOVE(&discovery->targets, i, 1);
    }
}

static bool is_job_starting(const struct discovery *discovery)
{
    size_t readers = 0;
    ARRAY_EACH (target, &discovery->targets)
        readers += (*target)->readers.count;
    return discovery->root != 0 &&
           (readers == 0 || clock_now() - discovery->grew_at < STARTING_TIME);
}

static void end_round(struct discovery *discovery)
{
    const bool starting = is_job_starting(discovery);
    const int64_t least = starting ? STARTING_INTERVAL : USUAL_INTERVAL;
    const int64_t factor = starting ? STARTING_REST : USUAL_REST;
    /* The first round meets every process, and says nothing of what the next will cost. */
    const int64_t rest = discovery->rounds++ == 0 ? 0 : factor * discovery->round_cost;
    discovery->round_due = clock_now() + figure_min(figure_max(rest, least), LONGEST_INTERVAL);
    discovery->in_round = false;
}

bool discovery_step(struct discovery *discovery, int64_t deadline)
{
    drop_finished_targets(discovery);
    if (!discovery->in_round && clock_now() < discovery->round_due)
        return false;
    const int64_t before = clock_read(CLOCK_THREAD_CPUTIME_ID);
    if (!discovery->in_round) {
        discovery->in_round = true;
        discovery->next = 0;
        discovery->round_cost = 0;
        list_processes(discovery);
    }
    while (discovery->next < discovery->candidates.count) {
        struct candidate *candidate = &discovery->candidates.items[discovery->next++];
        if (!candidate->wanted)
            continue;
        look_at(discovery, candidate);
        if (clock_now() >= deadline)
            break;
    }
    discovery->round_cost += clock_read(CLOCK_THREAD_CPUTIME_ID) - before;
    if (discovery->next == discovery->candidates.count)
        end_round(discovery);
    return discovery->in_round;
}

bool discovery_has_processes(const struct discovery *discovery)
{
    if (discovery->root == 0 || discovery->rounds == 0 || discovery->targets.count > 0)
        return true;
    ARRAY_EACH (candidate, &discovery->candidates)
        if (candidate->wanted)
            return true;
    return false;
}
