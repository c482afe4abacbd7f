/* Puts a verdict into words: its summary, the other candidates, and what to do next. */
#pragma once

#include "model/diagnosis/findings.h"
#include "model/diagnosis/verdict.h"

void explain_verdict(struct verdict *verdict, const struct findings *findings);
