/* One run in plain text: the answer first, then what it rests on. */
#pragma once

#include <stdio.h>

#include "model/run/run.h"

void run_text_write(FILE *out, const struct run *run, double fail_over);

/* Its name, and its number where the name alone would not tell it from the source's others. */
void run_text_write_name(FILE *out, const struct run *run);
