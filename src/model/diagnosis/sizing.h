/*
 * Ring sizes to paste. They follow what open scopes pin, which no waiting can free. A ring that is
 * merely full of run-ahead would fill at any size, so it gets no advice.
 */
#pragma once

#include "model/diagnosis/advice.h"

void sizing_advise(struct advice *advice, const struct snapshot *snapshot,
                   const struct verdict *verdict);
