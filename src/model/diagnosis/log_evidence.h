/* Quotes a run's log lines, with file and line: the cause first, then what followed from it. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/diagnosis/verdict_inputs.h"

void log_evidence_list(struct verdict *verdict, const struct verdict_inputs *inputs);

/* Last in the evidence, as it matters least. */
void log_evidence_list_consequences(struct verdict *verdict, const struct verdict_inputs *inputs);
