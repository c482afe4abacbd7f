/* Puts a verdict into words: its summary, the other candidates, and what to do next. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/diagnosis/verdict_inputs.h"

void verdict_text_write(struct verdict *verdict, const struct verdict_inputs *inputs);
