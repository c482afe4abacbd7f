/* The words for what the clock says of a run: its time, a hang, a stop, a kill. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/diagnosis/verdict_inputs.h"

/* Adds evidence to any verdict. True if it has also written the summary and the advice. */
bool timing_text_write(struct verdict *verdict, const struct verdict_inputs *inputs);
