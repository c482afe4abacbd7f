/* A run's stuck kernel, cores and unfinished tasks, in the text and the JSON report. */
#pragma once

#include <json.h>
#include <stdio.h>

#include "model/summary/run_report.h"

/* Prints nothing if no task is known. */
void tasks_write_text(FILE *out, const struct run_report *report);

/* Adds "kernel" and "stall" to a verdict's object. */
void tasks_put_stuck(json_object *verdict, const struct stuck_task *stuck);

/* Adds "unfinished", "tasks" and "cores" to a run's object. */
void tasks_put_unfinished(json_object *run, const struct run_report *report);
