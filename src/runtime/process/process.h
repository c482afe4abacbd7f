/* One process, through /proc. A handle never comes to mean another process with the same id. */
#pragma once

#include <sys/types.h>

#include "base/array.h"
#include "base/buffer.h"
#include "runtime/process/remote.h"

struct process_status {
    pid_t parent;
    uint64_t started; /* clock ticks since boot: with the id, the process's identity */
    uint64_t size;    /* of its address space; 0 for a zombie or a kernel thread */
    bool stopped;
    bool forked; /* and has not run another program since */
    char command[32];
};

bool process_status_of(pid_t pid, struct process_status *status);

/* On the axis of clock_now(). */
int64_t process_start_time(const struct process_status *status);

struct process {
    pid_t pid;
    int directory;
    int memory; /* /proc/PID/mem, opened only where process_vm_readv is refused */
};

/* These fail with errno set. */
bool process_open(struct process *process, pid_t pid);
bool process_read(struct process *process, uint64_t address, void *out, size_t length);
bool process_read_file(const struct process *process, const char *name, struct buffer *text);

bool process_exists(const struct process *process);
void process_close(struct process *process);

/* What follows "KEY:" and blanks on a line of /proc/PID/status, or "". */
const char *process_status_value(const char *status, const char *key);

/* The command line, with paths cut to their last part. The caller frees it. */
char *process_describe(const struct process *process, const struct process_status *status);

/* "NAME=VALUE NAME=VALUE", or NULL if none starts with `prefix`. The caller frees it. */
char *process_variables(const struct process *process, const char *prefix);

struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    uint64_t inode;
    bool private_data; /* readable, writable and not shared */
    bool deleted;
    const char *path; /* "" if it has none */
};

struct mappings {
    ARRAY(struct mapping) list;
    struct buffer text;
};

bool process_read_mappings(const struct process *process, struct mappings *mappings);
void mappings_free(struct mappings *mappings);

/* Is this the start of a library whose file name begins with `stem`? */
bool mapping_starts_library(const struct mapping *mapping, const char *stem);
