/* The rules that pick a run's verdict. verdict_text.c then puts it into words. */
#pragma once

#include "model/diagnosis/verdict.h"

void verdict_of(struct verdict *verdict, const struct snapshot *snapshot);

/* The kind alone, as of the run's latest moment. */
enum verdict_kind verdict_kind_of(const struct run *run);
