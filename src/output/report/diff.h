/* Comparisons of runs, as text and as JSON. */
#pragma once

#include <stdio.h>

#include "model/summary/comparison.h"

void diff_text_write(FILE *out, struct comparison *const *comparisons, size_t count);
void diff_json_write(FILE *out, struct comparison *const *comparisons, size_t count);
