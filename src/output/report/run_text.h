/* One run's part of the text report. */
#pragma once

#include <stdio.h>

#include "model/summary/run_report.h"

void run_text_write(FILE *out, const struct run_report *report);
void run_text_write_name(FILE *out, const struct run *run); /* and ends the line */
