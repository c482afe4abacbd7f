/*
 * Which pipe a trace event ran on. In a trace of one core, each pipe is a process with a number.
 * The profiler has no numbers for the Ascend 950's vector pipes, so it gives all six the pid 0, and
 * it gives warp N the pid N. Such a process has several names, and its threads mix their events.
 */
#pragma once

#include "base/string_list.h"
#include "profile/read/trace_event.h"

/* What an event shows of its pipe: a name, the start of a name, or NULL. The text is static. */
const char *pipe_hint(const struct trace_event *event);

/* Whether a process with this pid and these names, if it has any, is one of a core's pipes. */
bool pipe_is_known(const char *pid, const string_list *names);

/* The pipe of those events of a process that have this hint. */
const char *pipe_name(const char *pid, const string_list *names, const char *hint);
