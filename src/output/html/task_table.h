/* A stalled run's unfinished tasks, each indented under one that it waits for. */
#pragma once

#include "base/buffer.h"
#include "model/summary/run_report.h"

/* Adds nothing if no task is known. */
void task_table_add(struct buffer *page, const struct run_report *report);
