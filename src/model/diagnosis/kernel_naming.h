/* Chooses which files may name a run's kernels, so that no name is another program's. */
#pragma once

#include "base/string_list.h"
#include "model/diagnosis/stuck_task.h"
#include "model/run/snapshot.h"

struct kernel_naming {
    ARRAY(const struct name_file *) files; /* those that fit the run */
    const struct name_file *image;         /* or NULL */
    bool disagree;                         /* two of `files` give one id different names */
    bool several_programs;                 /* that, or there are several name maps */
    string_list doubts;                    /* why a file is not used */
};

/* `state` has the kernels that are known to be in the run, to check the files against. */
void kernel_naming_of(struct kernel_naming *naming, const struct snapshot *snapshot,
                      const struct task_state *state);
void kernel_naming_free(struct kernel_naming *naming);

struct kernel kernel_naming_find(const struct kernel_naming *naming, int64_t id);

/* The task as deps.json has it, or NULL. */
const struct task *kernel_naming_find_task(const struct kernel_naming *naming, int64_t id);
