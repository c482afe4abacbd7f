/* Reads one line of the scheduler's stall dump, of any build and either runtime. */
#pragma once

#include "model/event/tasks.h"

enum dump_line_kind {
    DUMP_TASK,      /* one task, and the cores that run it */
    DUMP_SUMMARY,   /* the counts */
    DUMP_CLUSTER,   /* three cores */
    DUMP_SLOT,      /* one core, with its running or its queued task */
    DUMP_CONDITION, /* one task, and a counter or transfer that it waits for */
};

struct dump_line {
    enum dump_line_kind kind;
    int64_t idle_iterations; /* the same in all lines of a dump; UNKNOWN in the last two kinds */
    struct task_state state; /* the caller frees it */
};

/* Where the next line of a dump starts within `text`, which has no spaces; or NULL. */
const char *dump_line_find(const char *text);

/* `text` is one line, without its spaces. False if it is of another kind, or cut short. */
bool dump_line_read(const char *text, struct dump_line *line);
