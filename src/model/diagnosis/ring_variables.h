/* The PTO2_RING_* variables: newer runtimes ignore them, and their users often don't know. */
#pragma once

#include "base/string_list.h"
#include "model/run/snapshot.h"

const char *ring_knob_name(enum resource resource); /* "ring_heap", which replaces PTO2_RING_HEAP */

/* Warns of each one that the process or a log shows and the run did not get. */
void ring_variables_check(string_list *warnings, const struct snapshot *snapshot);
