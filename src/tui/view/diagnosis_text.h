/* The parts of a run's diagnosis as text, for the Diagnosis view and the main screen. */
#pragma once

#include "model/summary/run_report.h"
#include "tui/widget/document.h"

/* Bulleted, under a heading unless `title` is NULL. An empty list adds nothing. */
void diagnosis_add_list(struct document *text, const char *title, const string_list *list);

/* The steps to take, numbered. */
void diagnosis_add_steps(struct document *text, const string_list *steps);

/* The log's messages about the run, as far as they had been read by then. */
void diagnosis_add_log(struct document *text, const struct snapshot *snapshot);
