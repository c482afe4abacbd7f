/* The words for verdicts that rest on an error code or an error line, and the advice on logs. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/diagnosis/verdict_inputs.h"

/* Writes the summary and the next steps. False if the verdict is of another kind. */
bool error_text_write(struct verdict *verdict, const struct verdict_inputs *inputs);

/* Says which log would name the cause, where it is, and which level it needs. */
void error_text_suggest_log(struct verdict *verdict, const struct verdict_inputs *inputs);

#define LOG_LEVEL_ADVICE                                                                           \
    "Leave ASCEND_GLOBAL_LOG_LEVEL unset, or set it to 2: a higher level hides the stall dump. "   \
    "Builds from 29 July to 19 September 2026 need 1 for the dump."
