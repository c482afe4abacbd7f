/* Sorts a log's entries into groups, one for each failure, however ranks and runs interleave. */
#pragma once

#include "model/run/log_group.h"

/* Adds an entry to the group that it continues, or to a new one. A mere repeat is dropped. */
void log_grouping_add(log_group_list *groups, const struct log_entry *entry, int64_t time);
