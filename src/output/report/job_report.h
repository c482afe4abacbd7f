/* The verdicts on jobs, as text and as JSON. */
#pragma once

#include "model/summary/job_list.h"
#include "output/report/json_values.h"

/* The verdict, the suspect's cause and next steps, and the victims in one line. */
void job_write_answer(FILE *out, const struct job *job, const char *lead);

/* For each job: its answer, the evidence, and a row for each rank. */
void job_list_write_text(FILE *out, const job_list *jobs);

/* Prints the members "job" and "jobs" of a report, with a comma after each. */
void job_list_write_json(FILE *out, const job_list *jobs);
