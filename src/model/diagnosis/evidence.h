/* Lists what a verdict rests on: the log's own lines first, then codes, readings and records. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/diagnosis/verdict_inputs.h"

void evidence_list(struct verdict *verdict, const struct verdict_inputs *inputs);
