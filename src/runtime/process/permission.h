/* Which of the kernel's rules keeps us from reading a process, and what to do about it. */
#pragma once

#include "runtime/process/process.h"

struct credentials {
    uint64_t users[3]; /* real, effective and saved */
    uint64_t groups[3];
    uint64_t capabilities; /* permitted */
};

struct permission_facts {
    struct credentials ours;
    struct credentials theirs;
    int yama; /* kernel.yama.ptrace_scope; 0 without Yama */
    bool in_container;
    bool undumpable;
};

struct permission_facts permission_gather(const struct process *process);
void permission_explain(const struct permission_facts *facts, struct error *error);
