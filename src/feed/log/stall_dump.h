/* Gathers the lines of the scheduler's stall dump into one LOG_STALL_DUMP entry. */
#pragma once

#include "model/event/log_entry.h"
#include "model/event/tasks.h"

struct stall_dump;

/* The latest few dumps, since ranks and threads interleave their lines. A zeroed one is empty. */
struct stall_dumps {
    ARRAY(struct stall_dump *) open;
    struct task_state sent;
};

/*
 * Takes any message, with its wrapped lines joined, and ignores it unless it is part of a dump.
 * A dump's entry gets the fields of `sender` for its first line: who logged it, and where.
 */
void stall_dumps_read(struct stall_dumps *dumps, const char *message,
                      const struct log_entry *sender);

/*
 * Gives each dump that has grown since it was last given, whole. No line marks a dump's end, so ask
 * before sending any other entry, and when the input pauses. `entry` is good until the next call.
 */
bool stall_dumps_next(struct stall_dumps *dumps, struct log_entry *entry);

void stall_dumps_free(struct stall_dumps *dumps);
