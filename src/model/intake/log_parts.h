/*
 * One failure may be in the host's log, the device's and the driver's, in separate files or joined
 * in any order, and a log may be given twice. This finds the groups that are parts of one failure.
 */
#pragma once

#include "model/run/session.h"

typedef ARRAY(struct run *) run_list;

/* Adds the group to the run's, the earliest first. */
void log_parts_attach(struct log_group *group, struct run *run);

/* False if the run has a group that contradicts this one, or the same from the same log. */
bool log_parts_can_join(const struct log_group *group, const struct run *run);

/* The run, of those that have a failure, whose failure this group is another part of; or NULL. */
struct run *log_parts_find_run(const struct log_group *group, const run_list *failed);

/* Sets `is_copy` in each group that has no run, and that another log has word for word. */
void log_parts_mark_copies(const log_group_list *groups);
