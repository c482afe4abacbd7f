#include "runtime/process/permission.h"

#include <fcntl.h>
#include <inttypes.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD_INSTEAD "start the job under `scopetop record -o FILE -- COMMAND`"

static void parse_ids(const char *text, uint64_t ids[3])
{
    for (int i = 0; i < 3; i++) {
        char *after = NULL;
        ids[i] = strtoull(text, &after, 10);
        text = after;
    }
}

static struct credentials credentials_of(const struct process *process)
{
    struct credentials credentials;
    struct buffer status = {0};
    process_read_file(process, "status", &status);
    const char *text = buffer_text(&status);
    parse_ids(process_status_value(text, "Uid"), credentials.users);
    parse_ids(process_status_value(text, "Gid"), credentials.groups);
    credentials.capabilities = strtoull(process_status_value(text, "CapPrm"), NULL, 16);
    buffer_free(&status);
    return credentials;
}

struct permission_facts permission_gather(const struct process *process)
{
    struct permission_facts facts = {.theirs = credentials_of(process)};
    struct process self;
    struct buffer yama = {0};
    process_open(&self, getpid());
    facts.ours = credentials_of(&self);
    if (process_read_file(&self, "/proc/sys/kernel/yama/ptrace_scope", &yama))
        facts.yama = (int)strtol(buffer_text(&yama), NULL, 10);
    buffer_free(&yama);
    process_close(&self);

    facts.in_container = access("/.dockerenv", F_OK) == 0 ||
                         access("/run/.containerenv", F_OK) == 0 ||
                         getenv("KUBERNETES_SERVICE_HOST") || getenv("container");
    /* The kernel gives such a process's files to root. */
    struct stat memory;
    facts.undumpable = fstatat(process->directory, "mem", &memory, 0) == 0 &&
                       memory.st_uid != facts.theirs.users[1];
    return facts;
}

/* The kernel wants all three of the other's ids to equal our real one. */
static const uint64_t *other_id(const uint64_t ours[3], const uint64_t theirs[3])
{
    for (int i = 0; i < 3; i++)
        if (theirs[i] != ours[0])
            return &theirs[i];
    return NULL;
}

void permission_explain(const struct permission_facts *facts, struct error *error)
{
    const bool may_trace = facts->ours.capabilities >> CAP_SYS_PTRACE & 1;
    const uint64_t *user = other_id(facts->ours.users, facts->theirs.users);
    const uint64_t *group = other_id(facts->ours.groups, facts->theirs.groups);

    if (facts->yama >= 3)
        error_format(error, "Yama forbids all reading of processes until the next boot "
                            "(kernel.yama.ptrace_scope is 3); open the run's scope_stats.jsonl");
    else if (may_trace)
        error_format(error, "a security module (SELinux, AppArmor) or a user namespace forbids "
                            "it, despite CAP_SYS_PTRACE; run scopetop where the job runs");
    else if (facts->ours.users[0] == 0)
        error_format(error,
                     "%s lacks CAP_SYS_PTRACE; start the container with --cap-add SYS_PTRACE, or "
                     "run scopetop on the host",
                     facts->in_container ? "this container" : "root here, as in a container,");
    else if (user)
        error_format(error,
                     "it belongs to another user (uid %" PRIu64 "); run scopetop as that user: "
                     "sudo -u '#%" PRIu64 "' scopetop",
                     *user, *user);
    else if (group)
        error_format(error,
                     "it runs with another group (gid %" PRIu64 ", and ours is %" PRIu64 "), as "
                     "jobs from a queue do; take that group with sg or newgrp, or " RECORD_INSTEAD,
                     *group, facts->ours.groups[0]);
    else if (facts->undumpable || (facts->theirs.capabilities & ~facts->ours.capabilities))
        error_format(error, "it has, or once had, privileges that we lack; run scopetop as root");
    else if (facts->yama == 2)
        error_format(error, "Yama lets only root read processes (kernel.yama.ptrace_scope is 2); "
                            "run scopetop as root, or have that set to 0");
    else if (facts->yama == 1)
        error_format(error,
                     "Yama lets a process read only its descendants "
                     "(kernel.yama.ptrace_scope is 1); have that set to 0, or " RECORD_INSTEAD);
    else if (facts->in_container)
        error_format(error, "this container lacks CAP_SYS_PTRACE; start it with --cap-add "
                            "SYS_PTRACE, or run scopetop on the host");
    else
        error_format(error, "a security module (SELinux, AppArmor) or a user namespace forbids "
                            "it; run scopetop where the job runs, or " RECORD_INSTEAD);
    error_format_prefix(error, "permission denied");
}
