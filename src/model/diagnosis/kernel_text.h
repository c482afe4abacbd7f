/* The words for a run that waits for one task: which kernel, where, what waits, and what to do. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/diagnosis/verdict_inputs.h"

/* Writes the summary and the advice, and adds evidence. False if the verdict has no stuck task. */
bool kernel_text_write(struct verdict *verdict, const struct verdict_inputs *inputs);

/* A dump with no timeout proves nothing. But where no cause is known, its kernel is the best lead.
 */
void kernel_text_add_last_dump(struct verdict *verdict, const struct verdict_inputs *inputs);
