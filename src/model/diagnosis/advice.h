/* Why the rings filled, and what sizes to give them. */
#pragma once

#include "model/diagnosis/sizing.h"

struct advice {
    string_list pressure; /* what made each high peak */
    string_list warnings; /* settings that the run did not get */
    struct sizing sizing;
};

void advice_of(struct advice *advice, const struct snapshot *snapshot,
               const struct verdict *verdict);
void advice_free(struct advice *advice);
