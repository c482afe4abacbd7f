/* Lists what a verdict rests on: the log's own lines first, then codes, readings and records. */
#pragma once

#include "model/diagnosis/findings.h"
#include "model/diagnosis/verdict.h"

void evidence_list(struct verdict *verdict, const struct findings *findings);
